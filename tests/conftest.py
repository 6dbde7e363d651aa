import pytest
from hypothesis import HealthCheck, settings

from cubemark.platform import Platform

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def platform(home):
    """Every service over an empty home. `werkzeug.test.Client(platform)` visits it."""
    with Platform({"CUBEMARK_HOME": str(home)}) as opened:
        yield opened


@pytest.fixture
def runtime(platform):
    return platform.runtime


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests, as CI does")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("slow; `make test ARGS=--slow` runs it, as CI does")
