"""Starting a scene, and editing it with a program: what the sandbox is sent, and what a model is told."""

from collections.abc import Callable
from typing import get_args

from pydantic import ValidationError

from cubemark_schema.base import explain
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.scene.scenes import (
    MAX_ACTORS,
    AssetOutline,
    EditRequest,
    GroundName,
    LightName,
    PackReference,
    Scene,
)
from cubemark_schema.text.reading import decode_text
from cubemark_tracks.scene.catalog import PACK_NAMES, Catalog, Pack, builtin_catalog
from cubemark_tracks.scene.looks import TINTS

API_TEXT = f"""\
Programs are plain JavaScript, with no imports. Each one starts from the scene as it stands. Variables are not kept \
between programs, but actors' ids are. A program that fails changes nothing.

Lengths are metres and angles degrees. x is east, y is north and z is up. The ground is at z = 0, and the plate runs \
from -PLATE_SIZE/2 to PLATE_SIZE/2 in x and y. An actor's position is the centre of its base. Unturned, its width \
lies along x and its front faces south (-y); rotation is anticlockwise from above, so 90 faces east and 180 north.

spawn(asset, [x, y, z], {{rotation, scale, tint, id}})  places an asset and returns the actor's id; z and the options \
may be left out
move(id, [x, y, z])      sets its position; without z, it keeps its height
rotate(id, degrees)      sets its rotation about z; [x, y, z] also tilts it, about x and then y
face(id, target)         turns its front towards [x, y], or towards another actor's id
scale(id, factor)        sets its scale: one number, or [x, y, z]
tint(id, colour)         repaints its main colour: "#rrggbb", null, or {", ".join(TINTS)}
remove(id)               takes it away
bounds(id)               the box around it: {{min, max, centre, size}}, each [x, y, z]
actors(asset)            [{{id, asset, position, rotation, scale, tint}}] of that asset, or of all without one
assetSize(asset)         [width, depth, height] at scale 1
setGround(name)          {", ".join(get_args(GroundName))}
setLight(name)           {", ".join(get_args(LightName))}
rng()                    a seeded number from 0 up to 1, as is Math.random()
console.log(...)         is shown to you afterwards

Nothing falls or is pushed aside: to put one thing on another, give it z = bounds(other).max[2], or the height of the \
surface that should hold it. Assets are at their true size: keep scales from 0.4 to 3, except that ground cover such \
as roads and water may be stretched as far as needed in x and y. A scene holds at most {MAX_ACTORS:,} actors."""


def empty_scene(catalog: Catalog, size_m: float) -> Scene:
    packs = sorted(catalog.packs, key=lambda pack: pack.name)
    return Scene(size_m=size_m, packs=[PackReference(name=pack.name, hash=pack.hash) for pack in packs])


def edit_request(code: str, scene: Scene, catalog: Catalog, seed: int | None = None) -> EditRequest:
    assets = {
        asset.id: AssetOutline(size=asset.size, triangles=len(asset.mesh.faces), terms=sorted(asset.terms))
        for asset in catalog
    }
    return EditRequest(code=code, scene=scene, assets=assets, seed=seed)


def parse_scene(data: bytes, source: str) -> Scene:
    try:
        return Scene.model_validate_json(decode_text(data, source))
    except ValidationError as error:
        raise BadInput(f"{source} is not a saved scene: {explain(error, 3)}.") from None


def catalog_of(scene: Scene, find_pack: Callable[[str], Pack | None]) -> Catalog:
    """The very packs that a scene was built from. Those that are not built in are looked up by their hash."""

    def pack_of(wanted: PackReference) -> Pack:
        pack = builtin_catalog([wanted.name]).packs[0] if wanted.name in PACK_NAMES else None
        if pack is None or pack.hash != wanted.hash:
            pack = find_pack(wanted.hash)
        if pack is None or pack.hash != wanted.hash:
            raise NotFound(
                f"The scene was built from a version of the pack '{wanted.name}' that is not here. "
                "Give the case or the pack that it was built with, or run its program again."
            )
        return pack

    return Catalog(map(pack_of, scene.packs))
