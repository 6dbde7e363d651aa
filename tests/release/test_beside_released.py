"""This release's services beside those of 0.1.0, one at a time, on one database.

Both releases' servers run throughout, and a relay in front of each service chooses which of the two answers.
"""

import io
import subprocess
import zipfile
from contextlib import ExitStack

import httpx
import pytest
from sqlalchemy import select, update

from cubemark.platform import Platform
from cubemark_runtime.tables import JobRow
from cubemark_runtime.topology import QUEUE_OF_KIND, ROUTES, SERVICES
from tests.deployment.taps import Tap
from tests.support.back_ends import wait_for
from tests.support.deployments import Deployment
from tests.support.grid_labs import write_grid_suite
from tests.support.labs import write_suite
from tests.support.needs import ROOT
from tests.support.scene_labs import write_scene_suite
from tests.support.teams import Team, add_suite

pytestmark = pytest.mark.slow

RELEASED = "0063a21"
PATIENCE_SECONDS = 300
WORKERS = ("generation", "scoring", "voting")
OLD_KINDS = {"run_requested", "voxel.refit", *(f"{track}.sample_finished" for track in ("voxel", "grid", "scene"))}
"""Those that the old workers take, of the jobs that this test leads to."""
SUITES = {"shapes": "voxel", "small": "grid", "yards": "scene"}
BOARDS = [f"/api/v1/leaderboards/{track}?suite={suite}" for suite, track in SUITES.items()]
PAGES = [
    "/",
    "/runs",
    "/grid/replay?suite=small",
    "/scene?suite=yards",
    *(f"/leaderboard?suite={suite}" for suite in SUITES),
]


@pytest.fixture(scope="module")
def released_code(tmp_path_factory):
    """Its value for PYTHONPATH. A shallow clone lacks the commit, which is no fault even in CI."""
    command = ["git", "archive", "--format=zip", RELEASED, "services", "shared"]
    try:
        archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    except FileNotFoundError:
        pytest.skip("git is not installed, so the released code cannot be read")
    if archive.returncode:
        pytest.skip(f"this checkout's history does not have the released commit, {RELEASED}")
    folder = tmp_path_factory.mktemp("released")
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    return f"{folder / 'services'}:{folder / 'shared'}"


class TwoReleases:
    """It starts with every service at the old release, and the tables at the new one."""

    def __init__(self, stack, folders, database, released_code):
        self._relays = {service: stack.enter_context(Tap(None)) for service in SERVICES}
        shared = database | {"CUBEMARK_BLOBS_URL": folders.mktemp("blobs").as_uri()}
        shared |= {f"CUBEMARK_{service.upper()}_URL": relay.endpoint for service, relay in self._relays.items()}
        self.old = stack.enter_context(Deployment(folders.mktemp("old"), shared, PYTHONPATH=released_code))
        self.new = stack.enter_context(Deployment(folders.mktemp("new"), self.old.environ))
        self._http = stack.enter_context(httpx.Client(trust_env=False, timeout=PATIENCE_SECONDS))
        self.old.start(*(f"serve {service}" for service in SERVICES))
        platform = stack.enter_context(Platform(self.new.environ))
        self._database, self._admin = platform.runtime.database, Team(platform, "operator", "admin").headers
        folder = folders.mktemp("suites")
        for path in (
            write_suite(folder, 1),
            write_grid_suite(folder, lengths=(8,), private=False),
            write_scene_suite(folder),
        ):
            add_suite(platform, path)
        self.new.start(*(f"serve {service}" for service in SERVICES))
        self._workers = {}
        self.upgrade_only()

    def upgrade_only(self, *services):
        for service, relay in self._relays.items():
            release = self.new if service in services else self.old
            relay.upstream_port = httpx.URL(release.url(f"serve {service}")).port
            if service in WORKERS and self._workers.get(service) is not release:
                if service in self._workers:
                    self._workers[service].kill(f"work {service}")
                self._workers[service] = release
                release.start(f"work {service}")

    def send(self, method, path, **options):
        service = next((service for prefix, service in ROUTES.items() if path.startswith(prefix)), "web")
        return self._http.request(method, self._relays[service].endpoint + path, **options)

    def run(self):
        """Run each track afresh, and return the kinds of job that failed."""
        asked = {"suites": list(SUITES), "models": ["mock/good"], "fresh": True}
        self.send("POST", "/api/v1/runs", json=asked, headers=self._admin).raise_for_status()
        return self._settle()

    def broken_pages(self):
        return [path for path in [*BOARDS, *PAGES] if self.send("GET", path).is_error]

    def redrive(self):
        with self._database.begin() as transaction:
            transaction.execute(update(JobRow).values(due_at=0, deliveries=0, last_error=None, lease=None))
        return self._settle()

    def _settle(self):
        """Wait until each job that a worker can take is done or has failed. The rest are set aside as dead letters."""
        upgraded = [service for service, release in self._workers.items() if release is self.new]
        kinds = OLD_KINDS | {kind for kind, service in QUEUE_OF_KIND.items() if service in upgraded}

        def set_aside_failures():
            is_live = (JobRow.due_at.is_not(None), JobRow.kind.in_(kinds))
            failing = update(JobRow).where(*is_live, JobRow.last_error.is_not(None), JobRow.lease.is_(None))
            with self._database.begin() as transaction:
                failed.update(transaction.scalars(failing.values(due_at=None).returning(JobRow.kind)))
                return transaction.scalar(select(JobRow.id).where(*is_live).limit(1)) is None

        failed = set()
        wait_for(set_aside_failures, PATIENCE_SECONDS, pause=0.2)
        return failed


@pytest.fixture(scope="module")
def site(tmp_path_factory, released_code, postgres):
    with ExitStack() as stack:
        yield TwoReleases(stack, tmp_path_factory, postgres.fresh(), released_code)


OLD_SCORINGS_FAILURES = {"grid.sample_finished", "scene.sample_finished"}
"""The table of results has another key now, so the old worker cannot add to it."""


def test_on_the_new_tables_the_old_services_serve_and_run_but_add_no_score(site):
    assert (site.run(), site.broken_pages()) == (OLD_SCORINGS_FAILURES, [])


@pytest.mark.parametrize("service", ["sandbox", "export", "simulation"])
def test_a_service_that_can_be_replaced_alone_breaks_nothing_more(site, service):
    site.upgrade_only(service)

    assert site.broken_pages() == []
    if service in SERVICES["generation"].calls:
        assert site.run() == OLD_SCORINGS_FAILURES


@pytest.mark.parametrize("service", ["web", "voting", "scoring", "generation"])
def test_any_other_breaks_pages_alone_so_the_manual_says_to_replace_all_at_once(site, service):
    site.upgrade_only(service)

    if service in WORKERS:
        # An old run cannot ask the new scoring service for a verdict, nor a new run the old one.
        assert ("run_requested" in site.run()) == (service != "voting")
    assert site.broken_pages() != []
    assert "at once" in (ROOT / "docs" / "operations.md").read_text().partition("## Upgrading")[2]


def test_once_all_are_replaced_every_job_that_failed_is_done_and_nothing_is_lost(site):
    if not site.send("GET", "/api/v1/runs").json()["runs"]:
        site.run()
    site.upgrade_only(*SERVICES)

    assert (site.redrive(), site.broken_pages()) == (set(), [])

    runs = site.send("GET", "/api/v1/runs").json()["runs"]
    assert {(run["suite"], run["state"], run["failed"]) for run in runs} == {(name, "finished", 0) for name in SUITES}
    for board in BOARDS[1:]:
        assert [(row["model"], row["score"] > 0) for row in site.send("GET", board).json()["rows"]] == [
            ("mock/good", True)
        ]
