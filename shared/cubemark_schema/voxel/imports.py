"""Builds that visitors bring from elsewhere. They are unofficial, and never ranked."""

from typing import Literal

from pydantic import AwareDatetime, Field

from cubemark_schema.base import Message, Problem, Shape
from cubemark_schema.text.reading import MEGABYTE
from cubemark_schema.voxel.builds import BuildId, GridSize, PaletteName, VoxelResult

MAX_IMPORT_BYTES = 160 * MEGABYTE
"""MineBench writes builds of 100 MB, which grow by a fifth as a JSON string."""
MAX_PROMPT_CHARACTERS = 10_000


class InstructionsRequest(Shape):
    prompt: str = Field(min_length=1, max_length=MAX_PROMPT_CHARACTERS, examples=["A lighthouse on a rock."])
    grid: GridSize = 256
    palette: PaletteName = "simple"
    block_limit: int | None = Field(default=None, ge=1)


class Instructions(Shape):
    """What a run would send to a model."""

    system: str
    user: str
    text: str
    """Both as one message, to paste into a chat."""


class ImportRequest(Shape):
    text: str = Field(examples=["box(0, 0, 0, 9, 9, 9, 'stone');"])
    """A model's reply, a program, a tool call or build JSON."""
    grid: GridSize | None = None
    """256 if left out. A grid that the text states wins, with a warning if they differ."""
    palette: PaletteName | None = None
    """`simple` if left out. A palette that the text states wins, likewise."""
    seed: int | None = None
    """If left out, the tool call's, or else a random one."""
    block_limit: int | None = Field(default=None, ge=1)
    """A build with more blocks is still imported, with a warning."""


class Import(VoxelResult):
    """Its files are at `/api/v1/builds/<build_id>.<format>` until it expires."""

    grid: GridSize
    palette: PaletteName
    unofficial: Literal[True] = True
    expires_at: AwareDatetime


class ImportProblem(Problem):
    """A text that gave no build. Its `code` is `import_failed`."""

    name: str
    """The kind of fault, such as `syntax_error`, `no_program` or `invalid_build_json`."""
    line: int | None
    """Counted from the start of the program or the JSON, not of a reply around it."""
    text_line: int | None
    """The same line, counted from the start of `text`, as `detail` counts it. Null for a program in a JSON string."""
    excerpt: str | None
    """The start of that line."""
    repair_message: str
    """To send back to the model, in the same conversation."""
    warnings: list[str]
    """What else may explain the fault, such as a code block that was not run."""


class ImportExpired(Message):
    """The job that deletes an import."""

    build_id: BuildId
    expires_at: int
