"""A glTF model as an asset's mesh: placed by its nodes, stood up along z, and with one colour for each face."""

import copy
import io
import json
import math
import struct
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import Image

from cubemark_export.render.meshes import to_linear
from cubemark_export.scenes.packing.documents import Document, read_document
from cubemark_export.scenes.packing.skins import posed
from cubemark_export.scenes.packing.solids import convex_part_numbers
from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.scene.packs import MAX_ASSET_TRIANGLES, MAX_METRES
from cubemark_tracks.scene.catalog.meshes import Floats, Mesh

MAX_TEXTURE_SIDE = 8192

_Z_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
"""glTF's up is +y and its front +z."""
_SAMPLES = np.array([[2, 2, 2], [4, 1, 1], [1, 4, 1], [1, 1, 4]]) / 6
"""Where on a face its texture is read, as weights of the corners."""
_CLAMP, _MIRROR = 33071, 33648
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, AssertionError, RecursionError, OSError, struct.error)


def read_model(path: Path, root: Path, scale: float) -> Mesh:
    """Read a model, and no file outside `root`. The faces of its commonest colour are the ones that take a tint."""
    try:
        corners, colours = _triangles(posed(read_document(path, root)))
    except BadInput as error:
        raise type(error)(f"{path}: {error}") from None
    except (*_MALFORMED, Image.DecompressionBombError) as error:
        raise BadInput(f"{path} is damaged, or is not glTF ({str(error)[:100]}). Export it again.") from error
    corners = corners @ _Z_UP.T * scale
    if not (longest := np.ptp(corners.reshape(-1, 3), axis=0).max()) <= MAX_METRES or longest < 0.001:
        raise BadInput(f"{path} is {longest:g} m long, not 0.001 to {MAX_METRES:,} m. Give a --scale that suits it.")
    vertices, numbers = np.unique((corners - corners[0, 0]).reshape(-1, 3).round(5), axis=0, return_inverse=True)
    faces = numbers.reshape(-1, 3)
    parts = convex_part_numbers(vertices, faces)
    commonest = Mesh.of(vertices, faces, colours, np.ones(len(faces)), parts).colour
    return Mesh.of(vertices, faces, colours, (colours == commonest).all(axis=1), parts)


def _triangles(document: Document) -> tuple[Floats, NDArray[np.uint8]]:
    """Every face's corners, shape (F, 3, 3), and its sRGB colour."""
    scene = _load(document)
    placed = [(matrix, scene.geometry[name]) for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry)]
    placed = [(matrix, mesh) for matrix, mesh in placed if isinstance(mesh, trimesh.Trimesh)]
    if not (count := sum(len(mesh.faces) for _, mesh in placed)):
        raise BadInput("It holds no triangles. Remove it from the folder.")
    if count > MAX_ASSET_TRIANGLES:
        raise TooLarge(f"It has {count:,} triangles. Simplify it to {MAX_ASSET_TRIANGLES:,} or fewer.")
    painter = _Painter(document)
    corners = []
    for matrix, mesh in placed:
        mirrored = np.linalg.det(matrix) < 0
        corners.append(
            mesh.vertices[mesh.faces[:, ::-1] if mirrored else mesh.faces] @ matrix[:3, :3].T + matrix[:3, 3]
        )
    linear = np.concatenate([painter.face_colours(mesh) for _, mesh in placed]).clip(0, 1)
    srgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.concatenate(corners), np.rint(255 * srgb).astype(np.uint8)


def _load(document: Document) -> trimesh.Scene:
    """The geometry alone. trimesh rounds colours to 8 linear bits, so it is given blank materials, named by number."""
    header = copy.deepcopy(document.header)
    plain = len(header.get("materials", []))
    header["materials"] = [{"name": str(number)} for number in range(plain + 1)]
    header["images"] = header["textures"] = []
    for primitive in (each for mesh in header.get("meshes", []) for each in mesh["primitives"]):
        texture = _surface(document, primitive.setdefault("material", plain)).get("baseColorTexture", {})
        if (channel := f"TEXCOORD_{texture.get('texCoord', 0)}") in primitive["attributes"]:
            primitive["attributes"]["TEXCOORD_0"] = primitive["attributes"][channel]
    for number, buffer in enumerate(header.get("buffers", [])):
        buffer["uri"] = str(number)
    files: Any = {str(number): data for number, data in enumerate(document.buffers)}
    return trimesh.load_scene(io.BytesIO(json.dumps(header).encode()), "gltf", resolver=files, process=False)


def _surface(document: Document, material: int) -> dict[str, Any]:
    """A material's colour and texture, under glTF's core keys, also if it is a specular-glossiness one."""
    found: dict[str, Any] = [*document.header.get("materials", []), {}][material]
    if (glossy := found.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness")) is None:
        return dict(found.get("pbrMetallicRoughness", {}))
    colour, specular = glossy.get("diffuseFactor", [1, 1, 1]), glossy.get("specularFactor", [0, 0, 0])
    if max(colour[:3]) < 0.04 and max(specular) > 0.5 and "specularGlossinessTexture" not in glossy:
        return {"baseColorFactor": specular}  # A metal has no diffuse colour, only that of its reflections.
    texture = {"baseColorTexture": glossy["diffuseTexture"]} if "diffuseTexture" in glossy else {}
    return {"baseColorFactor": colour, **texture}


class _Painter:
    """Colours as glTF defines them: the material's factor, times its texture, times the vertices' own."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._image = cache(self._decode)

    def face_colours(self, mesh: Any) -> Floats:
        """Return each face's colour, in linear light."""
        surface = _surface(self._document, int(mesh.visual.material.name))
        colours: Floats = np.ones((len(mesh.faces), 3)) * surface.get("baseColorFactor", [1, 1, 1])[:3]
        if (own := mesh.visual.vertex_attributes.get("color")) is not None:
            colours *= own[mesh.faces, :3].mean(axis=1) / (np.iinfo(own.dtype).max if own.dtype.kind == "u" else 1)
        if "baseColorTexture" in surface and mesh.visual.uv is not None:
            uv = mesh.visual.uv * [1, -1] + [0, 1]  # trimesh counts v from the bottom
            colours *= self._sample(surface["baseColorTexture"], _SAMPLES @ uv[mesh.faces]).mean(axis=1)
        return colours

    def _sample(self, reference: dict[str, Any], uv: Floats) -> Floats:
        header = self._document.header
        texture = header["textures"][reference["index"]]
        sampler = header["samplers"][texture["sampler"]] if "sampler" in texture else {}
        change = reference.get("extensions", {}).get("KHR_texture_transform", {})
        cos, sin = math.cos(change.get("rotation", 0)), math.sin(change.get("rotation", 0))
        uv = (uv * change.get("scale", 1)) @ np.array([[cos, -sin], [sin, cos]]) + change.get("offset", 0)
        pixels = self._image(texture["source"])
        column = _texel(uv[..., 0], pixels.shape[1], sampler.get("wrapS"))
        row = _texel(uv[..., 1], pixels.shape[0], sampler.get("wrapT"))
        return to_linear(pixels[row, column])

    def _decode(self, number: int) -> NDArray[np.uint8]:
        image = Image.open(io.BytesIO(self._document.images[number]), formats=["PNG", "JPEG", "WEBP"])
        if max(image.size) > MAX_TEXTURE_SIDE:
            raise TooLarge(f"A texture is {max(image.size):,} pixels long. Shrink it to {MAX_TEXTURE_SIDE:,}.")
        image.thumbnail((1024, 1024), Image.Resampling.NEAREST)
        return np.asarray(image.convert("RGB"))


def _texel(position: Floats, size: int, wrap: int | None) -> NDArray[np.intp]:
    if wrap == _MIRROR:
        position = 1 - np.abs(position % 2 - 1)
    elif wrap != _CLAMP:
        position = position % 1
    return (position * size).clip(0, size - 1).astype(np.intp)
