"""Checking a receipt, with no server."""

from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from cubemark_runtime.runtime import Runtime
from cubemark_schema.base import explain
from cubemark_schema.errors import BadInput
from cubemark_schema.submissions import Cover, Receipt, TaskResult, Verification
from cubemark_schema.suites import SuiteWithTasks
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_scoring.submissions.receipts import tasks_hash, totals_of
from cubemark_scoring.submissions.rules import ScoringContext
from cubemark_scoring.submissions.scoring import score_tasks
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import validate
from cubemark_scoring.track_parts import submission_rules

MAX_RECEIPT_BYTES = 100 * MEGABYTE

_ROUNDING = 1e-9


def read_receipt(path: Path) -> Receipt:
    try:
        return Receipt.model_validate_json(read_text(path, MAX_RECEIPT_BYTES), extra="ignore")
    except ValidationError as error:
        raise BadInput(
            f"{path} is not a receipt: {explain(error, 3)}. `cubemark submit --receipt` saves one."
        ) from None


def check_totals(receipt: Receipt) -> Verification:
    """Recompute the receipt's totals from its tasks' results."""
    if receipt.tasks is None:
        raise BadInput(
            f"{receipt.suite} is private, so this receipt has no tasks. The operator can verify the full one."
        )
    totals = totals_of(receipt.tasks, receipt.totals.task_count, receipt.totals.score, receipt.totals.cost_usd)
    faults = [
        f"The receipt's {name} is {stated}, but its tasks give {found}."
        for (name, stated), (_, found) in zip(receipt.totals, totals, strict=True)
        if _differ(stated, found)
    ]
    if tasks_hash(receipt.tasks) != receipt.tasks_sha256:
        faults.append("The tasks' results do not have the hash that the receipt gives them.")
    if not receipt.tasks and receipt.provenance != "reported":
        faults.append("A rescored receipt lists its tasks, and this one has none.")
    checked = ["The totals follow from the tasks' results." if receipt.tasks else "Only a total was reported."]
    return Verification(verified=not faults, score=totals.score, checked=checked, faults=faults)


def score_again(
    runtime: Runtime, receipt: Receipt, found: SuiteWithTasks, file: BinaryIO
) -> tuple[list[str], list[str]]:
    """Score the submitted file again, with no judge. Returns what was checked, and what disagrees with the receipt."""
    rules, tasks = submission_rules(found.suite.track, receipt.scorer), {task.id: task for task in found.tasks}
    if (found.suite.fingerprint, rules.scorer) != (receipt.fingerprint, receipt.scorer):
        return [], [
            f"The suite or the scorer here is not the receipt's. Check with Cubemark {receipt.cubemark_version}."
        ]
    faults = []
    if (total := Upload(file).cover().get("score")) is not None and total != receipt.totals.score:
        faults.append(f"The file reports a total of {total}.")
    cover = Cover(suite=receipt.suite, fingerprint=receipt.fingerprint, model=receipt.model)
    reported = validate(Upload(file), cover, rules, tasks).provenance == "reported"
    context = ScoringContext(runtime, found.suite, receipt.team, None)
    again = score_tasks(context, rules, tasks, Upload(file), reported=reported)
    stated = receipt.tasks or []
    same_tasks = [task.id for task in stated] == [each.public.id for each in again]
    if not same_tasks or reported != (receipt.provenance == "reported"):
        return [], [*faults, "The receipt's tasks or its provenance are not those of the file."]
    pairs = [(task, each.public) for task, each in zip(stated, again, strict=True)]
    faults += [f"{task.id}: scoring it again gives another result." for task, new in pairs if not _agree(task, new)]
    checked = ["Its reported scores are the receipt's." if reported else "Scoring it again gives the same results."]
    if any(new.partial and not task.partial for task, new in pairs):
        checked.append("The scenes are the same; what the judge made of them is taken from the receipt.")
    return checked, faults


def _agree(stated: TaskResult, again: TaskResult) -> bool:
    unknowable = {"detail", "score", "partial"} if again.partial and not stated.partial else {"detail"}
    return not any(_differ(value, getattr(again, name)) for name, value in stated if name not in unknowable)


def _differ(first: object, second: object) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return abs(first - second) > _ROUNDING
    return first != second
