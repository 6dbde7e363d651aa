"""How much the browser downloads to show the largest test build."""

import subprocess
import tempfile
from pathlib import Path

from werkzeug.test import Client

from benchmarks.measure import CUBEMARK, VECTORS, Result
from cubemark.platform import Platform
from cubemark_runtime.storage.builds import build_key, make_alias
from cubemark_tracks.voxel.codec import build_id, decode


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as home, Platform({"CUBEMARK_HOME": home}) as platform:
        program, output = VECTORS / "voxel" / "harbour_city.js", Path(home, "harbour_city.cubes")
        command = [CUBEMARK, "build", str(program), "--grid", "256", "--seed", "4242", "-o", str(output)]
        subprocess.run(command, check=True, capture_output=True)
        stored = output.read_bytes()
        stored_id = build_id(decode(stored))
        platform.runtime.blobs.put(build_key(stored_id), stored)
        body = Client(platform).get(f"/api/v1/builds/{make_alias(platform.runtime.sealer, stored_id)}.cubes").data
    return [Result("harbour_city on the wire", len(body) / 1000, 200, "kB", f"{decode(body).block_count:,} blocks")]
