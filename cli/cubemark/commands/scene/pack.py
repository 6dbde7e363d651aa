"""`cubemark scene pack`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import out_option
from cubemark.outputs import check_writable, write
from cubemark.terminal import JsonFlag, print_json, printable, warn
from cubemark_export import local as export
from cubemark_schema.errors import BadInput, TooLarge

_USUAL_METRES = 200


def pack(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds .glb or .gltf files, one for each asset.")],
    output: Annotated[Path | None, out_option("The pack file to write.", show_default="NAME.pack.json")] = None,
    name: Annotated[str | None, typer.Option(help="The pack's name.", show_default="the folder's")] = None,
    scale: Annotated[float, typer.Option(help="Metres in one of the files' units: 0.01 for centimetres.")] = 1,
    overrides: Annotated[
        Path | None, typer.Option(help="YAML: each file's id, name, description, category, tags, traits, scale, turn.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Turn a folder of glTF or GLB files into a pack of assets for scenes.

    Examples: `cubemark scene pack castle`, `cubemark scene pack castle --scale 0.01 --overrides castle.yaml`
    """
    from cubemark_tracks.scene.catalog.packs import MAX_PACK_BYTES, Pack

    if not 0 < scale < math.inf:
        raise BadInput(f"--scale must be above 0, not {scale:g}.")
    name = export.id_of(name or folder.resolve().name)
    if not name or not name.isascii():
        raise BadInput("A pack's name needs letters from a to z, or digits, and no others. Give one with --name.")
    output = output or Path(f"{name}.pack.json")
    if output.suffix.lower() != ".json":
        raise BadInput(f"Cannot write a pack to {output}. End its name with .json.")
    check_writable(output, overrides)
    data = export.pack_folder(folder, name, scale, overrides)
    if len(text := data.model_dump_json() + "\n") > MAX_PACK_BYTES:
        raise TooLarge(f"The pack would be over {MAX_PACK_BYTES:,} bytes. Split {folder} into several.")
    write(output, text)
    made = Pack.from_data(data)
    warnings = [
        f"{asset.id} is {max(asset.size):g} m long. If its file is in centimetres, give --scale 0.01."
        for asset in made.assets
        if max(asset.size) > _USUAL_METRES
    ]
    if as_json:
        ids = [asset.id for asset in made.assets]
        print_json({"path": str(output), "name": name, "hash": made.hash, "assets": ids, "warnings": warnings})
        return
    count = f"{len(made.assets):,} asset{'s' * (len(made.assets) != 1)}"
    print(printable(f"Saved {output}: {count}. See them with `cubemark scene catalog {output} --sheet {name}.png`."))
    for warning in warnings:
        warn(warning)
