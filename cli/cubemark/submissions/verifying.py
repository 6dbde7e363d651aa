"""Checking a receipt, with no server."""

import tempfile
from pathlib import Path

from pydantic import ValidationError

from cubemark.platform import Platform
from cubemark.submissions.submitting import file_hash, packed
from cubemark_generation.suites.catalog import Catalog, store_files
from cubemark_generation.suites.files import read_suite_file
from cubemark_schema.base import explain
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.submissions import Cover, Receipt, TaskResult, Verification
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_scoring.submissions.marking import mark
from cubemark_scoring.submissions.receipts import tasks_hash, totals_of
from cubemark_scoring.submissions.tracks import track_named
from cubemark_scoring.submissions.tracks.base import Sitting
from cubemark_scoring.submissions.uploads import Upload
from cubemark_scoring.submissions.validation import validate

MAX_RECEIPT_BYTES = 100 * MEGABYTE

_ROUNDING = 1e-9


def verify(
    receipt: str | Path, *, file: str | Path | None = None, suite_file: str | Path | None = None
) -> Verification:
    """Recompute a receipt's score from its tasks' results, as `cubemark verify` does.

    Args:
        receipt: The receipt's file.
        file: What was submitted. Its hash is checked, and every answer is scored again here. No judge is called.
        suite_file: The suite's file, unless it is built in.
    """
    given = _read(Path(receipt))
    if given.tasks is None:
        raise BadInput(f"{given.suite} is private, so this receipt has no tasks. The operator can verify the full one.")
    totals = totals_of(given.tasks, given.totals.task_count, given.totals.score, given.totals.cost_usd)
    faults = [
        f"The receipt's {name} is {stated}, but its tasks give {found}."
        for (name, stated), (_, found) in zip(given.totals, totals, strict=True)
        if _differ(stated, found)
    ]
    if tasks_hash(given.tasks) != given.tasks_sha256:
        faults.append("The tasks' results do not have the hash that the receipt gives them.")
    if not given.tasks and given.provenance != "reported":
        faults.append("A rescored receipt lists its tasks, and this one has none.")
    checked = ["The totals follow from the tasks' results." if given.tasks else "Only a total was reported."]
    if file is not None:
        with packed(Path(file)) as path:
            if file_hash(path) != given.input_sha256:
                faults.append(f"{file} is not what was submitted: its SHA-256 differs.")
            else:
                checked.append(f"{file} is what was submitted.")
                _score_again(given, path, suite_file, checked, faults)
    return Verification(verified=not faults, score=totals.score, checked=[] if faults else checked, faults=faults)


def _read(path: Path) -> Receipt:
    try:
        return Receipt.model_validate_json(read_text(path, MAX_RECEIPT_BYTES), extra="ignore")
    except ValidationError as error:
        raise BadInput(
            f"{path} is not a receipt: {explain(error, 3)}. `cubemark submit --receipt` saves one."
        ) from None


def _score_again(
    receipt: Receipt, path: Path, suite_file: str | Path | None, checked: list[str], faults: list[str]
) -> None:
    with tempfile.TemporaryDirectory() as home, Platform({"CUBEMARK_HOME": home}) as platform, path.open("rb") as file:
        runtime = platform.runtime
        try:
            found = read_suite_file(Path(suite_file)) if suite_file else Catalog(runtime.database).get(receipt.suite)
        except NotFound:
            checked.append(f"The answers were not scored again: {receipt.suite} is not built in. Give --suite-file.")
            return
        track, tasks = track_named(found.suite.track), {task.id: task for task in found.tasks}
        if (found.suite.fingerprint, track.scorer) != (receipt.fingerprint, receipt.scorer):
            faults.append(
                f"The suite or the scorer here is not the receipt's. Check with Cubemark {receipt.cubemark_version}."
            )
            return
        store_files(runtime.blobs, found)
        if (total := Upload(file).cover().get("score")) is not None and total != receipt.totals.score:
            faults.append(f"The file reports a total of {total}.")
        cover = Cover(suite=receipt.suite, fingerprint=receipt.fingerprint, model=receipt.model)
        reported = validate(Upload(file), cover, track, tasks).provenance == "reported"
        again = mark(Sitting(runtime, found.suite, receipt.team, None), track, tasks, Upload(file), reported=reported)
    stated = receipt.tasks or []
    if [task.id for task in stated] != [each.public.id for each in again] or reported != (
        receipt.provenance == "reported"
    ):
        faults.append("The receipt's tasks or its provenance are not those of the file.")
        return
    pairs = [(task, each.public) for task, each in zip(stated, again, strict=True)]
    faults += [f"{task.id}: scoring it again gives another result." for task, new in pairs if not _agree(task, new)]
    checked.append("Its reported scores are the receipt's." if reported else "Scoring it again gives the same results.")
    if any(new.partial and not task.partial for task, new in pairs):
        checked.append("The scenes are the same; what the judge made of them is taken from the receipt.")


def _agree(stated: TaskResult, again: TaskResult) -> bool:
    unknowable = {"detail", "score", "partial"} if again.partial and not stated.partial else {"detail"}
    return not any(_differ(value, getattr(again, name)) for name, value in stated if name not in unknowable)


def _differ(first: object, second: object) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return abs(first - second) > _ROUNDING
    return first != second
