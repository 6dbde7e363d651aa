"""From a request to the samples that it needs. Planning reads; only `enrol` writes."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from importlib.metadata import version

from sqlmodel import Session, col, select

from cubemark_generation.runs.entrants import Entrant, label_of, make_entrant, register
from cubemark_generation.runs.judge_quotes import quote
from cubemark_generation.runs.ledger import reopen_overflows
from cubemark_generation.runs.run_states import cancelled_since
from cubemark_generation.suites.catalog import SuiteCatalog, store_files
from cubemark_generation.suites.making import stratified
from cubemark_generation.tables import RunRow, RunSampleRow, SampleRow
from cubemark_generation.tracks import generation_part
from cubemark_models.batches.client import check_batches
from cubemark_models.providers import route_of
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.database import Database
from cubemark_schema.base import content_hash
from cubemark_schema.errors import BadInput, NotFound, TooLarge
from cubemark_schema.models import ModelSpec
from cubemark_schema.runs import RunOptions, RunRequested
from cubemark_schema.samples import OVERFLOW
from cubemark_schema.scene.runs import unpriced_judge
from cubemark_schema.suites import Suite, SuiteWithTasks, Task
from cubemark_schema.tracks import Track, track_named

MAX_SAMPLES = 200_000


@dataclass(frozen=True)
class PlannedRun:
    suite: Suite
    entrant: Entrant
    label: str
    draw: int
    continues: bool
    """Whether the run has been started before."""

    @property
    def track(self) -> Track:
        return track_named(self.suite.track)

    @property
    def id(self) -> str:
        return content_hash([self.suite.name, self.entrant.id, self.suite.conditions_hash, self.draw])[:12]


@dataclass(frozen=True)
class PlannedSample:
    id: str
    run: PlannedRun
    task: Task
    position: int
    repeat: int
    outcome: str | None

    @property
    def finished(self) -> bool:
        """A sample that overflowed is asked again, in case the server has been mended."""
        return self.outcome not in (None, OVERFLOW)

    @property
    def has_pictures(self) -> bool:
        return bool(generation_part(self.run.suite.track).captions(self.task))


@dataclass(frozen=True)
class Plan:
    options: RunOptions
    suites: list[SuiteWithTasks]
    runs: list[PlannedRun]
    samples: list[PlannedSample]
    """In the order of work, where models take turns on each task. A sample that two suites share is listed twice."""
    asked_at: float

    @property
    def entrants(self) -> list[Entrant]:
        return list({run.entrant.id: run.entrant for run in self.runs}.values())

    @property
    def pending(self) -> list[PlannedSample]:
        """The samples that need work, each once."""
        return [sample for sample in self.distinct if not sample.finished]

    @property
    def distinct(self) -> list[PlannedSample]:
        first: dict[str, PlannedSample] = {}
        for sample in self.samples:
            first.setdefault(sample.id, sample)
        return list(first.values())

    @property
    def uses_tools(self) -> bool:
        return any(run.track.uses_tools for run in self.runs)

    @property
    def judged(self) -> bool:
        return any(run.track.judged for run in self.runs)

    @property
    def runs_to_probe(self) -> list[PlannedRun]:
        """The runs that have an agent's work to do. Runs of one entrant and draw share their probes."""
        runs = (sample.run for sample in self.pending if sample.run.track.uses_tools)
        return list({(run.entrant.id, run.draw): run for run in runs}.values())

    @property
    def runs_with_pictures(self) -> list[PlannedRun]:
        """The runs that have a task with pictures still to do, so that their models must be able to see."""
        return list({sample.run.id: sample.run for sample in self.pending if sample.has_pictures}.values())


Lineup = Sequence[tuple[SuiteWithTasks, Sequence[ModelSpec | str]]]
"""Suites, each with the models to run on it."""


def make_plan(runtime: Runtime, lineup: Lineup, options: RunOptions, job: RunRequested | None = None) -> Plan:
    """For a `job`, the plan has the runs that its request was answered with, less those that were cancelled since."""
    asked_at = job.asked_at if job else time.time()
    suites = {found.suite.name: (found, _entrants(runtime, found.suite, models)) for found, models in lineup}
    if any(suites[found.suite.name][0] != found for found, _ in lineup):
        raise BadInput("Two different suites have one name. Give each its own with `name:`.")
    tasks = _chosen_tasks([found for found, _ in suites.values()], options)
    size = sum(len(tasks[name]) * len(entrants) for name, (_, entrants) in suites.items())
    if size * options.repeats > MAX_SAMPLES:
        raise TooLarge(
            f"That is {size * options.repeats:,} samples, over the limit of {MAX_SAMPLES:,}. Run it in parts."
        )
    runs, samples = [], []
    with runtime.database.read() as session:
        cancelled = cancelled_since(session.connection(), asked_at)
        for name, (found, entrants) in suites.items():
            SuiteCatalog(runtime.database).check_name(found)
            on_suite = [_plan_run(session, found.suite, entrant, options.fresh, job) for entrant in entrants]
            on_suite = [run for run in on_suite if tasks[name] and run.id not in cancelled]
            runs += on_suite
            samples += _plan_samples(session, on_suite, tasks[name], options.repeats)
    plan = Plan(options, [found for found, _ in suites.values()], runs, samples, asked_at)
    _refuse_pictures_without_vision(plan)
    if options.batch:
        check_batchable(plan, runtime.environ)
    if options.budget_usd is not None:
        _refuse_unknown_prices(plan)
        if plan.judged:
            _refuse_unpriced_judge(runtime)
    return plan


def plan_for_entrant(runtime: Runtime, found: SuiteWithTasks, entrant: Entrant, options: RunOptions) -> Plan:
    """The one run of an entrant whose replies are sent in, so that no model has to be checked or priced."""
    SuiteCatalog(runtime.database).check_name(found)
    tasks = _chosen_tasks([found], options)[found.suite.name]
    with runtime.database.read() as session:
        runs = [_plan_run(session, found.suite, entrant, fresh=False, job=None)]
        return Plan(options, [found], runs, _plan_samples(session, runs, tasks, repeats=1), time.time())


def enrol(runtime: Runtime, plan: Plan) -> Plan:
    """Store the plan's suites, entrants, runs and samples, and return it with the labels that they were given."""
    database = runtime.database
    for found in plan.suites:
        store_files(runtime.blobs, found)
        SuiteCatalog(database).save(found)
    with database.write() as session:
        labels = {entrant.id: register(session, entrant) for entrant in plan.entrants}
        runs = {run.id: replace(run, label=labels[run.entrant.id]) for run in plan.runs}
        for run in runs.values():
            _store_run(session, run, plan.options.fresh)
        session.flush()
        _store_samples(database, session, plan.samples)
        reopen_overflows(session.connection(), [sample.id for sample in plan.distinct if sample.outcome == OVERFLOW])
    samples = [replace(sample, run=runs[sample.run.id]) for sample in plan.samples]
    return replace(plan, runs=list(runs.values()), samples=samples)


def check_batchable(plan: Plan, environ: Mapping[str, str]) -> None:
    for run in plan.runs:
        if run.track.uses_tools:
            raise BadInput(
                f"{run.suite.name} cannot be run in batches: an agent needs each reply before its next call, so a case "
                "would take dozens of batches of up to a day each. Run it without --batch."
            )
        if not run.entrant.mock_name:
            check_batches(route_of(run.entrant.spec, environ))


def _entrants(runtime: Runtime, suite: Suite, models: Sequence[ModelSpec | str]) -> list[Entrant]:
    entrants: dict[str, Entrant] = {}
    for entrant in (make_entrant(model, runtime.environ) for model in models):
        earlier = entrants.get(entrant.id, entrant).spec.label
        if earlier and entrant.spec.label and earlier != entrant.spec.label:
            raise BadInput(
                f"{earlier!r} and {entrant.spec.label!r} are the same model with the same settings, so they would be "
                "one entrant. If their weights differ, give each its own `revision`."
            )
        entrants[entrant.id] = entrant
    mocks = generation_part(suite.track).mock_names(suite)
    for entrant in entrants.values():
        if entrant.mock_name and entrant.mock_name not in mocks:
            choices = ", ".join(f"mock/{name}" for name in mocks)
            raise BadInput(f"{suite.name} has no model {entrant.spec.model}. Its mock models are {choices}.")
    return list(entrants.values())


def _chosen_tasks(suites: list[SuiteWithTasks], options: RunOptions) -> dict[str, list[tuple[int, Task]]]:
    """By suite, each task with its position in the suite's fixed order."""
    wanted, known = set(options.tasks), {task.id for found in suites for task in found.tasks}
    if unknown := next((task_id for task_id in options.tasks if task_id not in known), None):
        names = " or ".join(found.suite.name for found in suites)
        guess = "".join(f" Did you mean {close!r}?" for close in get_close_matches(unknown, sorted(known), n=1))
        raise NotFound(f"There is no task {unknown!r} in {names}.{guess} `cubemark suites show SUITE` lists them.")
    return {
        found.suite.name: [
            (position, task) for position, task in enumerate(stratified(found.tasks)) if not wanted or task.id in wanted
        ][: options.limit]
        for found in suites
    }


def _plan_run(session: Session, suite: Suite, entrant: Entrant, fresh: bool, job: RunRequested | None) -> PlannedRun:
    label = label_of(session, entrant) or entrant.identity.label
    its_runs = select(RunRow).where(RunRow.model_id == entrant.id, RunRow.conditions_hash == suite.conditions_hash)
    earlier = session.exec(its_runs.order_by(col(RunRow.draw).desc())).all()
    on_suite = [row for row in earlier if row.suite == suite.name]
    latest = next(iter([row for row in on_suite if job and row.id in job.run_ids] or on_suite), None)
    if latest and (latest.drawing_afresh or not fresh):
        return PlannedRun(suite, entrant, label, latest.draw, continues=True)
    # Samples are shared between suites, so a fresh draw has to be new to all of them.
    return PlannedRun(suite, entrant, label, draw=earlier[0].draw + 1 if fresh and earlier else 0, continues=False)


def _plan_samples(
    session: Session, runs: list[PlannedRun], tasks: list[tuple[int, Task]], repeats: int
) -> list[PlannedSample]:
    theirs = col(SampleRow.model_id).in_([run.entrant.id for run in runs])
    outcomes = dict(session.exec(select(SampleRow.id, SampleRow.outcome).where(theirs)).all())
    samples = []
    for repeat in range(repeats):
        for position, task in tasks:
            for run in runs:
                sample_id = content_hash([run.entrant.id, run.suite.conditions_hash, task.hash, repeat, run.draw])[:24]
                samples.append(PlannedSample(sample_id, run, task, position, repeat, outcomes.get(sample_id)))
    return samples


def _refuse_pictures_without_vision(plan: Plan) -> None:
    for run in plan.runs_with_pictures:
        if not run.entrant.spec.vision:
            raise BadInput(
                f"{run.suite.name} has pictures, and {run.label} is set not to see (--no-vision, or `vision: false`). "
                "Nothing was called. Choose a model that can see, or a suite with no pictures."
            )


def _refuse_unknown_prices(plan: Plan) -> None:
    if unknown := [entrant.identity.label for entrant in plan.entrants if entrant.pricing is None]:
        raise BadInput(
            f"A budget cannot be kept, because the price of {', '.join(unknown)} is unknown. "
            "Give it in USD per million tokens, as `--price INPUT,OUTPUT` or as `price: {input: 1.25, output: 10}` "
            "in a models file. 0 is allowed."
        )


def _refuse_unpriced_judge(runtime: Runtime) -> None:
    if (found := quote(runtime)).most_usd is None:
        raise unpriced_judge(found.judge)


def _store_run(session: Session, run: PlannedRun, fresh: bool) -> None:
    row = session.get(RunRow, run.id) or RunRow(
        id=run.id,
        suite=run.suite.name,
        model_id=run.entrant.id,
        conditions_hash=run.suite.conditions_hash,
        draw=run.draw,
        track=run.suite.track,
        conditions=run.suite.conditions,
        fingerprint=run.suite.fingerprint,
        version=version("cubemark"),
        started_at=time.time(),
        active_until=0,
        drawing_afresh=fresh,
    )
    row.fingerprint, row.version = run.suite.fingerprint, version("cubemark")
    row.stop_reason = row.stop_detail = None
    session.add(row)


def _store_samples(database: Database, session: Session, samples: list[PlannedSample]) -> None:
    rows = [
        {
            "id": sample.id,
            "model_id": sample.run.entrant.id,
            "conditions_hash": sample.run.suite.conditions_hash,
            "task_hash": sample.task.hash,
            "repeat": sample.repeat,
            "draw": sample.run.draw,
        }
        for sample in samples
    ]
    links = [
        {"run_id": sample.run.id, "sample_id": sample.id, "task_id": sample.task.id, "position": sample.position}
        for sample in samples
    ]
    session.connection().execute(database.insert(SampleRow).on_conflict_do_nothing(), rows)
    session.connection().execute(database.insert(RunSampleRow).on_conflict_do_nothing(), links)
