"""What the sandbox is asked, and what it answers."""

import re
from typing import Annotated

from pydantic import AfterValidator, ConfigDict

from cubemark_schema.base import Message, Shape
from cubemark_schema.errors import BadInput
from cubemark_schema.voxel.builds import GridSize, PaletteName, VoxelResult

MAX_CODE_CHARACTERS = 2_000_000

_SURROGATE = re.compile(r"[\ud800-\udfff]")

Code = Annotated[str, AfterValidator(lambda code: _SURROGATE.sub("\ufffd", code))]
"""A JSON escape in a reply can leave half a surrogate pair, which UTF-8 cannot carry."""


class ProgramFailed(BadInput):
    """A fault of the program, never of the sandbox. The message is fit to show a model or a user."""

    code = "program_failed"

    def __init__(self, name: str, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.name = name
        """The kind of fault, such as `syntax_error`, `timeout` or `over_budget`."""
        self.line = line
        """The program's own line, counted from 1. The message already mentions it."""


class BuildRequest(Message):
    code: Code
    grid: GridSize
    palette: PaletteName
    seed: int | None = None
    """With none, the sandbox chooses one and reports it."""


class BuildResponse(Shape):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    result: VoxelResult
    cubes: bytes
    """The build, in the .cubes format."""


def check_length(code: str) -> None:
    """Not a field constraint, because an overlong program is a failure to record, not a malformed request."""
    if len(code) > MAX_CODE_CHARACTERS:
        raise ProgramFailed(
            "too_long",
            f"The program has {len(code):,} characters, where at most {MAX_CODE_CHARACTERS:,} are allowed. "
            "Use loops and functions to shorten it.",
        )
