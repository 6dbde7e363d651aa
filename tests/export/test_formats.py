import json

import pytest

from cubemark.voxel.building import build_file
from cubemark.voxel.saving import save
from cubemark_export import surface, watertight
from cubemark_export.files import glb
from cubemark_export.formats import FORMATS, convert
from cubemark_schema.errors import BadInput
from cubemark_schema.voxel.exports import ExportOptions
from cubemark_tracks.voxel.build_json import read_build_json
from tests.support.builds import build_of, checkerboard, random_build


@pytest.mark.parametrize("extension", FORMATS)
def test_equal_builds_give_equal_bytes(extension):
    options = ExportOptions(size=64 if "size" in FORMATS[extension].options else None)

    assert convert(random_build(1), extension, options) == convert(random_build(1), extension, options)
    assert convert(random_build(1), extension, options) != convert(random_build(2), extension, options)


@pytest.mark.parametrize("extension", ["glb", "stl"])
def test_a_checkerboard_is_refused_with_a_way_out(extension):
    with pytest.raises(BadInput, match=r"too intricate to mesh.*\.schem"):
        convert(checkerboard(160), extension)


@pytest.mark.parametrize(
    ("extension", "module", "limit", "needed"),
    [
        ("glb", surface, "MAX_FACES", 192),
        ("glb", glb, "MAX_RECTANGLES", 192),
        ("stl", watertight, "MAX_TRIANGLES", 800),
    ],
)
def test_each_limit_refuses_by_itself(monkeypatch, extension, module, limit, needed):
    monkeypatch.setattr(module, limit, needed - 1)

    with pytest.raises(BadInput, match=f"over {needed - 1} "):
        convert(checkerboard(4), extension)


@pytest.mark.parametrize("suffix", [".json", ".cubes"])
@pytest.mark.parametrize("blocks", [{(255, 0, 3): "gold_block"}, {(3, 256, 0): "stone"}, {(0, 0, 0): "ancient_debris"}])
def test_a_saved_build_reads_back_whatever_its_grid_and_palette(tmp_path, suffix, blocks):
    save(build_of(blocks), tmp_path / f"saved{suffix}")

    build, result = build_file(tmp_path / f"saved{suffix}")

    assert (build, result.warnings) == (build_of(blocks), [])


def test_the_files_own_palette_is_used_and_other_tools_keys_are_ignored():
    document = json.loads(convert(build_of({(0, 0, 0): "stone", (1, 0, 0): "clay"}), "json").data)
    foreign = document | {"palette": ["stone"], "gridSize": {"x": 9}}

    assert read_build_json(json.dumps(document))[1].counts == {"stone": 1, "clay": 1}
    assert read_build_json(json.dumps(foreign))[1].counts == {"stone": 1}
