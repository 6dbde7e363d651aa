import pytest
from hypothesis import HealthCheck, settings
from xdist.scheduler import LoadFileScheduling

from cubemark.platform import Platform
from cubemark_runtime.settings import load_settings
from tests.support import head_starts
from tests.support.back_ends import POSTGRES_HOMES, S3, Postgres, Sqs
from tests.support.processes import WARM_COMMAND

_LONGEST = (
    "tests/infra/test_images.py",
    "tests/browser",
    "tests/deployment/test_deployment.py",
    "tests/infra/test_terraform.py",
    "tests/test_install.py",
    "tests/api/test_conformance.py",
    "tests/models/test_real_servers.py",
)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("seeded"), derandomize=False, max_examples=2000)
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


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def s3():
    with S3() as server:
        yield server


@pytest.fixture(scope="session")
def sqs():
    with Sqs() as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def _head_starts(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        head_starts.copy_new_databases(patch, tmp_path_factory.mktemp("database"))
        head_starts.share_compiled_templates(patch, tmp_path_factory.mktemp("templates"))
        yield
    WARM_COMMAND.close()


@pytest.fixture(scope="session", autouse=True)
def _homes_on_postgres(request):
    def with_database(environ):
        if "CUBEMARK_DATABASE_URL" in environ or "CUBEMARK_HOME" not in environ:
            return load_settings(environ)
        return load_settings({**POSTGRES_HOMES.variables(environ["CUBEMARK_HOME"]), **environ})

    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--postgres"):
            POSTGRES_HOMES.server = request.getfixturevalue("postgres")
            patch.setattr("cubemark_runtime.runtime.load_settings", with_database)
        yield


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep each home's tables in PostgreSQL")
    parser.addoption("--slow", action="store_true", help="also run the slow tests, as CI does")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return _LongestFirst(config, log) if config.getvalue("dist") == "loadfile" else None


class _LongestFirst(LoadFileScheduling):
    """Each file goes to one worker, and so does all of tests/browser, which shares a browser and a server."""

    def _assign_work_unit(self, node):
        # Started last, one of these would keep a single worker busy long after the others had finished.
        for scope in reversed(_LONGEST):
            if scope in self.workqueue:
                self.workqueue.move_to_end(scope, last=False)
        super()._assign_work_unit(node)

    def _split_scope(self, nodeid):
        return "tests/browser" if nodeid.startswith("tests/browser/") else super()._split_scope(nodeid)


def pytest_runtest_setup(item):
    if item.get_closest_marker("sqlite") and item.config.getoption("--postgres"):
        pytest.skip("about the SQLite file itself")
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("slow; `make test ARGS=--slow` runs it, as CI does")
