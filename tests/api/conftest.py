import pytest

from cubemark.platform import Platform
from tests.api.tour import Tour


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    with Platform({"CUBEMARK_HOME": str(tmp_path_factory.mktemp("home")), "CUBEMARK_RATE_LIMITS": "off"}) as platform:
        yield Tour(platform)
