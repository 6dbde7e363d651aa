"""`cubemark scene catalog`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cubemark.outputs import check_writable
from cubemark.terminal import JsonFlag, console, print_json, printable, table, warn
from cubemark_export import local as export
from cubemark_runtime.storage.drafts import whole_file
from cubemark_schema.errors import BadInput, NotFound
from cubemark_scoring import local as scoring

if TYPE_CHECKING:
    from cubemark_tracks.scene.catalog import Asset


def catalog(
    packs: Annotated[
        list[str] | None,
        typer.Argument(help="Built-in packs, pack files or a Code4Scene task.yaml.", show_default="all built-in packs"),
    ] = None,
    kind: Annotated[str | None, typer.Option(help="Only assets with this id, category or tag.")] = None,
    sheet: Annotated[Path | None, typer.Option(help="Draw the assets in this .png or .jpg file.")] = None,
    cell: Annotated[
        int, typer.Option("--size", "--cell", min=64, max=512, help="Each picture's width, in pixels.")
    ] = 160,
    as_json: JsonFlag = False,
) -> None:
    """List the assets that scenes are made of, or draw them on a contact sheet.

    Examples: `cubemark scene catalog farm --kind animal`, `cubemark scene catalog harbour --sheet harbour.png`
    """
    from cubemark_tracks.scene.catalog import PACK_NAMES, Catalog

    chosen = Catalog(map(scoring.read_pack, dict.fromkeys(packs or PACK_NAMES)))
    assets = chosen.matching(kind) if kind else list(chosen)
    if not assets:
        categories = ", ".join(sorted({asset.category for asset in chosen}))
        raise NotFound(f"No asset is of the kind '{kind}'. Use the singular; the categories are {categories}.")
    if sheet:
        _draw(assets, sheet, cell)
    if as_json:
        rows = [
            {**asset.labels(), "pack": asset.pack, "size_m": asset.size, "triangles": len(asset.mesh.faces)}
            for asset in assets
        ]
        print_json({"hash": chosen.hash, "comparable": chosen.comparable, "assets": rows})
    elif sheet:
        print(f"Saved {sheet}")
    else:
        _list(assets)
    if not chosen.comparable:
        warn(scoring.STAND_IN_WARNING)


def _list(assets: "list[Asset]") -> None:
    listing = table("Id", "Pack", "Category", ">W × D × H, m", "Tags", "Traits")
    for asset in assets:
        size = " × ".join(f"{round(length, 2):g}" for length in asset.size)
        cells = asset.id, asset.pack, asset.category, size, ", ".join(asset.tags), ", ".join(sorted(asset.traits))
        listing.add_row(*map(printable, cells))
    console().print(listing)


def _draw(assets: "list[Asset]", path: Path, cell: int) -> None:

    if path.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise BadInput(f"Cannot draw a contact sheet in {path}. End its name with .png or .jpg.")
    check_writable(path)
    with whole_file(path) as draft:
        export.contact_sheet(assets, cell).save(draft, optimize=True)
