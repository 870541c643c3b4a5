"""What the probe uses of other libraries without their promise. A failure names what moved."""

import inspect
import random

import pytest
from numpy.random import default_rng

from fastmines._gate.probe import fixtures, plugin, selection, steadiness

OF_OTHER_PLUGINS = {"codspeed", "cov_source", "dist", "numprocesses", "timeout"}


@pytest.fixture
def fixture_class():
    return pytest.importorskip("pytest_benchmark.fixture").BenchmarkFixture


def test_the_benchmark_fixture_is_of_the_class_that_we_patch(fixture_class, request):
    fixture = request.getfixturevalue("benchmark")
    assert type(fixture) is fixture_class
    assert {"__call__", "pedantic"} <= vars(fixture_class).keys()
    fixture.disabled = True
    assert fixture(int) == 0


def test_pytest_benchmark_keeps_a_list_of_the_calls_that_it_timed(fixture_class, pytestconfig):
    assert type(pytestconfig._benchmarksession.benchmarks) is list


def test_codspeeds_fixture_takes_the_arguments_of_our_stand_in():
    real = pytest.importorskip("pytest_codspeed.plugin").BenchmarkFixture
    theirs, ours = (inspect.signature(each.pedantic) for each in (real, fixtures.CodSpeedFixture))
    assert list(theirs.parameters) == list(ours.parameters)


def test_its_methods_name_their_arguments_as_we_do(fixture_class):
    call = list(inspect.signature(fixture_class.__call__).parameters)
    assert call == ["self", "function_to_benchmark", "args", "kwargs"]
    pedantic = list(inspect.signature(fixture_class.pedantic).parameters)
    assert pedantic[:5] == ["self", "target", "args", "kwargs", "setup"]
    assert set(pedantic[5:]) | {"teardown"} == {"teardown", "rounds", "warmup_rounds", "iterations"}


def test_the_options_that_we_override_exist(fixture_class, pytestconfig):
    names = {name for name in plugin.OPTIONS if not name.startswith("randomly_")} - OF_OTHER_PLUGINS
    assert names | {"benchmark_min_rounds"} <= vars(pytestconfig.option).keys()


def test_pytest_keeps_its_early_options_and_its_targets_where_we_set_them(pytestconfig):
    assert "maxfail" in vars(pytestconfig.known_args_namespace)
    assert type(vars(pytestconfig)["args"]) is list


@pytest.fixture(name="alias")
def _real_name():
    pass


@pytest.mark.parametrize("word", ["a parameter"])
def test_pytest_tells_a_tests_fixture_functions_and_parameters(request, alias, word):
    assert {"_real_name", word} <= set(selection._words_of_test(request.node))


def test_pytest_calls_the_function_that_we_put_in_its_place(request, monkeypatch):
    calls = []
    monkeypatch.setattr(request.node, "obj", lambda **fixtures: calls.append(1))
    request.node.runtest()
    assert calls == [1]


def test_numpy_draws_its_entropy_through_the_name_that_we_replace(monkeypatch):
    monkeypatch.setattr(random, "_urandom", random._urandom)
    draws = [steadiness.reseed(name) or default_rng().random() for name in "aab"]
    assert draws[0] == draws[1] != draws[2]
