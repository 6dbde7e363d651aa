"""`cubemark build`."""

from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import out_option
from cubemark.terminal import JsonFlag, command_app, note, print_json, warn
from cubemark.voxel.building import build_file
from cubemark.voxel.saving import check_output, save
from cubemark_export.local import EXTENSIONS
from cubemark_schema.voxel.builds import DEFAULT_GRID, DEFAULT_PALETTE, PaletteName, VoxelResult

GridOption = Annotated[
    int | None,
    typer.Option(min=16, max=512, help="Cells along each axis, unless the file says.", show_default=str(DEFAULT_GRID)),
]
PaletteOption = Annotated[
    PaletteName | None,
    typer.Option(case_sensitive=False, help="The blocks allowed, unless the file says.", show_default=DEFAULT_PALETTE),
]
SeedOption = Annotated[
    int | None, typer.Option(help="Seeds rng() and Math.random().", show_default="the tool call's, or a random one")
]

app = command_app()


@app.command()
def build(
    file: Annotated[Path, typer.Argument(help="JavaScript, a voxel.exec tool call, a reply, build JSON or .cubes.")],
    grid: GridOption = None,
    palette: PaletteOption = None,
    seed: SeedOption = None,
    output: Annotated[Path | None, out_option(f"Save the build, as one of: {EXTENSIONS}.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a voxel program in the sandbox, or read a saved reply or build, and describe the result.

    Example: `cubemark build castle.js --grid 256 --seed 1 -o castle.json`
    """
    if output:
        check_output(output, file)
    built, result = build_file(file, grid, palette, seed)
    if output:
        result = result.model_copy(update={"warnings": result.warnings + save(built, output).warnings})
        note(f"Saved {output}")
    if as_json:
        print_json(result)
    else:
        _print_summary(result)


def _print_summary(result: VoxelResult) -> None:
    low, high = result.bounds.min, result.bounds.max
    size = " × ".join(str(last - first + 1) for first, last in zip(low, high, strict=True))
    print(f"Blocks  {result.block_count:,}")
    print(f"Size    {size}, from {low} to {high}")
    if result.seed is not None:
        print(f"Seed    {result.seed}")
    print()
    width = len(f"{result.block_count:,}")
    for name, count in result.counts.items():
        print(f"{count:>{width},}  {name}")
    for warning in result.warnings:
        warn(warning)
