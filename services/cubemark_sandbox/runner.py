"""Running a voxel program.

NumPy is imported while the program runs, not before: that is a fifth of the time that `cubemark build` takes.
"""

import math
import secrets
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import NonNegativeInt, ValidationError

from cubemark_sandbox.confinement import Output, SandboxFault, run_confined
from cubemark_schema.base import Shape
from cubemark_schema.sandbox import BuildRequest, check_length
from cubemark_schema.voxel.builds import VoxelResult
from cubemark_tracks.voxel.palette import PALETTES, cell_values
from cubemark_tracks.voxel.tallies import Dropped, budget, budget_rule

if TYPE_CHECKING:
    from cubemark_tracks.voxel.build import Build, Cells

HARNESS = Path(__file__).with_name("harness") / "voxel.ts"

_Triple = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt]


class _Report(Shape):
    origin: _Triple
    shape: _Triple
    dropped: Dropped


def run_program(request: BuildRequest, seconds: float) -> tuple["Build", VoxelResult]:
    """Raises `ProgramFailed` if the program is at fault, and another `CubemarkError` if the sandbox is."""
    check_length(request.code)
    seed = secrets.randbelow(2**31) if request.seed is None else request.seed
    message = {
        "code": request.code,
        "grid": request.grid,
        "palette": request.palette,
        "seed": seed % 2**32,
        "values": cell_values(request.palette),
        "budget": budget(request.grid),
        "over_budget": budget_rule(request.grid),
    }
    output = run_confined(HARNESS, message, seconds, request.grid**3, meanwhile=lambda: import_module("numpy"))
    from cubemark_tracks.voxel.expansion import conclude

    report, cells = _verify(output, request)
    return conclude(cells, report.origin, report.dropped.warnings(request.grid, request.palette), seed)


def _verify(output: Output, request: BuildRequest) -> tuple[_Report, "Cells"]:
    import numpy as np

    impossible = SandboxFault("The sandbox's process sent a build that no program can make. It was discarded.")
    try:
        report = _Report.model_validate(output.report)
    except ValidationError as error:
        raise impossible from error
    cells = np.frombuffer(output.payload, np.uint8)
    if (
        any(start + span > request.grid for start, span in zip(report.origin, report.shape, strict=True))
        or cells.size != math.prod(report.shape)
        or cells.max(initial=0) > len(PALETTES[request.palette])
    ):
        raise impossible
    return report, cells.reshape(report.shape)
