"""Static files: addressed by content so that browsers keep them, and compressed once."""

import gzip
import hashlib
import mimetypes
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

from flask import Response, abort, request, url_for
from werkzeug.security import safe_join

STATIC = Path(__file__).parent / "static"
SWAGGER_PREFIX = "swagger/"
CHUNK_PREFIX = "dist/chunk-"
"""Code that pages share. The bundler puts a hash of its content in its name."""
FOREVER = "public, max-age=31536000, immutable"


@dataclass(frozen=True)
class _Asset:
    content: bytes
    compressed: bytes
    digest: str


def asset_url(name: str) -> str:
    """The address of a file under static/, which changes when the file does."""
    asset = _find(name)
    return url_for("static", filename=name, v=asset.digest if asset else None)


def send_asset(filename: str) -> Response:
    asset = _find(filename) or abort(404)
    response = Response(asset.content, mimetype=mimetypes.guess_type(filename)[0] or "application/octet-stream")
    if request.accept_encodings["gzip"]:
        response.data, response.content_encoding = asset.compressed, "gzip"
    response.vary.add("Accept-Encoding")
    is_versioned = request.args.get("v") == asset.digest or filename.startswith(CHUNK_PREFIX)
    response.headers["Cache-Control"] = FOREVER if is_versioned else "no-cache"
    response.set_etag(asset.digest, weak=True)
    response.make_conditional(request)
    return response


def _find(name: str) -> _Asset | None:
    root = files("flask_openapi_swagger") / "templates/swagger" if name.startswith(SWAGGER_PREFIX) else STATIC
    path = safe_join(str(root), name.removeprefix(SWAGGER_PREFIX))
    try:
        return _load(Path(path), Path(path).stat().st_mtime_ns) if path else None
    except (OSError, ValueError):
        return None


@lru_cache(maxsize=128)
def _load(path: Path, _modified: int) -> _Asset:
    content = path.read_bytes()
    return _Asset(content, gzip.compress(content, compresslevel=6, mtime=0), hashlib.sha256(content).hexdigest()[:12])
