"""Running a voxel program."""

import math
import secrets
from pathlib import Path

import numpy as np
from pydantic import NonNegativeInt, ValidationError

from cubemark_sandbox.confinement import Output, SandboxFault, run_confined
from cubemark_schema.base import Shape
from cubemark_schema.sandbox import BuildRequest, check_length
from cubemark_schema.voxel import VoxelResult
from cubemark_tracks.voxel.build import Build, Cells
from cubemark_tracks.voxel.expansion import Dropped, budget, budget_rule, conclude
from cubemark_tracks.voxel.palette import PALETTES, cell_values

HARNESS = Path(__file__).with_name("harness") / "voxel.ts"

_Triple = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt]


class _Report(Shape):
    origin: _Triple
    shape: _Triple
    dropped: Dropped


def run_program(request: BuildRequest, seconds: float) -> tuple[Build, VoxelResult]:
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
    report, cells = _verify(run_confined(HARNESS, message, seconds, request.grid**3), request)
    return conclude(cells, report.origin, report.dropped.warnings(request.grid, request.palette), seed)


def _verify(output: Output, request: BuildRequest) -> tuple[_Report, Cells]:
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
