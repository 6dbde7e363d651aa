"""Runs in this process, as the command and the Python API both start them."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cubemark.platform import Platform
from cubemark_generation import local as generation
from cubemark_generation.local import (
    Plan,
    Runner,
    SuiteCatalog,
    Watcher,
    dataset_suite,
    is_suite_file,
    make_plan,
    past_entrants,
    read_suite_file,
)
from cubemark_runtime.runtime import Runtime
from cubemark_schema.errors import BadInput, CubemarkError, Interrupted, Unavailable
from cubemark_schema.models import ModelSpec
from cubemark_schema.runs import RunOptions, RunReport
from cubemark_schema.suites import SuiteWithTasks


def find_suite(runtime: Runtime, name_or_file: str | Path) -> SuiteWithTasks:
    if is_suite_file(name_or_file):
        return read_suite_file(Path(name_or_file))
    return SuiteCatalog(runtime.database).get(str(name_or_file))


def save_suite(runtime: Runtime, found: SuiteWithTasks) -> None:
    generation.store_files(runtime.blobs, found)
    SuiteCatalog(runtime.database).save(found)


def plan_runs(
    runtime: Runtime,
    suites: Sequence[str | Path],
    models: Sequence[ModelSpec | str],
    options: RunOptions,
    *,
    all_entrants: bool = False,
    data: str | Path | None = None,
) -> Plan:
    """With `data`, a suite's name says how to select from that set."""
    if data is not None:
        found = [dataset_suite(Path(data), str(suite)) for suite in suites or ["grid-main"]]
    else:
        found = [find_suite(runtime, suite) for suite in suites]
    if not found:
        raise BadInput("Name a suite to run. `cubemark suites` lists them.")
    lineup = [(each, [*(past_entrants(runtime, each.suite) if all_entrants else []), *models]) for each in found]
    if not any(models for _, models in lineup):
        raise BadInput("There is no model to run. Name one with --model PROVIDER/NAME; mock/good needs no key.")
    return make_plan(runtime, lineup, options)


def carry_out(platform: Platform, runner: Runner, watcher: Watcher, grace_seconds: float = math.inf) -> RunReport:
    """Carry out runs, and see their samples onto the leaderboards, whether or not a server is up."""
    worker = platform.worker(*{service for run in runner.plan.runs for service in run.track.sample_jobs})
    worker.start()
    try:
        report = runner.run(watcher, grace_seconds)
        # If the database is out of use, the report must still be given. The jobs wait for the next command.
        with suppress(Unavailable):
            worker.drain()
    finally:
        with suppress(Unavailable):
            worker.stop()
    return report


def cancel(platform: Platform, run_ids: Sequence[str], watcher: Watcher) -> None:
    """Stop every run first, since winding up the batches of one can take minutes."""
    for run_id in run_ids:
        generation.cancel(platform.runtime.database, run_id)
    try:
        for run_id in run_ids:
            generation.wind_up_batches(platform.runtime, run_id, watcher)
    except Interrupted:
        raise KeyboardInterrupt from None
    platform.update_leaderboards()


def raise_if_failed(report: RunReport) -> None:
    """Reaching the budget is what was asked for. Any other early stop is a failure."""
    if report.stop_reason == "interrupted":
        raise KeyboardInterrupt
    if report.unsaved_replies:
        raise CubemarkError(f"{report.stop_detail} Paid replies that could not be stored: {report.unsaved_replies}.")
    if report.stop_reason not in (None, "budget"):
        raise CubemarkError(report.stop_detail)
