"""`cubemark.verify`, which checks a receipt with no server."""

import tempfile
from pathlib import Path

from cubemark.platform import Platform
from cubemark.submissions.submitting import file_hash, packed
from cubemark_generation.local import SuiteCatalog, read_suite_file, store_files
from cubemark_schema.errors import NotFound
from cubemark_schema.submissions import Receipt, Verification
from cubemark_scoring.local import check_totals, read_receipt, score_again


def verify(
    receipt: str | Path, *, file: str | Path | None = None, suite_file: str | Path | None = None
) -> Verification:
    """Recompute a receipt's score from its tasks' results, as `cubemark verify` does.

    Args:
        receipt: The receipt's file.
        file: What was submitted. Its hash is checked, and every answer is scored again here. No judge is called.
        suite_file: The suite's file, unless it is built in.
    """
    given = read_receipt(Path(receipt))
    totals = check_totals(given)
    checked, faults = ([], []) if file is None else _check_file(given, Path(file), suite_file)
    faults = totals.faults + faults
    checked = [] if faults else totals.checked + checked
    return Verification(verified=not faults, score=totals.score, checked=checked, faults=faults)


def _check_file(receipt: Receipt, file: Path, suite_file: str | Path | None) -> tuple[list[str], list[str]]:
    same = f"{file} is what was submitted."
    with packed(file) as path, tempfile.TemporaryDirectory() as home, Platform({"CUBEMARK_HOME": home}) as platform:
        if file_hash(path) != receipt.input_sha256:
            return [], [f"{file} is not what was submitted: its SHA-256 differs."]
        runtime = platform.runtime
        try:
            found = (
                read_suite_file(Path(suite_file)) if suite_file else SuiteCatalog(runtime.database).get(receipt.suite)
            )
        except NotFound:
            return [same, f"The answers were not scored again: {receipt.suite} is not built in. Give --suite FILE."], []
        store_files(runtime.blobs, found)
        with path.open("rb") as opened:
            checked, faults = score_again(runtime, receipt, found, opened)
    return [same, *checked], faults
