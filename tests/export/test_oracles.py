"""Exports as read by Khronos's validator and by PrismarineJS, which Deno fetches from npm."""

import json
import subprocess
from pathlib import Path

import pytest
from deno import find_deno_bin

from cubemark_export.files import glb, schem
from cubemark_export.files.gltf import Gltf
from cubemark_export.scenes import glb as scene_glb
from tests.support.builds import build_of, random_build
from tests.support.needs import lacking
from tests.support.programs import VECTORS, blocks_of, run
from tests.support.stages import CATALOG, put, scene_of

pytestmark = pytest.mark.slow

ORACLES = Path(__file__).with_name("oracles")
EVERY_TYPE = random_build(1, (14, 13, 12))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    fetched = subprocess.run([find_deno_bin(), "install", "--frozen"], cwd=ORACLES, capture_output=True, text=True)
    if fetched.returncode:
        lacking(f"gltf-validator and prismarine-schematic could not be fetched from npm: {fetched.stderr[-300:]}")

    def read(suffix, *contents):
        folder = tmp_path_factory.mktemp("files")
        paths = [folder / f"{index}{suffix}" for index in range(len(contents))]
        for path, data in zip(paths, contents, strict=True):
            path.write_bytes(data)
        command = [find_deno_bin(), "run", "--frozen", "--allow-read", "--allow-env", "read.js", *paths]
        return json.loads(subprocess.check_output(command, cwd=ORACLES))

    return read


def test_khronos_finds_nothing_to_say(read):
    castle, _ = run((VECTORS / "castle.js").read_text(), grid=256)
    scene = Gltf()
    sail = scene.primitive(scene.material("sail", (1, 1, 1)), [[0, 0, 0], [0.1, 0, 0], [0, 0.3, 0]], [[0, 1, 2]])
    scene.node("sail", scene.mesh("sail", [sail]), [[0, 0, 2, 1], [0, 2, 0, 0], [-2, 0, 0, 0], [0, 0, 0, 1]])
    files = [*map(glb.write, [EVERY_TYPE, build_of({(0, 0, 0): "glass"}), castle]), scene.to_bytes(), Gltf().to_bytes()]

    *sound, damaged = read(".glb", *files, files[0][:-4] + b"\xff" * 4)

    assert sound == [[]] * len(files)
    assert damaged


def test_khronos_accepts_a_scene_of_every_asset(read):
    pose = {"rotation": (10, 20, 30), "scale": (0.5, 1, 3)}
    tinted = [put(asset.id, 1, 2, 3, tint="#123456", **pose) for asset in CATALOG]
    scenes = scene_of(), scene_of(*tinted), scene_of(*(put(asset.id) for asset in CATALOG))

    assert read(".glb", *(scene_glb.write(scene, CATALOG) for scene in scenes)) == [[], [], []]


def test_prismarine_finds_every_block_in_minecrafts_own_list(read):
    expected = {place: "snow_block" if name == "snow" else name for place, name in blocks_of(EVERY_TYPE).items()}
    assert len(set(expected.values())) == 77

    for blocks in read(".schem", schem.write(EVERY_TYPE, 2), schem.write(EVERY_TYPE, 3)):
        assert {(x, y, z): name for x, y, z, name, _ in blocks} == expected
        assert all(properties["persistent"] for *_, name, properties in blocks if name.endswith("leaves"))
