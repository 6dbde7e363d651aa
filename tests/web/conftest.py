import pytest
from werkzeug.test import Client

from tests.support.canned_api import CannedApi


@pytest.fixture
def canned(home):
    return CannedApi(home)


@pytest.fixture
def visitor(canned):
    return canned.app.test_client()


@pytest.fixture
def site(platform):
    """A visitor to the pages with the real services behind them."""
    return Client(platform)
