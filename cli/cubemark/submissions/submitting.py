"""Fetching a suite's tasks from a server, and sending results to it."""

import hashlib
import secrets
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from cubemark.outputs import check_in_folder, write
from cubemark.submissions.remote import Remote
from cubemark.terminal import console, note
from cubemark_schema.base import content_hash
from cubemark_schema.errors import BadInput, TooLarge, Unavailable
from cubemark_schema.submissions import MAX_UPLOAD_BYTES, Receipt, Submission, SuiteTasks, Validation
from cubemark_schema.suites import BriefedTask, Suite, TaskPage
from cubemark_schema.text.reading import MEGABYTE

LONGEST_POLL_SECONDS = 5


def fetch_tasks(suite: str, *, server: str, key: str | None = None) -> SuiteTasks:
    """A suite's prompts, conditions and fingerprint, as `cubemark tasks` gives them.

    Args:
        suite: Its name.
        server: The address of the installation that has it.
        key: By default `CUBEMARK_API_KEY`. Only a private suite needs one.
    """
    with Remote(server, key, needs_key=False) as remote:
        found = remote.call(Suite, "GET", _suite_path(suite))
        tasks: list[BriefedTask] = []
        while len(tasks) < found.task_count:
            query = {"offset": len(tasks), "limit": 500, "briefs": True}
            page = remote.call(TaskPage, "GET", f"{_suite_path(suite)}/tasks", query)
            if page.fingerprint != found.fingerprint or not page.tasks:
                raise Unavailable(f"{suite} has just changed. Try again.")
            tasks += [BriefedTask.model_validate(dict(task)) for task in page.tasks]
    return SuiteTasks(suite=found.name, **found.model_dump(include={"track", "fingerprint", "conditions"}), tasks=tasks)


def submit(
    file: str | Path,
    *,
    suite: str,
    model: str,
    server: str,
    key: str | None = None,
    fingerprint: str | None = None,
    cost_usd: float | None = None,
    publish: bool = False,
    receipt: str | Path | None = None,
    again: bool = False,
    wait: bool = True,
    quiet: bool = False,
) -> Submission:
    """Send results to a server and wait for their score, as `cubemark submit` does.

    The same call gives the same submission, so it is safe to repeat. A rejected one is returned with its `problems`.

    Args:
        file: JSON Lines, a JSON document, a zip or a gzip; or a folder with a file or a bundle for each task.
        suite: The suite's name.
        model: The name to enter under.
        server: The installation's address.
        key: By default `CUBEMARK_API_KEY`.
        fingerprint: The one that came with the tasks. By default the suite's present one.
        cost_usd: Of all tasks together.
        publish: Once it is scored, ask the operator to publish it.
        receipt: Once it is scored, write its receipt to this file.
        again: Make a new submission even if this very one was made before.
        wait: Otherwise return as soon as it is accepted.
        quiet: Show no progress.

    Raises:
        BadInput: The file, the key, the suite, the fingerprint or the name was refused.
    """
    if not wait and (publish or receipt):
        raise BadInput("Publishing and a receipt need the score. Wait for it, or run this again later.")
    if receipt and Path(receipt).resolve() == Path(file).resolve():
        raise BadInput(f"The receipt would overwrite {file}. Name another file.")
    check_in_folder(Path(receipt) if receipt else None)
    with Remote(server, key) as remote, packed(Path(file)) as path:
        query = _cover(remote, suite, model, fingerprint, cost_usd)
        idempotency_key = secrets.token_hex(16) if again else content_hash([file_hash(path), *map(str, query.values())])
        headers = _headers(path) | {"Idempotency-Key": idempotency_key}
        sent = remote.call(Submission, "POST", "/submissions", query, headers, lambda: _chunks(path, quiet))
        own, pause = f"/submissions/{quote(sent.id, safe='')}", 0.05
        if not quiet and sent.status in ("accepted", "scoring"):
            note(f"Accepted as {sent.id}." + " Scoring; if you stop waiting, the same command goes on." * wait)
        while wait and sent.status in ("accepted", "scoring"):
            time.sleep(pause := min(1.15 * pause, LONGEST_POLL_SECONDS))
            sent = remote.call(Submission, "GET", own)
        if sent.status == "scored" and receipt:
            text = remote.call(Receipt, "GET", f"{own}/receipt").model_dump_json(indent=1)
            write(Path(receipt), text + "\n")
        return remote.call(Submission, "POST", f"{own}/publish") if sent.status == "scored" and publish else sent


def validate_submission(
    file: str | Path, *, suite: str, model: str, server: str, key: str | None = None, fingerprint: str | None = None
) -> Validation:
    """Have a server list all that is wrong with a file, and keep nothing. The arguments are those of `submit`."""
    with Remote(server, key) as remote, packed(Path(file)) as path:
        query = _cover(remote, suite, model, fingerprint, None) | {"dry_run": True}
        return remote.call(Validation, "POST", "/submissions", query, _headers(path), lambda: _chunks(path, True))


@contextmanager
def packed(path: Path) -> Iterator[Path]:
    """A file as it is. A folder as a zip, whose bytes depend only on its files' names and contents."""
    if path.is_file():
        yield path
    elif not path.is_dir():
        raise BadInput(f"There is no file or folder {path}. Check the path.")
    else:
        with tempfile.NamedTemporaryFile(suffix=".zip") as file:
            with zipfile.ZipFile(file, "w") as zipped:
                for name in sorted(each.relative_to(path) for each in path.rglob("*") if each.is_file()):
                    if not any(part.startswith(".") for part in name.parts):
                        zipped.writestr(zipfile.ZipInfo(name.as_posix()), (path / name).read_bytes())
            file.flush()
            yield Path(file.name)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _suite_path(suite: str) -> str:
    return f"/suites/{quote(suite, safe='')}"


def _cover(remote: Remote, suite: str, model: str, fingerprint: str | None, cost: float | None) -> dict[str, object]:
    fingerprint = fingerprint or remote.call(Suite, "GET", _suite_path(suite)).fingerprint
    return {"suite": suite, "fingerprint": fingerprint, "model": model, "cost_usd": cost}


def _headers(path: Path) -> dict[str, str]:
    if (size := path.stat().st_size) > MAX_UPLOAD_BYTES:
        raise TooLarge(f"An upload may be {MAX_UPLOAD_BYTES // MEGABYTE} MB, and this is larger. Gzip or zip it.")
    return {"Content-Type": "application/octet-stream", "Content-Length": str(size)}


def _chunks(path: Path, quiet: bool) -> Iterator[bytes]:
    terminal, columns = console(stderr=True), (TextColumn("Sending"), BarColumn(), DownloadColumn())
    hidden = quiet or not terminal.is_terminal
    with Progress(*columns, console=terminal, disable=hidden, transient=True) as bar, bar.open(path, "rb") as file:
        yield from iter(lambda: file.read(MEGABYTE), b"")
