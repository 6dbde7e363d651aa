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
    parser.addoption("--install", action="store_true", help="also install the project in empty environments")


def pytest_runtest_setup(item):
    if item.get_closest_marker("install") and not item.config.getoption("--install"):
        pytest.skip("installing is slow and needs the network; pass --install, as CI does")
