"""Runs the kernel: a request and its arrays go in on stdin, and a picture for each camera comes back on stdout."""

import json
import math
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import numpy as np
from deno import find_deno_bin
from numpy.typing import NDArray
from PIL import Image

from cubemark_export.render.scene import Camera
from cubemark_schema.errors import BadInput, CubemarkError, TooLarge
from cubemark_tracks import voxel

MAX_SIDE = 4096
MAX_SECONDS = 300

_DRAWING = Path(voxel.__file__).with_name("drawing")
"""The patterns and the light that the kernel shares with the browser's viewer."""
_MAIN = Path(__file__).with_name("kernel") / "main.ts"
_FLAGS = ("--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock", "--no-code-cache")
_REFUSED = 3


def draw(
    subject: Mapping[str, object],
    arrays: Sequence[NDArray[Any]],
    cameras: Sequence[Camera],
    width: int,
    height: int,
    processes: int = 1,
) -> list[Image.Image]:
    """An RGBA picture from each camera. `subject` and `arrays` are what kernel/main.ts reads.

    The cameras are shared out among up to so many `processes`, each of which needs the memory of the whole subject.
    """
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise BadInput(f"A picture must be from 1 to {MAX_SIDE} pixels a side, not {width} by {height}.")
    request = {"subject": subject, "arrays": [array.nbytes for array in arrays], "width": width, "height": height}

    def draw_some(some: Sequence[Camera]) -> list[Image.Image]:
        whole = request | {"cameras": [asdict(camera) for camera in some]}
        header = json.dumps(whole, default=lambda value: value.tolist()).encode()
        pixels = _run(
            [len(header).to_bytes(4, "little"), header, *(np.ascontiguousarray(each).data for each in arrays)]
        )
        return [Image.fromarray(each) for each in np.frombuffer(pixels, np.uint8).reshape(len(some), height, width, 4)]

    share = max(1, math.ceil(len(cameras) / processes))
    with ThreadPoolExecutor(processes) as pool:
        others = [pool.submit(draw_some, cameras[at : at + share]) for at in range(share, len(cameras), share)]
        return draw_some(cameras[:share]) + [picture for other in others for picture in other.result()]


def _run(request: Iterable[bytes | memoryview]) -> bytes:
    """Through files, since a pipe would stall the kernel whenever another Python thread is busy."""
    with TemporaryDirectory(prefix="cubemark-render-") as cache, TemporaryFile() as stdin, TemporaryFile() as stdout:
        Path(cache, "imports.json").write_text(json.dumps({"imports": {"@drawing/": f"{_DRAWING.as_uri()}/"}}))
        stdin.writelines(request)
        stdin.seek(0)
        try:
            result = subprocess.run(
                [find_deno_bin(), "run", *_FLAGS, "--import-map=imports.json", _MAIN],
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                env={"DENO_DIR": cache, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
                cwd=cache,
                timeout=MAX_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise TooLarge(f"Rendering took over {MAX_SECONDS} s. Ask for a smaller picture.") from error
        except OSError as error:
            raise CubemarkError(f"The renderer cannot start Deno: {error}.") from error
        complaint = result.stderr.decode(errors="replace").strip()
        if result.returncode == _REFUSED:
            raise TooLarge(complaint)
        if result.returncode != 0:
            raise CubemarkError(f"The renderer stopped with status {result.returncode}. {complaint[:500]}".strip())
        stdout.seek(0)
        return stdout.read()
