"""From a pasted text to a build that is kept for a while.

An import makes no sample, and leaderboards are filled only by finished samples, so it cannot reach one.
"""

import math
import re
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice

from sqlalchemy import Connection, delete, func, select
from sqlmodel import col

from cubemark_generation.tables import ImportRow
from cubemark_runtime.clients.sandbox import SandboxClient
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.storage.builds import forget_import, import_key
from cubemark_schema.base import JsonObject
from cubemark_schema.errors import BadInput, TooLarge, Unavailable
from cubemark_schema.sandbox import BuildRequest, ProgramFailed
from cubemark_schema.text.reading import MEGABYTE, decode_text
from cubemark_schema.voxel.builds import VoxelResult
from cubemark_schema.voxel.imports import Import, ImportExpired, ImportRequest
from cubemark_tracks.voxel import codec
from cubemark_tracks.voxel.build_json import expand_parsed, parse_build_json
from cubemark_tracks.voxel.expansion import line_lengths
from cubemark_tracks.voxel.fences import find_fences
from cubemark_tracks.voxel.replies import NoProgram, Program
from cubemark_tracks.voxel.settings import Settled, settle
from cubemark_tracks.voxel.sources import BuildJson, identify

IMPORT_EXPIRED = "import_expired"
MAX_LINE_CELLS = 5_000_000
"""Build JSON is expanded in the service, where nothing can stop it. The grid's budget bounds the work of its boxes."""
MAX_STORED_BYTES = 8 * MEGABYTE
SANDBOX_PATIENCE_SECONDS = 10
MAX_EXCERPT_CHARACTERS = 200

_LEAST_CHARGED_BYTES = 10_000
"""Even one block takes a file, a folder and two rows."""
_DAY_SECONDS = 24 * 3600
_BYTE_OFFSET = re.compile(r"\(byte (\d+)\)")


@dataclass
class ImportFailed(BadInput):
    """The text is at fault, and the model that wrote it can mend it."""

    code = "import_failed"

    name: str
    message: str
    source: Program | BuildJson | None = None
    line: int | None = None
    """Counted from the start of the source."""
    lines_before: int | None = None
    """How many lines of the pasted text come before the source, if it stands there line for line."""
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.message.replace(f" on line {self.line}", f" on line {self.text_line or self.line}", 1)

    @property
    def text_line(self) -> int | None:
        return None if self.line is None or self.lines_before is None else self.lines_before + self.line

    @property
    def excerpt(self) -> str | None:
        if self.source is None or self.line is None:
            return None
        text = self.source.code if isinstance(self.source, Program) else self.source.text
        lines = text.split("\n", self.line)
        return lines[self.line - 1].strip()[:MAX_EXCERPT_CHARACTERS] if 0 < self.line <= len(lines) else None

    @property
    def repair_message(self) -> str:
        wanted = "build JSON again" if isinstance(self.source, BuildJson) else "program again in one fenced block"
        excerpt, line = self.excerpt, self.text_line or self.line
        quotation = f"Line {line} reads:\n\n    {excerpt}\n\n" if excerpt and excerpt not in self.message else ""
        return (
            f"Your last answer could not be used:\n\n{self}\n\n"
            f"{quotation}Correct the fault, and give the whole {wanted}."
        )


def import_build(runtime: Runtime, request: ImportRequest) -> Import:
    """Unlike a run's build, an import need not meet the minimum sizes or the block limit."""
    text = decode_text(request.text.encode(), "The import")
    try:
        source = identify(text)
    except NoProgram as error:
        raise ImportFailed(error.code, str(error)) from None
    warnings = _ignored_code(text, source)
    try:
        settled, result, cubes = (
            _expand(source, request) if isinstance(source, BuildJson) else _run(runtime, source, request)
        )
    except ProgramFailed as failure:
        raise ImportFailed(
            failure.name, str(failure), source, failure.line, _lines_before(text, source), warnings
        ) from None
    if request.block_limit is not None and result.block_count > request.block_limit:
        warnings.append(
            f"The build has {result.block_count:,} blocks, which is over the block limit of {request.block_limit:,}. "
            "An import ignores the limit, but a run would refuse this build."
        )
    return Import(
        **result.model_dump(exclude={"warnings"}),
        warnings=warnings + result.warnings,
        grid=settled.grid,
        palette=settled.palette,
        expires_at=datetime.fromtimestamp(_keep(runtime, result.build_id, cubes), UTC),
    )


def expire(runtime: Runtime, payload: JsonObject) -> None:
    job = ImportExpired.model_validate(payload)
    forget_import(runtime, job.build_id, job.expires_at)
    with runtime.database.begin() as transaction:
        transaction.execute(delete(ImportRow).filter_by(build_id=job.build_id, expires_at=job.expires_at))


def _ignored_code(text: str, source: Program | BuildJson) -> list[str]:
    """A warning, if the text has several code blocks. Only one of them is ever built."""
    is_bare = isinstance(source, Program) and source.code == text
    if is_bare or text.count("```") + text.count("~~~") <= 2:
        return []
    if len(list(islice(find_fences(text), 2))) < 2:
        return []
    before = _lines_before(text, source)
    used = "one of them" if before is None else f"the one that starts on line {before + 1:,}"
    return [f"The text has more than one code block. Only {used} was used, and the rest were ignored."]


def _lines_before(text: str, source: Program | BuildJson) -> int | None:
    """Lines are compared without their indentation and endings, which a program loses when it leaves its fence."""
    if isinstance(source, BuildJson):
        whole, part = text, source.text
    else:
        whole, part = ("\n".join(line.strip() for line in each.split("\n")) for each in (text, source.code))
    start = whole.rfind(part)
    return None if start < 0 else whole.count("\n", 0, start)


def _run(runtime: Runtime, source: Program, request: ImportRequest) -> tuple[Settled, VoxelResult, bytes]:
    settled = settle(source.grid, source.palette, request.grid, request.palette)
    seed = source.seed if request.seed is None else request.seed
    program = BuildRequest(code=source.code, grid=settled.grid, palette=settled.palette, seed=seed)
    result, cubes = runtime.client(SandboxClient).build(program, SANDBOX_PATIENCE_SECONDS)
    return settled, settled.noted_in(result), cubes


def _expand(source: BuildJson, request: ImportRequest) -> tuple[Settled, VoxelResult, bytes]:
    try:
        parsed = parse_build_json(source.text)
    except BadInput as error:
        offset = _BYTE_OFFSET.search(str(error))
        line = source.text.encode().count(b"\n", 0, int(offset[1])) + 1 if offset else None
        raise ProgramFailed("invalid_build_json", str(error), line) from None
    if line_lengths(parsed.lines).sum() > MAX_LINE_CELLS:
        raise TooLarge(
            f"The lines of an import may cover {MAX_LINE_CELLS:,} cells in all, and these cover more. "
            "Use boxes for what is solid, or run `cubemark build` on your own machine."
        )
    settled = settle(parsed.grid, parsed.palette, request.grid, request.palette)
    build, result = expand_parsed(parsed, settled)
    return settled, result, codec.encode(build)


def _keep(runtime: Runtime, build_id: str, cubes: bytes) -> int:
    """Store a build, and return when it expires."""
    if len(cubes) > MAX_STORED_BYTES:
        raise TooLarge(
            f"This build takes {len(cubes) / MEGABYTE:.1f} MB to store, where an import may take "
            f"{MAX_STORED_BYTES // MEGABYTE}. `cubemark build` exports it on your own machine."
        )
    now = time.time()
    expires_at = math.ceil(now + runtime.settings.import_days * _DAY_SECONDS)
    # The job comes first, so that a crash in between cannot leave a build that nothing will delete.
    with runtime.database.begin() as transaction:
        row = ImportRow(build_id=build_id, expires_at=expires_at, byte_count=max(len(cubes), _LEAST_CHARGED_BYTES))
        _check_room(transaction, runtime.settings.import_megabytes * MEGABYTE - row.byte_count, now)
        transaction.execute(runtime.database.insert(ImportRow).on_conflict_do_nothing(), row.model_dump())
        job = ImportExpired(build_id=build_id, expires_at=expires_at)
        runtime.queue.enqueue(transaction, IMPORT_EXPIRED, job, delay=expires_at - now)
    runtime.blobs.put(import_key(build_id, expires_at), cubes)
    return expires_at


def _check_room(transaction: Connection, most_bytes: int, now: float) -> None:
    stored, first_expiry = transaction.execute(
        select(func.sum(col(ImportRow.byte_count)), func.min(col(ImportRow.expires_at)))
    ).one()
    if (stored or 0) > most_bytes:
        raise Unavailable(
            "This server has no room for another import until earlier ones expire. Run `cubemark build` on your own "
            "machine, or ask the operator to raise CUBEMARK_IMPORT_MEGABYTES.",
            max((first_expiry or now) - now, 1),
        )
