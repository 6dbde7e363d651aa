"""`cubemark scene score`, offline, on scenes of 2,000 and 20,000 actors."""

import hashlib
import json
import math
import random
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.measure import CUBEMARK, VECTORS, Result, measure, numpy_import_seconds
from cubemark_tracks.scene.code4scene.actors import Actors
from cubemark_tracks.scene.code4scene.collisions import collisions
from cubemark_tracks.scene.code4scene.floating import FloatingActors
from cubemark_tracks.scene.code4scene.roles import roles_of

DEMO = VECTORS / "scene" / "bundles" / "demo-farmyard"
SNAPSHOT = "scenes/candidate.scene.json"
SMALL, LARGE = 2_000, 20_000
MOST_GROWTH = 15
MOST_NUMPY_IMPORTS = 13
"""About 2 s, where importing NumPy takes 0.16 s."""


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        bundles = [_bundle(Path(folder, str(count)), count) for count in (SMALL, LARGE)]
        small, large = (measure([CUBEMARK, "scene", "score", str(each), "--judge", "recorded"]) for each in bundles)
    detail = f"{large.seconds:.2f} s, {large.mebibytes:.0f} MiB"
    ratio = large.seconds / numpy_import_seconds()
    results = [
        Result(f"score {LARGE:,} actors", ratio, MOST_NUMPY_IMPORTS, "× importing NumPy", detail),
        Result(f"score {LARGE:,} actors", large.seconds / small.seconds, MOST_GROWTH, f"× {SMALL:,}"),
    ]
    for layout, spacing_cm in (("spread out", 200), ("in one heap", 0)):
        few, many = (_geometry_seconds(_actors(count, spacing_cm)) for count in (SMALL, LARGE))
        results.append(Result(f"geometry, {layout}", many / few, MOST_GROWTH, f"× {SMALL:,}", f"{many:.2f} s"))
    return results


def _actors(count: int, spacing_cm: float) -> list[dict[str, Any]]:
    """Crates with every field that the engine exports. Some are stacked, some float and some collide."""
    crate = next(each for each in json.loads((DEMO / SNAPSHOT).read_text())["actors"] if each["label"] == "Crate_01")
    draw, side = random.Random(0), spacing_cm * math.sqrt(count)
    actors = []
    for number in range(count):
        centre = [draw.uniform(0, side), draw.uniform(0, side), draw.choice([50, 50, 150, 250])]
        bounds = {"origin_cm": centre, "extent_cm": [50, 50, 50]}
        transform = crate["transform"] | {"location_cm": centre}
        actors.append(crate | {"label": f"Crate_{number}", "bounds": bounds, "transform": transform})
    return actors


def _bundle(folder: Path, count: int) -> Path:
    shutil.copytree(DEMO, folder)
    data = json.dumps({"actors": _actors(count, 200)}, indent=1).encode()
    (folder / SNAPSHOT).write_bytes(data)
    manifest = json.loads((folder / "bundle.json").read_text())
    manifest["files"][SNAPSHOT] = hashlib.sha256(data).hexdigest()
    (folder / "bundle.json").write_text(json.dumps(manifest))
    return folder


def _geometry_seconds(records: list[dict[str, Any]]) -> float:
    seconds = []
    for _ in range(3):
        started = time.process_time()
        actors = Actors(records)
        FloatingActors(actors)
        collisions(actors, roles_of(actors))
        seconds.append(time.process_time() - started)
    return min(seconds)
