"""What a team sent: a JSON document, JSON Lines or a zip, perhaps gzipped. None of it is held in memory whole."""

import codecs
import gzip
import io
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, TextIO, cast

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.submissions import Cover
from cubemark_schema.text.reading import MEGABYTE, decode_text, marked_encoding
from cubemark_scoring.submissions.json_stream import MAX_VALUE_CHARACTERS, TOO_LONG, JsonStream
from cubemark_scoring.tracks.scene.files.archives import Archive, most_unpacked, open_zip
from cubemark_scoring.tracks.scene.files.bundles import MANIFEST

MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_LINES = 200_000
ID_KEYS = ("id", "public_id")

_LISTS = ("answers", "scores")
_DOCUMENT_NAMES = ("submission.json", "answers.json", "scores.json")
_MOST_KEYS = 100


@dataclass(frozen=True)
class Record:
    """One line, list item or file, not yet checked."""

    value: Any = None
    file: str | None = None
    line: int | None = None
    unreadable: str | None = None
    """Why there is no value."""


@dataclass(frozen=True)
class AnswerFile:
    """A text file in a zip, whose path names its task."""

    path: PurePosixPath
    text: str


@dataclass(frozen=True)
class PackedBundle:
    """An evidence bundle in a zip: a folder, or a zip of its own."""

    archive: Archive = field(repr=False)
    files: dict[str, str]
    """Each file's name in the zip, by its name in the bundle."""

    @contextmanager
    def unpacked(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="cubemark-bundle-") as folder:
            for name, packed in self.files.items():
                path = Path(folder, name)
                try:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    file = path.open("wb")
                except OSError as error:
                    raise BadInput(f"{packed[:200]} cannot be a file's name: {error.strerror}. Rename it.") from None
                with file:
                    file.writelines(self.archive.chunks(packed))
            yield Path(folder) if MANIFEST in self.files else path


class Upload:
    """An uploaded file. Each method reads it from the start."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def cover(self) -> dict[str, Any]:
        """Return a JSON document's fields other than its list of answers. The other forms of upload have none."""
        with self._opened() as (content, _):
            return _read_cover(content) or {} if isinstance(content, io.TextIOBase) else {}

    def records(self) -> Iterator[Record]:
        """Raises `BadInput` if the rest cannot be read."""
        with self._opened() as (content, name):
            found = _zipped_records(*content) if isinstance(content, tuple) else _text_records(content, name)
            for count, record in enumerate(found, 1):
                _check_count(count)
                yield record

    @contextmanager
    def _opened(self) -> Iterator[tuple[TextIO | tuple[Archive, list[str]], str | None]]:
        """Yield the upload's text and its file's name, or else a zip and the names of its files."""
        with ExitStack() as stack:
            file, name = _without_gzip(self._file, stack), None
            if _start(file).startswith(b"PK"):
                archive, listed = stack.enter_context(open_zip(file))
                names = [name for name in sorted(listed) if not _is_litter(name)]
                if (name := _only_list(names)) is None:
                    yield (archive, names), None
                    return
                file = _without_gzip(_spooled(archive.chunks(name, MAX_UNPACKED_BYTES), stack), stack)
            text = io.TextIOWrapper(file, _encoding(file), errors="replace")
            stack.callback(text.detach)
            yield text, name


def _start(file: BinaryIO) -> bytes:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    return start


def _spooled(chunks: Iterable[bytes], stack: ExitStack) -> BinaryIO:
    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    file.writelines(chunks)
    return cast(BinaryIO, file)


def _without_gzip(file: BinaryIO, stack: ExitStack) -> BinaryIO:
    return _spooled(_gunzipped(file), stack) if _start(file).startswith(b"\x1f\x8b") else file


def _gunzipped(file: BinaryIO) -> Iterator[bytes]:
    limit = min(MAX_UNPACKED_BYTES, most_unpacked(file.seek(0, os.SEEK_END)))
    file.seek(0)
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            while chunk := packed.read(MEGABYTE):
                if packed.tell() > limit:
                    raise TooLarge(f"The gzip unpacks to over its limit of {limit // MEGABYTE:,} MB. Send less.")
                yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BadInput("The upload is not a whole gzip file. Pack it again.") from None


def _encoding(file: BinaryIO) -> str:
    if marked := marked_encoding(_start(file)):
        return marked
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        while chunk := file.read(MEGABYTE):
            decoder.decode(chunk)
    except UnicodeDecodeError:
        return "cp1252"
    finally:
        file.seek(0)
    return "utf-8"


def _read_cover(text: TextIO) -> dict[str, Any] | None:
    """Return None unless the text is a JSON document. An object with an id is the first row of JSON Lines."""
    stream, cover, is_document = JsonStream(text), {}, False
    try:
        for count, key in enumerate(stream.members()):
            if key in (*ID_KEYS, "response") and not is_document:
                return None
            is_document = is_document or key in _LISTS
            if count > _MOST_KEYS:
                raise TooLarge(f"The document has more than {_MOST_KEYS} keys. Put the answers in a list, `answers`.")
            if key in _LISTS:
                for number, _ in enumerate(stream.items(), 1):
                    _check_count(number)
            else:
                value = stream.value()
                cover[key] = value if key in Cover.model_fields else None
        stream.finish()
    except BadInput:
        if is_document or "fingerprint" in cover:
            raise
        return None
    return cover


def _text_records(text: TextIO, name: str | None) -> Iterator[Record]:
    is_document = _read_cover(text) is not None
    text.seek(0)
    stream = JsonStream(text)
    if is_document:
        for key in stream.members():
            if key in _LISTS:
                yield from (Record(value, name, line) for line, value in stream.items())
            else:
                stream.value()
    elif stream.peek() == "[" and _is_one_list(stream):
        text.seek(0)
        yield from (Record(value, name, line) for line, value in JsonStream(text).items())
    else:
        text.seek(0)
        yield from _lines(text, name)


def _is_one_list(stream: JsonStream) -> bool:
    for count, _ in enumerate(stream.items(), 1):
        _check_count(count)
    return not stream.peek()


def _lines(text: TextIO, name: str | None) -> Iterator[Record]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_VALUE_CHARACTERS + 1), ""), 1):
        _check_count(number)
        if len(line) > MAX_VALUE_CHARACTERS:
            while line and not line.endswith("\n"):
                line = text.readline(MEGABYTE)
            yield Record(None, name, number, TOO_LONG)
        # Joining files that each start with a byte-order mark leaves marks in the middle.
        elif content := line.removeprefix("\ufeff").strip():
            try:
                record = Record(json.loads(content), name, number)
            except RecursionError:
                record = Record(None, name, number, "It is nested too deeply. Flatten it.")
            except ValueError:
                record = Record(None, name, number, "It is not valid JSON. Write one whole object on each line.")
            yield record


def _is_litter(name: str) -> bool:
    parts = name.split("/")
    return parts[0] == "__MACOSX" or parts[-1].lower() in (".ds_store", "thumbs.db", "desktop.ini")


def _only_list(names: list[str]) -> str | None:
    path = PurePosixPath(names[0].lower().removesuffix(".gz")) if len(names) == 1 else PurePosixPath()
    return names[0] if path.suffix in (".jsonl", ".ndjson") or path.name in _DOCUMENT_NAMES else None


def _zipped_records(archive: Archive, names: list[str]) -> Iterator[Record]:
    """A file for each task, named by its id. A bundle names its task itself."""
    roots = {name.removesuffix(MANIFEST) for name in names if PurePosixPath(name).name == MANIFEST}
    bundles: dict[str, dict[str, str]] = {}
    for name in names:
        path = PurePosixPath(name)
        folders = ("" if folder.name == "" else f"{folder}/" for folder in reversed(path.parents))
        if (root := next((folder for folder in folders if folder in roots), None)) is not None:
            bundles.setdefault(root + MANIFEST, {})[name.removeprefix(root)] = name
        elif path.suffix.lower() == ".zip":
            bundles[name] = {"bundle.zip": name}
        else:
            try:
                text = decode_text(b"".join(archive.chunks(name, MAX_VALUE_CHARACTERS)), "It")
                record = Record(AnswerFile(path, text), name)
            except BadInput as error:
                record = Record(None, name, None, str(error))
            yield record
    yield from (Record(PackedBundle(archive, files), name) for name, files in bundles.items())


def _check_count(count: int) -> None:
    if count > MAX_LINES:
        raise TooLarge(f"The upload has more than the limit of {MAX_LINES:,} lines or answers. Send one for each task.")
