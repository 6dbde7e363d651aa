"""This release's services beside those of 0.1.0, one at a time, on one database.

Both releases' servers run throughout, and a relay in front of each service chooses which of the two answers.
"""

import io
import json
import subprocess
import tarfile
from contextlib import ExitStack

import httpx
import pytest
from sqlalchemy import select, update

from cubemark.platform import Platform
from cubemark_runtime.tables import JobRow
from cubemark_runtime.topology import ROUTES, SERVICES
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
SUITES = {"shapes": "voxel", "small": "grid", "yards": "scene"}
BOARDS = [f"/api/v1/leaderboards/{track}?suite={suite}" for suite, track in SUITES.items()]
PAGES = ["/", "/runs", "/grid/replay?suite=small", "/scene?suite=yards", *(f"/leaderboard?suite={suite}" for suite in SUITES)]


@pytest.fixture(scope="module")
def released_code(tmp_path_factory):
    """Its value for PYTHONPATH. A shallow clone lacks the commit, which is no fault even in CI."""
    try:
        archive = subprocess.run(["git", "archive", RELEASED, "services", "shared"], cwd=ROOT, capture_output=True)
    except FileNotFoundError:
        pytest.skip("git is not installed, so the released code cannot be read")
    if archive.returncode:
        pytest.skip(f"this checkout's history does not have the released commit, {RELEASED}")
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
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
        self._upgraded = set(SERVICES)
        self.old.start(*(f"serve {service}" for service in SERVICES))
        platform = stack.enter_context(Platform(self.new.environ))
        self._database, self._admin = platform.runtime.database, Team(platform, "operator", "admin").headers
        folder = folders.mktemp("suites")
        for path in (write_suite(folder, 1), write_grid_suite(folder, lengths=(8,), private=False), write_scene_suite(folder)):
            add_suite(platform, path)
        self.new.start(*(f"serve {service}" for service in SERVICES))
        self._workers = {}
        self.upgrade_only()

    def upgrade_only(self, *services):
        starting = []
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

    def use(self):
        """Run each track afresh, and open some pages. Returns what failed."""
        asked = {"suites": list(SUITES), "models": ["mock/good"], "fresh": True}
        replies = [self.send("POST", "/api/v1/runs", json=asked, headers=self._admin)]
        failed_jobs = self._settle()
        replies += [self.send("GET", path) for path in [*BOARDS, *PAGES]]
        return [reply.url.raw_path.decode() for reply in replies if reply.is_error] + failed_jobs

    def retry_jobs(self):
        with self._database.begin() as transaction:
            transaction.execute(update(JobRow).values(due_at=0, deliveries=0, last_error=None))
        return self._settle()

    def _settle(self):
        """Wait until each job is done or has failed. Those that failed are set aside, and their kinds returned."""

        def live():
            with self._database.read() as session:
                return session.scalars(select(JobRow).where(JobRow.due_at.is_not(None))).all()

        wait_for(lambda: all(job.last_error and not job.lease for job in live()), PATIENCE_SECONDS, pause=0.2)
        failed = sorted({f"{job.kind}: {job.last_error[:200]}" for job in live()})
        with self._database.begin() as transaction:
            transaction.execute(update(JobRow).values(due_at=None))
        return failed


def test_explore(tmp_path_factory, released_code, postgres):
    import os
    out = {}
    with ExitStack() as stack:
        site = TwoReleases(stack, tmp_path_factory, postgres.fresh(), released_code)
        for which in [(), *((s,) for s in ("sandbox", "export", "simulation", "web", "voting", "scoring", "generation")), tuple(SERVICES)]:
            site.upgrade_only(*which)
            out[" ".join(which)] = site.use()
            json.dump(out, open("/tmp/services_explore.json", "w"), indent=1)
        out["retry"] = site.retry_jobs()
        out["folders"] = [str(site.old._folder), str(site.new._folder)]
        json.dump(out, open("/tmp/services_explore.json", "w"), indent=1)
