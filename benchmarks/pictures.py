"""Pictures of builds and of scenes, each as a whole process that makes its subject and renders it."""

import math
import sys
from collections.abc import Callable

import numpy as np

from benchmarks.measure import VECTORS, Result, measure, numpy_import_seconds
from cubemark_export import pictures
from cubemark_export.render import meshes
from cubemark_export.render.scene import Camera, ColouredMesh, MeshScene, PlacedMesh
from cubemark_schema.errors import TooLarge
from cubemark_tracks.voxel.build import Build

VIEWS = [
    Camera((95, -115, 80), (0, 0, -10)),
    Camera((0, 0, 150), (0, 0, 0)),
    Camera((-30, -35, 16), (0, 0, 0)),
    Camera((2, -20, 1.7), (8, 10, 3), fov=65),
]


def run() -> list[Result]:
    results = []
    for name, (_, most_time, most_memory) in CASES.items():
        taken = measure([sys.executable, "-m", "benchmarks.pictures", name])
        ratio = taken.seconds / numpy_import_seconds()
        results += [
            Result(f"{name}, time", ratio, most_time, "× importing NumPy", f"{taken.seconds:.2f} s"),
            Result(f"{name}, memory", taken.mebibytes, most_memory, "MiB", "the larger of Python and Deno"),
        ]
    return results


def forest() -> MeshScene:
    """1,000 trees of 300 triangles, on a square 140 m a side."""
    profile = [(0.25, 0), (0.2, 1.2)]
    for tier in range(7):
        profile += [(1.7 - 0.21 * tier, 1.2 + 0.6 * tier), (0.9 - 0.15 * tier, 1.9 + 0.6 * tier)]
    angles = np.arange(10) * math.tau / 10
    vertices = [(radius * math.cos(angle), radius * math.sin(angle), z) for radius, z in profile for angle in angles]
    edges = [(ring + side, ring + (side + 1) % 10) for ring in range(0, 150, 10) for side in range(10)]
    faces = [face for a, b in edges for face in ((a, b, b + 10), (a, b + 10, a + 10))]
    tree = ColouredMesh(vertices, faces, [(120, 85, 55)] * 20 + [(215, 225, 200)] * 280)
    random = np.random.default_rng(1)
    instances = []
    for _ in range(1000):
        matrix = np.diag([*[random.uniform(0.6, 1.4)] * 3, 1])
        matrix[:2, 3] = random.uniform(-70, 70, 2)
        instances.append(PlacedMesh(tree, matrix, (int(random.integers(70, 255)), 180, 100)))
    return MeshScene(instances)


def _program(name: str) -> Build:
    from cubemark_sandbox.runner import run_program
    from cubemark_schema.sandbox import BuildRequest

    code = (VECTORS / "voxel" / name).read_text()
    return run_program(BuildRequest(code=code, grid=256, palette="advanced", seed=4242), 30)[0]


def _sparse() -> Build:
    cells = np.zeros((512, 512, 512), np.uint8)
    cells[:, 0, :] = cells[::73, :, ::73] = 1
    return Build((0, 0, 0), cells)


def _refuse_checkerboard() -> None:
    odd = (np.arange(256) % 2).astype(np.uint8)
    try:
        pictures.png(Build((0, 0, 0), odd[:, None, None] ^ odd[:, None] ^ odd))
    except TooLarge:
        return
    sys.exit("The checkerboard was not refused.")


# The work, the most time that it may take as a multiple of importing NumPy, and the most memory in MiB.
CASES: dict[str, tuple[Callable[[], object], int, int]] = {
    "castle.js, thumbnail": (lambda: pictures.png(_program("castle.js"), 400), 8, 250),
    "castle.js, turntable": (lambda: pictures.gif(_program("castle.js")), 60, 600),
    "harbour_city.js, PNG": (lambda: pictures.png(_program("harbour_city.js")), 25, 600),
    "sparse 512 grid, PNG": (lambda: pictures.png(_sparse()), 40, 1536),
    "checkerboard, refusal": (_refuse_checkerboard, 8, 600),
    "1,000 instances, four views": (lambda: meshes.render(forest(), VIEWS), 50, 700),
    "1,000 instances, screenshot": (lambda: meshes.render(forest(), VIEWS[-1:], 640, 360), 10, 700),
}


if __name__ == "__main__":
    CASES[sys.argv[1]][0]()
