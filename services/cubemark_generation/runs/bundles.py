"""Runs going into a bundle, and coming out of one. A bundle's runs are replayed here, and never count as official."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from sqlmodel import Session, select

from cubemark_generation.runs.conversations import StoredConversation
from cubemark_generation.runs.entrants import free_label
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.rescoring import OutOfReplies, replayed_verdict
from cubemark_generation.runs.withdrawing import reinstate_run
from cubemark_generation.tables import ModelRow, RunRow, RunSampleRow, SampleRow, SideCallRow
from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import content_hash
from cubemark_schema.models import Prompt, Reply
from cubemark_schema.run_bundles import FROM_BUNDLE, BundledReply, BundledRun, BundledSample
from cubemark_schema.runs import Result, Run
from cubemark_schema.suites import SuiteWithTasks, Task
from cubemark_schema.tracks import track_named

_SCORED_PARTS = {"text", "reasoning", "tool_calls", "ending", "usage", "cost_usd", "seconds"}
"""The fields of a reply that go in a bundle. The others concern the request, and may hold a server's address."""
_SEED_DIGITS = 7
"""A sample's seed is the start of its id."""


def bundled_run(runtime: Runtime, run: Run, sample_id: str) -> BundledRun:
    """Describe a run for a bundle. `sample_id` may be that of any of its samples."""
    with runtime.database.read() as session:
        row = session.get_one(RunRow, run.id)
        settings = session.get_one(ModelRow, row.model_id).public_settings
    return BundledRun(
        **run.model_dump(include={"id", "suite", "model", "version", "started_at"}),
        settings=settings,
        demo=run.provenance == "demo",
        draw=row.draw,
        abilities=Ledger(runtime).abilities(sample_id) if track_named(run.track).uses_tools else None,
    )


def bundled_samples(runtime: Runtime, results: Iterable[Result]) -> Iterator[BundledSample]:
    ledger = Ledger(runtime)
    for result in results:
        replies = [
            BundledReply(**reply.model_dump(include=_SCORED_PARTS), sent={}) for reply in ledger.paid_replies(result.id)
        ]
        yield BundledSample(id=result.id, task_id=result.task_id, repeat=result.repeat, replies=replies)


def add_bundled_run(
    runtime: Runtime,
    bundle_hash: str,
    run: BundledRun,
    found: SuiteWithTasks,
    samples: Iterable[BundledSample],
    taken_labels: Collection[str],
) -> str:
    """Store a run and score its replies. Returns its id here.

    Doing it again only finishes what was left, or brings back a run that was withdrawn.
    """
    suite, model_id = found.suite, _model_id(bundle_hash, run)
    run_id = content_hash([suite.name, model_id, suite.conditions_hash, run.draw])[:12]
    with runtime.database.write() as session:
        _add_model(session, model_id, run, taken_labels)
        known = session.get(RunRow, run_id)
        is_withdrawn = bool(known and known.withdrawn_at)
        if known is None:
            row = RunRow(
                **suite.model_dump(include={"track", "conditions", "conditions_hash", "fingerprint"}),
                **run.model_dump(include={"suite", "draw", "version"}),
                id=run_id,
                model_id=model_id,
                started_at=min(run.started_at.timestamp(), time.time()),
                active_until=0,
            )
            probes = [
                SideCallRow(batch_id=model_id, purpose=name, model_id=model_id, draw=run.draw, passed=passed)
                for name, passed in run.abilities or ()
            ]
            session.add_all([row, *probes])
    positions = {task.id: position for position, task in enumerate(found.tasks)}
    for sample in samples:
        position = positions[sample.task_id]
        task = found.tasks[position]
        slot: dict[str, Any] = {"model_id": model_id, "conditions_hash": suite.conditions_hash, "task_hash": task.hash}
        slot_hash = content_hash([*slot.values(), sample.repeat, run.draw])
        sample_id = sample.id[:_SEED_DIGITS] + slot_hash[_SEED_DIGITS : len(sample.id)]
        with runtime.database.write() as session:
            stored = session.get(SampleRow, sample_id)
            if stored is None:
                session.add(SampleRow(id=sample_id, **slot, repeat=sample.repeat, draw=run.draw))
                session.flush()
            is_new_member = session.get(RunSampleRow, (run_id, sample_id)) is None
            session.merge(RunSampleRow(run_id=run_id, sample_id=sample_id, task_id=task.id, position=position))
        # A sample may also be known from a withdrawn run on another suite, and so be on no leaderboard.
        if stored is None or stored.outcome is None or is_withdrawn or is_new_member:
            _replay(runtime, found, task, sample_id, sample.replies, model_id)
    if is_withdrawn:
        with runtime.database.write() as session:
            reinstate_run(session, run_id)
    return run_id


def imported_draw(runtime: Runtime, source_hash: str, run: BundledRun) -> int:
    """Choose a draw for a run whose source has none. A run that was imported before keeps the draw that it got."""
    with runtime.database.read() as session:
        earlier = session.exec(select(RunRow).filter_by(model_id=_model_id(source_hash, run))).all()
    same = (row.draw for row in earlier if (row.suite, row.started_at) == (run.suite, run.started_at.timestamp()))
    return next(same, max((row.draw + 1 for row in earlier), default=0))


def _model_id(source_hash: str, run: BundledRun) -> str:
    return FROM_BUNDLE + content_hash([source_hash, run.model])


def _add_model(session: Session, model_id: str, run: BundledRun, taken_labels: Collection[str]) -> None:
    if session.get(ModelRow, model_id):
        return
    row = ModelRow(
        id=model_id,
        label=free_label(session, run.model, taken_labels),
        settings=run.settings,
        public_settings=run.settings,
        # Nothing in a bundle may tell this home how to call a server.
        spec={"model": "mock/replayed"},
        provenance="demo" if run.demo else "rescored",
    )
    session.add(row)
    session.flush()


def _replay(
    runtime: Runtime, found: SuiteWithTasks, task: Task, sample_id: str, replies: Sequence[Reply], budget_id: str
) -> None:
    """Work through a sample as a run does, with the bundle's replies in the model's place."""
    ledger, track = Ledger(runtime), found.suite.track

    def next_reply(prompt: Prompt, number: int) -> Reply:
        if number > len(replies):
            raise OutOfReplies
        with runtime.database.begin() as transaction:
            return ledger.keep(sample_id, number, budget_id, prompt, replies[number - 1], transaction, 0)

    conversation = StoredConversation(ledger, runtime.blobs, sample_id, next_reply, redo=True)
    verdict = replayed_verdict(runtime, track, found.suite.conditions, task, conversation)
    if verdict := verdict or conversation.standing:
        conversation.finish(track, verdict)
