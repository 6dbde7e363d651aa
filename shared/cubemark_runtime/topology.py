"""What each service needs when it runs as a process of its own. The proxy and Terraform read copies of this table.

python -m cubemark_runtime serve NAME     answers requests, and relays its own jobs to its queue
python -m cubemark_runtime work NAME      works its queue; only for a service that has `jobs`
"""

from dataclasses import dataclass
from typing import Literal

from cubemark_schema.tracks import TRACKS, sample_jobs_of

Secret = Literal["SECRET", "WEB_SECRET", "SERVICE_TOKEN", "SANDBOX_TOKEN", "SANDBOX_TOKEN_HASH"]

PORT = 8000
KEEP_ALIVE_SECONDS = 75
"""Above a load balancer's 60 s, so that it never sends a request down a connection that is being closed."""
STOP_SECONDS = {"serve": 25, "work": 110}
"""The longest between SIGTERM and exit. Give a container a little more; Fargate allows 120."""
DEAD_LETTER_SUFFIX = "-dead"


@dataclass(frozen=True)
class Needs:
    secrets: tuple[Secret, ...]
    calls: tuple[str, ...] = ()
    """The services whose addresses it needs."""
    database: bool = False
    blobs: bool = False
    jobs: tuple[str, ...] = ()
    """The kinds that it works. Its queue is CUBEMARK_QUEUE_URL + "-" + its name, and it touches no other's."""
    job_threads: int = 1
    calls_models: bool = False
    """It takes the providers' keys and a way out to them, and its worker asks ECS for task protection."""

    @property
    def settings(self) -> tuple[str, ...]:
        """The variables without which it refuses to start, the same for its server and its worker.

        CUBEMARK_DATABASE_PASSWORD may go with the database. With no CUBEMARK_QUEUE_URL, workers poll the database.
        """
        stores = ["DATABASE_URL"] * self.database + ["BLOBS_URL"] * self.blobs
        addresses = [f"{service.upper()}_URL" for service in self.calls]
        return tuple(f"CUBEMARK_{name}" for name in (*self.secrets, *stores, *addresses))


SERVICES = {
    "generation": Needs(
        secrets=("SECRET", "SERVICE_TOKEN", "SANDBOX_TOKEN"),
        calls=("sandbox", "export", "scoring", "voting"),
        database=True,
        blobs=True,
        jobs=("run_requested", "run_cancelled", "import_expired", "arena_judge_requested"),
        job_threads=4,
        calls_models=True,
    ),
    "sandbox": Needs(secrets=("SANDBOX_TOKEN_HASH",)),
    "simulation": Needs(
        secrets=("SECRET", "SERVICE_TOKEN"), calls=("generation",), database=True, jobs=("suite_requested",)
    ),
    "scoring": Needs(
        secrets=("SECRET", "SERVICE_TOKEN", "SANDBOX_TOKEN"),
        calls=("generation", "sandbox", "export", "voting"),
        database=True,
        blobs=True,
        jobs=(*sample_jobs_of("scoring"), "submission_accepted", "submission_approved", "scene_judge_requested"),
        job_threads=4,
        calls_models=True,
    ),
    "export": Needs(
        secrets=("SECRET", "SERVICE_TOKEN"), database=True, blobs=True, jobs=("export build",), job_threads=2
    ),
    "voting": Needs(
        secrets=("SECRET", "SERVICE_TOKEN"),
        calls=("generation",),
        database=True,
        jobs=(*sample_jobs_of("voting"), "voxel.refit", "samples_submitted"),
    ),
    "web": Needs(secrets=("WEB_SECRET",), calls=("generation", "simulation", "scoring", "export", "voting")),
}

QUEUE_OF_KIND = {kind: service for service, needs in SERVICES.items() for kind in needs.jobs}

ROUTES = {
    "/api/v1/suites": "generation",
    "/api/v1/runs": "generation",
    "/api/v1/samples": "generation",
    "/api/v1/imports": "generation",
    "/api/v1/operator": "generation",
    "/mcp": "generation",
    "/api/v1/builds": "export",
    "/api/v1/scenes": "export",
    "/api/v1/grid": "simulation",
    "/api/v1/generate": "simulation",
    "/api/v1/arena": "voting",
    **{track.board_path: track.board_service for track in TRACKS.values()},
    "/api/v1/results": "scoring",
    "/api/v1/submissions": "scoring",
}
"""Which service answers which paths. All others go to `web`, so no internal route can be reached from outside."""
