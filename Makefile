PYTHON ?= python3
VENV ?= .venv
BASE ?= $(shell cat benchmarks/BASE)
BIN := $(VENV)/bin
KERNEL := $(wildcard $(addprefix src/fastmines/_kernel/*/*.,pyx pxd h))
# The back end that this CPU will choose, as setup.py names it.
CPU_FEATURES := cat /proc/cpuinfo || sysctl -n machdep.cpu.leaf7_features
NATIVE := $(if $(shell ($(CPU_FEATURES)) 2>/dev/null | grep -iw avx2),avx2,baseline)
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-slow test-sanitize fuzz bench bench-compare lint wheels build clean

demo:
	@$(MAKE) --no-print-directory -j2 $(VENV)/installed $(VENV)/built-$(NATIVE)
	$(BIN)/fastmines reveal examples/board.json 4 0
	$(BIN)/fastmines simulate expert --games 1000000 --seed 1

test: build $(VENV)/group-test
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal $(ARGS)

test-slow: build $(VENV)/group-test
	$(BIN)/python -m pytest -m slow $(ARGS)

test-sanitize: $(VENV)/group-test
	tools/sanitize.sh $(BIN)/python $(ARGS)

fuzz: build $(VENV)/group-fuzz
	$(BIN)/python tools/fuzz_readers.py -max_total_time=60 -artifact_prefix=build/ $(ARGS)

# Each side builds only the back end that it will run.
bench-compare: $(VENV)/built-$(NATIVE) $(VENV)/group-test
	FASTMINES_BUILDS=$(NATIVE) $(BIN)/fastmines gate benchmarks/test_workloads.py --base $(BASE) \
		--build 'python setup.py --quiet build_ext --inplace' $(ARGS)

bench: build $(VENV)/group-bench
	$(BIN)/python -m pytest benchmarks --benchmark-columns=median,iqr,rounds --benchmark-sort=name $(ARGS)

lint: $(VENV)/group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@PATH="$(abspath $(BIN)):$$PATH" cython-lint $(filter-out %.h,$(KERNEL))
	$(BIN)/mypy --strict src

wheels: $(VENV)/group-wheels
	$(BIN)/python tools/wheels.py $(ARGS)

build: $(VENV)/installed $(VENV)/built-all

clean:
	rm -rf $(VENV) build dist wheelhouse src/*.egg-info
	find src -name '*.so' -delete

$(VENV)/tools:
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) --no-compile 'setuptools>=77' 'Cython>=3.1,<4'
	touch $@

# This compiles nothing: the next rule does, where later builds find the objects again.
$(VENV)/installed: pyproject.toml | $(VENV)/tools
	FASTMINES_BUILDS= $(PIP_INSTALL) --no-compile --no-build-isolation --editable .
	touch $@

$(VENV)/built-%: $(KERNEL) setup.py | $(VENV)/tools
	$(if $(filter-out all,$*),FASTMINES_BUILDS=$*) $(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

$(VENV)/group-%: pyproject.toml | $(VENV)/installed
	$(PIP_INSTALL) 'pip>=25.1'
	$(PIP_INSTALL) --group $*
	@$(BIN)/python -m compileall -qq $(VENV)/lib || true  # what the quick first installs left out
	touch $@
