"""Loading an Inspect log into this home. It becomes a run like a bundle's: its replies are replayed and rescored."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from inspect_ai.log import EvalLog, EvalSample, read_eval_log, read_eval_log_samples

from cubemark import comparing
from cubemark.bundles.loading import name_here
from cubemark.harnesses.inspect_samples import CubemarkRecord, billed, reply_of, sample_seed
from cubemark.platform import Platform
from cubemark.running import find_suite, save_suite
from cubemark_generation import local as generation
from cubemark_schema.base import JsonObject, checked, content_hash
from cubemark_schema.errors import BadInput
from cubemark_schema.models import Reply, ToolCall, Usage
from cubemark_schema.run_bundles import BundledReply, BundledRun, BundledSample
from cubemark_schema.runs import Run
from cubemark_schema.scene.runs import Abilities
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_schema.tracks import track_named

MAX_JSON_LOG_BYTES = 1000 * MEGABYTE

_OWN_SOLVERS = {"generate", "cubemark/open_episode", "cubemark/scene_agent", "cubemark/repair_loop"}
_SETTINGS = {"temperature", "top_p", "top_k", "max_tokens", "reasoning_effort", "reasoning_tokens", "effort", "seed"}
"""Those that tell entrants apart. Others may hold an address or a secret."""
_FINISH = Reply(
    text="",
    tool_calls=(ToolCall(name="finish", arguments="{}"),),
    ending="complete",
    usage=Usage(),
    cost_usd=0,
    seconds=0,
    sent={},
)
"""Hands in the scene of an agent that stopped without doing so."""


def load_log(
    platform: Platform, path: Path, suite: str | None, label: str | None, revision: str | None = None
) -> tuple[Run, int]:
    """Returns the run, and how many samples were left out for ending in an error. Loading it twice changes nothing.

    Logs with the same model, settings and solver are one entrant. Where two answer one task, the last import stands.
    """
    runtime = platform.runtime
    with _reading(path):
        log, logged = _open(path)
    about = (log.eval.metadata or {}).get("cubemark")
    if not isinstance(about, dict):
        raise BadInput(f"{path} is a log of {log.eval.task}. Give one from `inspect eval cubemark/suite`.")
    found = _suite_of(platform, suite or str(about.get("suite")), about.get("fingerprint"))
    task_ids, is_agent = {task.id for task in found.tasks}, track_named(found.suite.track).uses_tools
    samples, errors = [], 0
    with _reading(path):
        for sample in logged:
            if sample.error or sample.invalidation:
                errors += 1
            else:
                samples.append(_bundled(sample, log.eval.model, is_agent))
    if unknown := {sample.task_id for sample in samples} - task_ids:
        raise BadInput(f"{path} answers {min(unknown)[:120]!r}, which is no task of {found.suite.name}.")
    if not samples:
        raise BadInput(f"{path} has no finished sample. Complete it with `inspect eval-retry`, and import the new log.")
    abilities = Abilities(vision=bool(about.get("vision")), tool_calling=True) if is_agent else None
    run = _run(log, found, label, revision, abilities)
    source = content_hash(["inspect", run.settings, run.abilities is not None and not run.abilities.vision])
    save_suite(runtime, found)
    taken = {row.model for row in comparing.leaderboard(platform, found.suite.name).rows}
    run = run.model_copy(update={"draw": generation.imported_draw(runtime, source, run)})
    run_id = generation.add_bundled_run(runtime, source, run, found, samples, taken)
    platform.update_leaderboards()
    return generation.Reports(runtime.database, operator=True).detail(run_id).run, errors


def _open(path: Path) -> tuple[EvalLog, Iterable[EvalSample]]:
    """A log's header and its samples. Those of a `.eval` log are read one at a time."""
    if path.suffix.lower() == ".eval":
        log = read_eval_log(path, header_only=True, format="eval")
        return log, read_eval_log_samples(path, False, "core", "eval", exclude_fields={"messages"})
    log = read_eval_log(
        io.BytesIO(read_text(path, MAX_JSON_LOG_BYTES).encode()), resolve_attachments="core", format="json"
    )
    return log, log.samples or ()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Inspect passes on whatever its zip, JSON and pydantic readers raise.
        raise BadInput(
            f"{path} cannot be read as an Inspect log ({str(error)[:200]}). Copy it again, or upgrade inspect-ai."
        ) from None


def _suite_of(platform: Platform, name: str, fingerprint: object) -> SuiteWithTasks:
    cure = "Give the suite that the log was made with, as --suite."
    try:
        found = find_suite(platform.runtime, name)
    except BadInput as error:
        raise BadInput(f"{error} {cure}") from None
    if found.suite.fingerprint != fingerprint:
        raise BadInput(f"{found.suite.name} has other tasks or conditions here than in the log. {cure}")
    return found


def _run(
    log: EvalLog, found: SuiteWithTasks, label: str | None, revision: str | None, abilities: Abilities | None
) -> BundledRun:
    solvers = [step.solver for step in log.plan.steps if step.solver not in _OWN_SOLVERS]
    config = log.eval.model_generate_config.merge(log.plan.config).model_dump(include=_SETTINGS, exclude_none=True)
    settings: JsonObject = {"model": log.eval.model, "harness": "Inspect", **config}
    details = [revision] if label else [revision, "Inspect", *solvers]
    shown = ", ".join(filter(None, details))
    return checked(
        BundledRun,
        id=content_hash(log.eval.eval_id)[:12],
        suite=found.suite.name,
        model=name_here((label or log.eval.model) + f" ({shown})" * bool(shown)),
        settings=settings | ({"solvers": [*solvers]} if solvers else {}) | ({"revision": revision} if revision else {}),
        demo=log.eval.model.startswith("mockllm/"),
        draw=0,
        abilities=abilities,
        version=f"Inspect {log.eval.packages.get('inspect_ai', '')}".strip(),
        started_at=datetime.fromisoformat(log.eval.created),
    )


def _bundled(sample: EvalSample, model: str, is_agent: bool) -> BundledSample:
    record, last = sample.store_as(CubemarkRecord), reply_of(sample.output, model)
    replies = [Reply.model_validate(reply) for reply in record.replies]
    if not is_agent:
        replies = replies or [last]
    elif not record.ended and (not replies or replies[-1].ending in ("complete", "empty")):
        replies.append(last if last.ending == "context_overflow" else _FINISH)
    if sample.model_usage:
        replies[-1] = _with_rest_of_bill(replies, *billed(sample.events))
    sample_id = f"{sample_seed(sample.id, sample.epoch):07x}".ljust(24, "0")
    bounded = [BundledReply(**dict(reply)) for reply in replies]
    return BundledSample(id=sample_id, task_id=str(sample.id), repeat=sample.epoch - 1, replies=bounded)


def _with_rest_of_bill(replies: list[Reply], usage: Usage, cost_usd: float | None) -> Reply:
    """A solver may make calls that are no reply, such as a critique. The last reply carries what they cost."""
    *earlier, last = replies
    tokens = {kind: max(0, count - sum(getattr(reply.usage, kind, 0) for reply in earlier)) for kind, count in usage}
    rest = None if cost_usd is None else max(0, cost_usd - sum(reply.cost_usd or 0 for reply in earlier))
    return last.model_copy(update={"usage": Usage(**tokens), "cost_usd": rest})
