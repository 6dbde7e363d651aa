"""`cubemark grid simulate`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.text.reading import MEGABYTE, decode_text, numbered_lines, read_bytes

MAX_FILE_BYTES = 500 * MEGABYTE
_GZIP_MARK = b"\x1f\x8b"


def simulate(
    file: Annotated[Path, typer.Argument(metavar="TRAJECTORIES.jsonl", help="A trajectory on each line; may be .gz.")],
) -> None:
    """Apply each trajectory's events, and print its final state.

    A line has `id`, `family`, `shape`, `values`, `initial` (every cell, flat and row-major) and `events`. For each
    one this prints `{"id", "final"}`, or `{"id", "error"}`; if any was refused, the exit status is 2.

    Grid-Bench's instances are read too: one in a JSON file, a list of them, or the rows of its benchmark.jsonl.

    Example: `cubemark grid simulate my-set/trajectories.jsonl`
    """
    lines = read_lines(file)
    if not lines:
        raise BadInput(f"{file} is empty. Put one trajectory on each line.")
    refusals = []
    for number, line in lines:
        result = _result(line)
        print(json.dumps(result))
        if "error" in result:
            refusals.append(f"line {number}: {result['error']}")
    if refusals:
        raise BadInput(f"Refused {len(refusals)} of {len(lines)} trajectories in {file}. The first is on {refusals[0]}")


def _result(line: str) -> dict[str, Any]:
    from cubemark_tracks.grid.trajectories import Trajectory

    try:
        document = _parse(line)
        if isinstance(document, dict) and isinstance(document.get("instance_json"), str):
            document = _parse(document["instance_json"]) | {"id": document.get("public_id")}
    except (ValueError, TypeError, RecursionError):
        return {"id": None, "error": "The line is not JSON. Write each trajectory as one object on one line."}
    given = document.get("id") if isinstance(document, dict) else None
    name = given if isinstance(given, str | int) else None
    try:
        return {"id": name, "final": Trajectory.from_json(document).final()}
    except BadInput as error:
        return {"id": name, "error": str(error)}


def _parse(line: str) -> Any:
    import msgspec

    try:
        return msgspec.json.decode(line)
    except msgspec.DecodeError:
        # Slower, but it reads NaN and the like, so that the refusal can name the trajectory and the event.
        return json.loads(line)


def read_lines(file: Path) -> list[tuple[int, str]]:
    data = read_bytes(file, MAX_FILE_BYTES)
    if data.startswith(_GZIP_MARK):
        import gzip
        import io
        import zlib

        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput(f"Cannot decompress {file}: {error}. Copy or compress it again.") from None
        if len(data) > MAX_FILE_BYTES:
            raise TooLarge(f"{file} holds more than {MAX_FILE_BYTES // MEGABYTE} MB. Split it.")
    text = decode_text(data, str(file))
    lines = list(numbered_lines(text))
    if lines and not (lines[0][1].startswith("{") and lines[0][1].endswith("}")):
        with suppress(ValueError, RecursionError):  # It may be one JSON document, laid out over several lines.
            whole = json.loads(text)
            return [(lines[0][0], json.dumps(each)) for each in (whole if isinstance(whole, list) else [whole])]
    return lines
