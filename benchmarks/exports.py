"""From a program to each file, as a whole process; a sparse build over the largest grid; and a refusal."""

import json
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import CUBEMARK, VECTORS, Result, measure, numpy_import_seconds

TIMES_NUMPY = {"schem": 8, "glb": 12, "stl": 25}
MINEBENCH_TRIANGLES = 195_008

SPARSE = """
for (const y of [0, 511]) for (const z of [0, 511]) line(0, y, z, 511, 511 - y, 511 - z, "gold_block");
for (let i = 0; i < 20000; i++) block(512 * rng(), 512 * rng(), 512 * rng(), "stone");
"""
CHECKERBOARD = """
for (let x = 0; x < GRID_SIZE; x++) for (let y = 0; y < GRID_SIZE; y++)
  for (let z = (x + y) % 2; z < GRID_SIZE; z += 2) block(x, y, z, "stone");
"""


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [*_harbour_city(folder), *_sparse(folder), *_checkerboard(folder)]


def _harbour_city(folder: Path) -> Iterator[Result]:
    for extension, limit in TIMES_NUMPY.items():
        made = measure(_build(VECTORS / "voxel" / "harbour_city.js", 256, folder / f"city.{extension}"), repeats=7)
        yield _against_numpy(f"harbour_city.js to .{extension}, time", made.seconds, limit)
        yield Result(f"harbour_city.js to .{extension}, memory", made.mebibytes, 600, "MiB")
    yield Result("harbour_city.glb", _triangles(folder / "city.glb"), MINEBENCH_TRIANGLES, "triangles")


def _sparse(folder: Path) -> Iterator[Result]:
    (program := folder / "sparse.js").write_text(SPARSE)
    for extension in ("schem", "glb", "stl", "vox", "json", "png", "gif"):
        made = measure(_build(program, 512, folder / f"sparse.{extension}"), repeats=1)
        yield Result(f"sparse 512 grid to .{extension}, memory", made.mebibytes, 1536, "MiB", f"{made.seconds:.1f} s")


def _checkerboard(folder: Path) -> Iterator[Result]:
    (program := folder / "board.js").write_text(CHECKERBOARD)
    # The smaller passes the first count of faces, so it is the slower to refuse.
    for grid in (128, 256):
        measure(_build(program, grid, folder / "board.cubes"), repeats=1)
        for extension in ("glb", "stl"):
            command = [CUBEMARK, "export", str(folder / "board.cubes"), "-o", str(folder / f"board.{extension}")]
            seconds = measure(command, exit_code=2).seconds
            yield _against_numpy(f"refusing a checkerboard of {grid} as .{extension}", seconds, 25)


def _build(program: Path, grid: int, output: Path) -> list[str]:
    return [CUBEMARK, "build", str(program), "--grid", str(grid), "--seed", "4242", "-o", str(output)]


def _against_numpy(name: str, seconds: float, limit: float) -> Result:
    yardstick = numpy_import_seconds()
    return Result(name, seconds / yardstick, limit, "× importing NumPy", f"{seconds:.2f} s against {yardstick:.2f} s")


def _triangles(path: Path) -> int:
    with path.open("rb") as file:
        (length,) = struct.unpack_from("<I", file.read(20), 12)
        document = json.loads(file.read(length))
    indices = (primitive["indices"] for mesh in document["meshes"] for primitive in mesh["primitives"])
    return sum(int(document["accessors"][index]["count"]) for index in indices) // 3
