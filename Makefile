PYTHON ?= python3
VENV ?= .venv
BASE ?= $(shell cat benchmarks/BASE)
BIN := $(VENV)/bin
KERNEL := $(wildcard $(addprefix src/fastmines/_kernel/*/*.,pyx pxd h))

.PHONY: demo test test-slow test-sanitize fuzz bench bench-compare lint wheels build clean

demo: build
	$(BIN)/fastmines reveal examples/board.json 4 0
	$(BIN)/fastmines simulate expert --games 1000000 --seed 1

test: build $(VENV)/group-test
	$(BIN)/python -m pytest

test-slow: build $(VENV)/group-test
	$(BIN)/python -m pytest -m slow

test-sanitize: $(VENV)/group-test
	tools/sanitize.sh $(BIN)/python $(ARGS)

fuzz: build $(VENV)/group-fuzz
	$(BIN)/python tools/fuzz_readers.py -max_total_time=60 -artifact_prefix=build/ $(ARGS)

# Each side builds only the back end that it will run.
bench-compare: build $(VENV)/group-test
	FASTMINES_BUILDS=$$($(BIN)/python -c 'import fastmines; print(fastmines.BACKEND)' \
		| sed -E 's/sse2|neon/baseline/') \
	$(BIN)/fastmines gate benchmarks/test_workloads.py --base $(BASE) \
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

build: $(VENV)/built

clean:
	rm -rf $(VENV) build dist wheelhouse src/*.egg-info
	find src -name '*.so' -delete

# This builds no back end: the next rule does, where later builds find the objects again.
$(VENV)/installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'pip>=25.1' 'setuptools>=77' 'Cython>=3.1,<4'
	FASTMINES_BUILDS= $(BIN)/python -m pip install --quiet --no-build-isolation --editable .
	touch $@

$(VENV)/built: $(KERNEL) setup.py | $(VENV)/installed
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

$(VENV)/group-%: pyproject.toml | $(VENV)/installed
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
