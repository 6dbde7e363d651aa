"""A glTF or GLB file with all that it refers to, read from one folder and nowhere else."""

import base64
import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.scene.packs import MAX_ASSET_TRIANGLES
from cubemark_schema.text.reading import MEGABYTE, decode_text, read_bytes

MAX_MODEL_BYTES = 200 * MEGABYTE
"""The limit for a file together with its buffers and textures."""
MAX_NODES = 10_000
MAX_VALUES = 100 * MAX_ASSET_TRIANGLES
"""The limit on the rows of all of a file's accessors together."""

_ALLOWED_EXTENSIONS = ("KHR_materials_", "KHR_lights_", "KHR_texture_transform")


@dataclass(frozen=True)
class Document:
    header: dict[str, Any]
    buffers: list[bytes]
    images: list[bytes]


def read_document(path: Path, root: Path) -> Document:
    data, embedded = _read_within(path, root, MAX_MODEL_BYTES), b""
    room = MAX_MODEL_BYTES - len(data)
    if data.startswith(b"glTF"):
        (length,) = struct.unpack_from("<I", data, 12)
        data, embedded = data[20 : 20 + length], data[28 + length :]
    header = json.loads(decode_text(data, "It"))
    _check(header)

    def fetch(uri: str) -> bytes:
        nonlocal room
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if urlsplit(uri).scheme or uri.startswith("//"):
            raise BadInput(f"It refers to {uri[:100]}, and nothing is fetched. Put that file beside it.")
        content = _read_within(path.parent / unquote(uri).replace("\\", "/"), root, MAX_MODEL_BYTES)
        if (room := room - len(content)) < 0:
            raise TooLarge(f"With its textures it is over {MAX_MODEL_BYTES // MEGABYTE} MB. Make them smaller.")
        return content

    def view(number: int) -> bytes:
        part = header["bufferViews"][number]
        start = part.get("byteOffset", 0)
        return buffers[int(part["buffer"])][start : start + part["byteLength"]]

    buffers = [fetch(each["uri"]) if "uri" in each else embedded for each in header.get("buffers", [])]
    images = [fetch(each["uri"]) if "uri" in each else view(each["bufferView"]) for each in header.get("images", [])]
    return Document(header, buffers, images)


def _read_within(path: Path, root: Path, max_bytes: int) -> bytes:
    if not path.resolve().is_relative_to(root.resolve()):
        raise BadInput(f"{path} is outside {root}. Copy it in, or pack a folder that holds both.")
    if not path.is_file():
        raise BadInput(f"{path} is missing. Put it there, or export the model as one .glb file.")
    return read_bytes(path, max_bytes)


def _check(header: dict[str, Any]) -> None:
    """Refuse what trimesh would get wrong in silence, or spend long on."""
    if not str(header["asset"]["version"]).startswith("2."):
        raise BadInput("It is not glTF 2. Export it again as glTF 2.0.")
    if needed := [name for name in header.get("extensionsRequired", []) if not name.startswith(_ALLOWED_EXTENSIONS)]:
        raise BadInput(f"It needs {', '.join(needed)}. Export it again without compression.")
    accessors = header.get("accessors", [])
    if len(header.get("nodes", [])) > MAX_NODES or sum(abs(each["count"]) for each in accessors) > MAX_VALUES:
        raise TooLarge(f"It has over {MAX_NODES:,} nodes or {MAX_VALUES:,} values. Simplify it.")
    children = [child for node in header.get("nodes", []) for child in node.get("children", [])]
    roots = {root for scene in header.get("scenes", []) for root in scene.get("nodes", [])}
    if len({*children, *roots}) < len(children) + len(roots):
        raise BadInput("Its nodes do not form a tree. Export it again.")
    for primitive in (each for mesh in header.get("meshes", []) for each in mesh["primitives"]):
        if primitive.get("mode") == 6 or any("sparse" in accessors[n] for n in primitive["attributes"].values()):
            raise BadInput("It uses triangle fans or sparse accessors. Export it again as plain triangles.")
