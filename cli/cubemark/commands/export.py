"""`cubemark export`."""

from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.build import GridOption, PaletteOption, SeedOption
from cubemark.commands.options import out_option
from cubemark.terminal import JsonFlag, command_app, print_json, warn
from cubemark.voxel.building import build_file
from cubemark.voxel.saving import check_output, save
from cubemark_export.local import EXTENSIONS
from cubemark_schema.base import checked
from cubemark_schema.voxel.exports import ExportOptions

app = command_app()


@app.command()
def export(
    build: Annotated[
        Path, typer.Argument(help="A stored build's id, or a file: build JSON, .cubes, a program or a reply.")
    ],
    output: Annotated[Path, out_option(f"The file to write, as one of: {EXTENSIONS}.")],
    version: Annotated[
        int | None,
        typer.Option(min=2, max=3, help="For .schem: the Sponge version. Older WorldEdit needs 2.", show_default="3"),
    ] = None,
    mm: Annotated[
        float | None, typer.Option(help="For .stl: the longest side in millimetres.", show_default="1 for each block")
    ] = None,
    size: Annotated[
        int | None, typer.Option(help="For .png and .gif: the width in pixels.", show_default="1200 and 480")
    ] = None,
    grid: GridOption = None,
    palette: PaletteOption = None,
    seed: SeedOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a build as a file for Minecraft, Blender, a 3D printer, MagicaVoxel or a paper.

    Examples: `cubemark export castle.json -o castle.schem`, `cubemark export castle.json -o castle.stl --mm 120`
    """
    options = checked(ExportOptions, version=version, mm=mm, size=size)
    check_output(output, build, options)
    built, result = build_file(build, grid, palette, seed)
    saved = save(built, output, options)
    warnings = result.warnings + saved.warnings
    if as_json:
        print_json(saved.model_dump(mode="json") | {"warnings": warnings})
        return
    print(f"Saved {output}: {saved.byte_count:,} bytes")
    for warning in warnings:
        warn(warning)
