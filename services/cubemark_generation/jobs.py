"""Carrying out runs and judging asked for over HTTP, with the server's provider keys, and deleting old imports."""

from contextlib import suppress
from functools import partial

from cubemark_generation.arena_judge.judging import carry_out
from cubemark_generation.imports import IMPORT_EXPIRED, expire
from cubemark_generation.runs.cancelling import wind_up_batches
from cubemark_generation.runs.plans import Plan, make_plan
from cubemark_generation.runs.runner import Runner
from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.jobs.queue import HandBack, Handler
from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.judging import ARENA_JUDGE_REQUESTED
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import CubemarkError, Interrupted
from cubemark_schema.models import ModelSpec
from cubemark_schema.runs import RUN_CANCELLED, RUN_REQUESTED, RunCancelled, RunRequest, RunRequested


def handlers(runtime: Runtime) -> dict[str, Handler]:
    return {
        RUN_REQUESTED: partial(_run, runtime),
        RUN_CANCELLED: partial(_wind_up, runtime),
        ARENA_JUDGE_REQUESTED: partial(carry_out, runtime),
        IMPORT_EXPIRED: partial(expire, runtime),
    }


def plan_request(runtime: Runtime, request: RunRequest, job: RunRequested | None = None) -> Plan:
    catalog = SuiteCatalog(runtime.database)
    # Labels were settled when the request was accepted, and an entrant may have been renamed since.
    models = [_unlabelled(model) for model in request.models] if job else request.models
    return make_plan(runtime, [(catalog.get(name), models) for name in request.suites], request, job)


def _unlabelled(model: ModelSpec | str) -> ModelSpec | str:
    return model if isinstance(model, str) else model.model_copy(update={"label": None})


def _run(runtime: Runtime, payload: JsonObject) -> None:
    job = RunRequested.model_validate(payload)
    plan = plan_request(runtime, job.request, job)
    if not plan.runs:
        return
    report = Runner(runtime, plan, job.batch_id).run()
    if report.stop_reason == "interrupted":
        raise HandBack
    if report.stop_reason == "error":
        # Such as a store or a service that was down. The next delivery buys no stored reply again.
        raise CubemarkError(report.stop_detail)
    # The first visitor would otherwise wait for the row of every model that has run.
    with suppress(CubemarkError):
        runtime.client(ScoringClient).update_summaries()


def _wind_up(runtime: Runtime, payload: JsonObject) -> None:
    try:
        wind_up_batches(runtime, RunCancelled.model_validate(payload).run_id)
    except Interrupted:
        raise HandBack from None
