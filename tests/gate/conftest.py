import pytest


@pytest.fixture(scope="module", autouse=True)
def _no_other_plugins():
    """They would only slow down the many runs of pytest that these tests start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.setenv("PYTEST_PLUGINS", "pytest_benchmark.plugin")
        yield
