"""One browser and one server for all of these tests. The server's builds come from a real `cubemark run`."""

from functools import partial

import pytest
from playwright.sync_api import expect

from tests.support import browser, processes, showroom

expect.set_options(timeout=browser.PATIENCE_MS)


@pytest.fixture(scope="package")
def chromium():
    """Not kept for the session: Playwright holds this thread's event loop, which other tests need."""
    with browser.chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def served_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("browser") / "home"
    run = processes.cubemark(home, "run", "voxel-64", "--model", "mock/good", "--model", "mock/plain", "--limit", 2)
    assert run.returncode == 0, run.stderr
    return home


@pytest.fixture(scope="package", autouse=True)
def stocked(served_home, pytestconfig):
    """Only slow tests can afford the showroom, so every test names the suite that it means.

    It is filled before the server starts, whose workers would race for its jobs.
    """
    return showroom.stock(served_home, served_home.parent) if pytestconfig.getoption("--slow") else None


@pytest.fixture(scope="package")
def address(served_home):
    with processes.server(served_home, "--no-demo") as served:
        yield served


@pytest.fixture
def visit(chromium, address):
    return partial(browser.visit, chromium, address)
