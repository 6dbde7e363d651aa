"""Which files of a folder become assets, and what they are called."""

import re
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from cubemark_export.scenes.packing.models import read_model
from cubemark_schema.base import Shape, checked
from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.scene.packs import MAX_ASSETS, AssetData, PackData, Trait
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_schema.text.yaml_text import parse_yaml, plain_keys
from cubemark_tracks.scene.catalog.assets import plain_term
from cubemark_tracks.scene.catalog.kit import rotation
from cubemark_tracks.scene.catalog.meshes import Mesh

MAX_PACK_TRIANGLES = 2_000_000


class Override(Shape):
    """The settings that the overrides file gives for one model."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    name: str | None = None
    description: str = ""
    category: str | None = None
    tags: list[str] = Field([])
    traits: list[Trait] = Field([])
    scale: float | None = Field(None, gt=0)
    turn: float = 0
    """Degrees anticlockwise from above, to bring its front to -y."""


def pack_folder(folder: Path, name: str, scale: float, overrides_file: Path | None) -> PackData:
    paths = _models_in(folder)
    overrides = _read_overrides(overrides_file, paths) if overrides_file else {}
    sources: dict[str, Path] = {}
    assets, triangles = [], 0
    for path in paths:
        asset = _asset(path, folder, scale, overrides.get(path, Override()))
        if (earlier := sources.setdefault(asset.id, path)) != path:
            raise BadInput(f"{earlier} and {path} would both be '{asset.id}'. Rename or remove one.")
        if (triangles := triangles + len(asset.mesh.colours)) > MAX_PACK_TRIANGLES:
            raise TooLarge(f"{folder} holds over {MAX_PACK_TRIANGLES:,} triangles. Split it into several packs.")
        assets.append(asset)
    return checked(PackData, name=name, assets=assets)


def id_of(text: str) -> str:
    """Make an asset's id from a name, such as `oak_tree_02` from `OakTree 02`."""
    return plain_term(re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", text))


def _models_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Name the folder that holds your .glb or .gltf files.")
    found = (path for path in folder.rglob("*") if path.suffix.lower() in (".glb", ".gltf") and not path.is_dir())
    paths = sorted(path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts))
    if not paths:
        raise BadInput(f"{folder} holds no .glb or .gltf file. Export your models as glTF 2.0 first.")
    if len(paths) > MAX_ASSETS:
        raise TooLarge(f"{folder} holds {len(paths):,} models. Split it into packs of up to {MAX_ASSETS:,}.")
    return paths


def _read_overrides(file: Path, paths: list[Path]) -> dict[Path, Override]:
    document: Any = parse_yaml(read_text(file, 5 * MEGABYTE), str(file)) or {}
    if not isinstance(document, dict) or not all(isinstance(entry, dict | None) for entry in document.values()):
        raise BadInput(f"{file} must map files to their settings, as in `oak.glb: {{category: tree}}`.")
    known = {plain_term(name): path for path in paths for name in (path.name, path.stem, id_of(path.stem))}
    overrides = {}
    for key, entry in document.items():
        if not (path := known.get(plain_term(key))):
            raise BadInput(f"{file} names '{key}', which is not a model in the folder. Use its file's name.")
        try:
            overrides[path] = checked(Override, **plain_keys(entry or {}))
        except BadInput as error:
            raise BadInput(f"{file}, under '{key}': {error}") from None
    return overrides


def _asset(path: Path, folder: Path, scale: float, override: Override) -> AssetData:
    mesh = read_model(path, folder, override.scale or scale)
    if override.turn:
        turned = mesh.vertices @ rotation(0, 1, override.turn).T
        mesh = Mesh.of(turned, mesh.faces, mesh.colours, mesh.tintable, mesh.parts)
    asset_id = id_of(override.id or path.stem)
    words = [word for word in asset_id.split("_") if len(word) > 1 and not word.isdigit()] or [asset_id]
    subfolder = id_of(path.parent.name) if path.parent != folder else None
    try:
        return checked(
            AssetData,
            id=asset_id,
            name=override.name or asset_id.replace("_", " ").capitalize(),
            description=override.description,
            category=override.category or subfolder or words[-1],
            tags=override.tags or list(dict.fromkeys(["_".join(words), words[-1]])),
            traits=override.traits,
            mesh=mesh.to_data(),
        )
    except BadInput as error:
        raise BadInput(f"{path}: {error} Rename it, or change its overrides.") from None
