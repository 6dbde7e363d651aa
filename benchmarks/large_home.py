"""A year's worth of results: 200 entrants and 250,000 samples, on SQLite and on PostgreSQL. It needs 10 GB of disk.

A home of 2,500 samples may have two entrants with whole runs, or all 200 with a hundredth of each run. The first has no
long leaderboard, and the second no long run, so each page is held to the one in which it is slower.
"""

import gc
import json
import multiprocessing
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import text
from werkzeug.test import Client

from benchmarks.measure import CUBEMARK, Result
from cubemark.platform import LEADERBOARD_SERVICES, Platform
from cubemark.summarising import update_summaries
from cubemark_runtime.topology import ROUTES
from cubemark_schema.samples import SampleFinished
from cubemark_schema.tracks import track_named
from cubemark_voting.boards import RatedBoards
from load import crowd
from load.large_home import MOCKS, copy_summaries, copy_tables, label, multiply, run_mocks
from load.stack import environment
from tests.support.back_ends import Postgres

Home = Mapping[str, str]
"""Its environment."""


class Size(NamedTuple):
    entrants: Mapping[str, int]
    share: float
    votes: int


_MANY = dict.fromkeys(MOCKS, 200) | {"grid-main": 176}
SIZES = {"few": Size(dict.fromkeys(MOCKS, 2), 1, 200), "short": Size(_MANY, 0.01, 200), "large": Size(_MANY, 1, 20_000)}
A, B = label(0), label(1)
PAGES = f"""
    / /runs /runs/{{run}} /models/{A} /comparison /comparison?a={A}&b={B} /submissions /arena /gallery /compare
    /builds/{{build}} /leaderboard?suite=voxel-64 /leaderboard?suite=grid-main /leaderboard?suite=scene-research
    /leaderboard?suite=puzzle-main /mistakes?suite=grid-main&model={A} /grid/replay?task={{grid}}&model={A}
    /scene /scene/case?task={{scene}} /puzzle /puzzle/answers?task={{puzzle}}&model={A}
""".split()
ROUTES_LISTING = f"""
    suites runs submissions arena/suites arena/entries arena/prompts results/suites?model={A}
    leaderboards/voxel leaderboards/grid leaderboards/scene leaderboards/puzzle results/samples?suite=grid-main
    results/grid?model={A} results/grid/answers?task={{grid}} results/scene results/puzzle
    results/puzzle/answers?task={{puzzle}}
""".split()
PATHS = [*PAGES, *(f"/api/v1/{route}" for route in ROUTES_LISTING)]
CLOCK = time.perf_counter

_MEASURE = (
    "import sys; from benchmarks.measure import measure as m; print(*vars(m(sys.argv[2:], int(sys.argv[1]))).values())"
)


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        root = Path(folder)
        (root / "seed").mkdir()
        run_mocks(root / "seed")
        homes = {name: build(root / "seed", root / name, size) for name, size in SIZES.items()}
        summarise(homes)
        copies = {name: {**home, **postgres.fresh()} for name, home in homes.items()}
        for name, home in homes.items():
            with Platform(home) as source, Platform(copies[name]) as target:
                copy_tables(source.runtime.database, target.runtime.database)
        return [*compare("SQLite", homes), *compare("PostgreSQL", copies)]


def build(seed: Path, folder: Path, size: Size) -> Home:
    shutil.copytree(seed / "home" / "blobs", folder / "home" / "blobs")
    with Platform(environment(seed)) as source, Platform(environment(folder)) as target:
        multiply(source.runtime.database, target.runtime, size.entrants, size.share)
        voted = RatedBoards(target.runtime).suite("voxel-64")
        built = voted.model_copy(update={"tasks": voted.tasks[: max(1, int(size.share * len(voted.tasks)))]})
        crowd.add_votes(target.runtime, built, size.entrants["voxel-64"], size.votes)
    return environment(folder)


def summarise(homes: Mapping[str, Home]) -> None:
    """Leave each home as a first start would."""
    with Platform(homes["few"]) as few, Platform(homes["large"]) as large, Platform(homes["short"]) as short:
        update_summaries(few.runtime)
        copy_summaries(few.runtime.database, large.runtime.database)
        update_summaries(large.runtime)
        update_summaries(short.runtime)


def compare(database: str, homes: Mapping[str, Home]) -> Iterator[Result]:
    views = {name: time_views(home, PATHS) for name, home in homes.items()}
    for path in PATHS:
        for at, when in enumerate(("first view", "later views")):
            yield _ratio(f"{database}, {path}, {when}", {name: found[path][at] for name, found in views.items()})
    yield _ratio(f"{database}, cubemark runs", {name: _command(home, 2, "runs")[0] for name, home in homes.items()})

    export = ("runs", "export", "--suite", "puzzle-main", "--format", "csv")
    few, large = (_command(homes[name], 1, *export)[1] for name in ("few", "large"))
    yield Result(f"{database}, exporting 100 times the rows", large / few, 1.2, "× the memory", f"{large:.0f} MiB")
    yield from freshness(database, homes["large"])


def time_views(home: Home, paths: Sequence[str]) -> dict[str, tuple[float, float]]:
    """Each path is asked for in a process of its own, forked from one that has started as `cubemark serve` does."""
    with Platform(home) as starting:
        update_summaries(starting.runtime)
        examples = _examples(starting)
    gc.freeze()  # As the command does, so that no view pays for scanning the modules.
    forking, found = multiprocessing.get_context("fork"), {}
    with Platform(home) as platform:
        for service in {*ROUTES.values(), "web"}:
            platform.app(service)
        platform.runtime.database.close()

        def view(path: str, answer: Any) -> None:
            client, seconds = Client(platform), []
            for _ in range(3):
                started = CLOCK()
                status = client.get(path).status_code
                seconds.append(CLOCK() - started)
            answer.send((status, seconds[0], min(seconds[1:])))

        for path in paths:
            receiving, sending = forking.Pipe(duplex=False)
            (child := forking.Process(target=view, args=(path.format(**examples), sending))).start()
            sending.close()
            status, first, later = receiving.recv()
            child.join()
            if status != 200:
                raise RuntimeError(f"{path} answered {status}.")
            found[path] = first, later
    return found


def freshness(database: str, home: Home) -> Iterator[Result]:
    """One of a model's samples is drawn again, at a cost that then shows in its row."""
    with Platform(home) as platform:
        runtime, client, worker = platform.runtime, Client(platform), platform.worker(*LEADERBOARD_SERVICES)
        worker.start()
        for suite in MOCKS:
            sample = _first_sample(platform, suite)
            track = track_named(sample["track"])
            news = SampleFinished.model_validate(
                {name: sample[name] for name in ("sample_id", "track", "conditions_hash", "task_hash", "result")}
                | {"model": A, "provenance": "official", "repeat": 0, "outcome": "succeeded", "failure": None}
                | {"attempts": 1, "cost_usd": 1000, "finished_at": datetime.now(UTC)}
            )
            client.get(path := f"{track.board_path}?suite={suite}")
            with runtime.database.begin() as transaction:
                for kind in track.sample_jobs.values():
                    runtime.queue.enqueue(transaction, kind, news)
            started = time.perf_counter()
            while not _has_a_cost(client.get(path).json) and time.perf_counter() - started < 60:
                time.sleep(0.2)
            yield Result(f"{database}, a new sample reaches {suite}", time.perf_counter() - started, 10, "s")
        worker.stop()


def _has_a_cost(board: Any) -> bool:
    return any(row["cost_per_task_usd"] for row in board["rows"] if row["model"] == A)


def _ratio(name: str, seconds: Mapping[str, float]) -> Result:
    detail = ", ".join(f"{size} {1000 * each:,.0f} ms" for size, each in seconds.items())
    return Result(name, seconds["large"] / max(seconds["few"], seconds["short"]), 3, "× a small home's time", detail)


def _command(home: Home, repeats: int, *arguments: str) -> list[float]:
    """Its seconds and mebibytes. A small process starts it, since a child's peak memory begins at its parent's."""
    command = [sys.executable, "-c", _MEASURE, str(repeats), CUBEMARK, *arguments]
    return [*map(float, subprocess.check_output(command, env=home, cwd=Path(__file__).parents[1], text=True).split())]


def _examples(platform: Platform) -> dict[str, str]:
    grid, scene, puzzle = (_first_sample(platform, name) for name in ("grid-main", "scene-research", "puzzle-main"))
    build_id = _first_sample(platform, "voxel-64")["result"]["build_id"]
    tasks = {sample["track"]: sample["task_id"] for sample in (grid, scene, puzzle)}
    return tasks | {"run": grid["run_id"], "build": build_id}


def _first_sample(platform: Platform, suite: str) -> dict[str, Any]:
    query = text("""
        SELECT run_id, sample_id, task_id, task_hash, track, runs.conditions_hash, CAST(result AS TEXT) AS result
        FROM models JOIN runs ON runs.model_id = models.id JOIN run_samples ON run_id = runs.id
            JOIN samples ON samples.id = sample_id
        WHERE label = :label AND suite = :suite AND position = 0
    """)
    with platform.runtime.database.connect() as connection:
        row = connection.execute(query, {"label": A, "suite": suite}).mappings().one()
    return {**row, "result": json.loads(row["result"])}
