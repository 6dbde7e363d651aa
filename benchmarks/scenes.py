"""A scene of 1,000 actors: from its program to a measured bundle with four views, and one screenshot of it.

Also an episode of 100 actors, as a trainer runs it.
"""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import CUBEMARK, Result, measure, numpy_import_seconds

_PLOTS = """
const kinds = ["cottage", "house", "oak_tree", "pine_tree", "cow", "cart", "man", "fence", "bush", "tractor", "well"];
for (let plot = 0; plot < 200; plot++) {
  const [x, y] = place(plot), pick = () => kinds[Math.floor(rng() * kinds.length)];
  spawn(pick(), [x, y], { rotation: 360 * rng() });
  spawn(pick(), [x + reach * rng(), y + reach * rng()], { rotation: 360 * rng() });
  const table = spawn("dining_table", [x - 5, y - 5]);
  spawn("chair", [x - 5, y - 4.55]);
  spawn("vase", [x - 5, y - 5, bounds(table).max[2]], { tint: "blue" });
}
"""
PROGRAMS = {
    "a town": "const place = (n) => [n % 15 * 13 - 91, Math.floor(n / 15) * 13 - 88], reach = 7;" + _PLOTS,
    "a heap": "const place = () => [12 * rng(), 12 * rng()], reach = 2;" + _PLOTS,
}
LIMITS = {"a town": 20, "a heap": 100}
_SQUARE = """
const kinds = ["cottage", "market_stall", "cherry_tree", "fountain", "bench", "street_lamp", "townhouse"];
for (let plot = 0; plot < 20; plot++) {
  const x = plot % 5 * 12 - 22, y = Math.floor(plot / 5) * 14 - 20;
  spawn(kinds[plot % kinds.length], [x, y], { rotation: 360 * rng() });
  const table = spawn("picnic_table", [x - 5, y - 5]);
  spawn("crate", [x - 5, y - 5, bounds(table).max[2]]);
  for (const asset of ["man", "barrel"]) spawn(asset, [x - 7 + 4 * rng(), y - 7 + 4 * rng()]);
}
"""


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [
            *(result for scene in PROGRAMS for result in _bundle(scene, folder)),
            _screenshot(folder / "a town"),
            *_episode(),
        ]


def _bundle(scene: str, folder: Path) -> Iterator[Result]:
    (program := folder / "scene.js").write_text(PROGRAMS[scene])
    made = measure(
        [CUBEMARK, "scene", "build", str(program), "--size", "200", "--seed", "1", "-o", str(folder / scene)]
    )
    yield _against_numpy(f"{scene} of 1,000 actors, built, measured and in four views", made.seconds, LIMITS[scene])
    yield Result(f"{scene} of 1,000 actors, memory", made.mebibytes, 1024, "MiB")


def _screenshot(bundle: Path) -> Result:
    """In a process that is already up, as the export service is."""
    from cubemark_export.scenes.pictures import render_views
    from cubemark_generation.tracks.scene.tools import SCREENSHOT_SIZE
    from cubemark_schema.scene.scenes import Viewpoint
    from cubemark_tracks.scene.building import parse_scene
    from cubemark_tracks.scene.catalog import builtin_catalog
    from cubemark_tracks.scene.evidence import SCENE_PATH

    scene, times = parse_scene((bundle / SCENE_PATH).read_bytes(), SCENE_PATH), []
    width, height = SCREENSHOT_SIZE["width"], SCREENSHOT_SIZE["height"]
    for _ in range(5):
        start = time.perf_counter()
        render_views(scene, builtin_catalog(), [Viewpoint(eye=(60, -110, 50), target=(0, 0, 0))], width, height)
        times.append(time.perf_counter() - start)
    return _against_numpy(f"an agent's {width} × {height} screenshot of the town", statistics.median(times), 10)


def _episode() -> Iterator[Result]:
    """The reward includes running the program, since that is how a whole reply is scored."""
    from cubemark.episodes import open_episode
    from cubemark_generation.tracks.scene.suites import load_suite

    found, calls, rewards = load_suite("scene-quick"), [], []
    for _ in range(7):
        start = time.perf_counter()
        with open_episode(found.suite.conditions, found.tasks[0]) as episode:
            said = episode.call("run_code", code=_SQUARE).text
            calls.append(time.perf_counter() - start)
            episode.finish()
        rewards.append(time.perf_counter() - start)
        assert "Actors in the scene: 100." in said, said
    yield _against_numpy("an episode's run_code of 100 actors", min(calls), 2)
    yield _against_numpy("that scene's layout reward, from its program", min(rewards), 5)


def _against_numpy(name: str, seconds: float, limit: float) -> Result:
    yardstick = numpy_import_seconds()
    return Result(name, seconds / yardstick, limit, "× importing NumPy", f"{seconds:.2f} s against {yardstick:.2f} s")
