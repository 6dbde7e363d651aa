import gzip
import io

import nbtlib
import numpy as np
import pytest

from cubemark_export.files import schem
from cubemark_tracks.voxel.palette import BLOCKS
from tests.support.builds import build_of

STATES = {"minecraft:air": 0} | {f"minecraft:{name}": cell for cell, name in enumerate(BLOCKS, start=1)}
for name, state in {
    "snow": "snow_block",
    "water": "water[level=0]",
    "lava": "lava[level=0]",
    "oak_leaves": "oak_leaves[persistent=true]",
    "flowering_azalea_leaves": "flowering_azalea_leaves[persistent=true]",
}.items():
    STATES[f"minecraft:{state}"] = STATES.pop(f"minecraft:{name}")


def parse(data):
    return nbtlib.File.parse(io.BytesIO(gzip.decompress(data)))


def cells_of(schematic, palette, data):
    cells = np.array([STATES[state] for state in sorted(palette, key=palette.get)], np.uint8)[np.asarray(data)]
    return cells.reshape(schematic["Height"], schematic["Length"], schematic["Width"]).transpose(2, 0, 1)


def test_version_3_reads_back_block_for_block(vector):
    root = parse(schem.write(vector))
    schematic, blocks = root["Schematic"], root["Schematic"]["Blocks"]

    assert (root.root_name, schematic["Version"], schematic["DataVersion"]) == ("", 3, 3465)
    assert [type(schematic[key]) for key in ("Version", "Width", "Offset")] == [
        nbtlib.Int,
        nbtlib.Short,
        nbtlib.IntArray,
    ]
    assert np.array_equal(cells_of(schematic, blocks["Palette"], blocks["Data"]), vector.cells)


def test_version_2_reads_back_block_for_block(vector):
    root = parse(schem.write(vector, version=2))

    assert (root.root_name, root["Version"], root["PaletteMax"]) == ("Schematic", 2, len(root["Palette"]))
    assert np.array_equal(cells_of(root, root["Palette"], root["BlockData"]), vector.cells)


def test_every_index_fits_a_varint_of_one_byte():
    assert len(BLOCKS) < 128


def test_the_file_holds_no_time():
    data = schem.write(build_of({(0, 0, 0): "stone"}))

    assert data[4:8] == bytes(4)
    assert "Date" not in parse(data)["Schematic"]["Metadata"]


@pytest.mark.parametrize(
    ("column", "starts"),
    [
        (["sand", "sand", "gravel"], []),
        (["glass", "sand"], []),
        ([None, "sand"], ["1 sand block has"]),
        (["stone", None, "sand", "sand", "water", "sand"], ["2 sand blocks have"]),
        (["lava", "gravel", None, "sand"], ["1 sand block has", "1 gravel block has"]),
    ],
)
def test_sand_and_gravel_with_nothing_solid_beneath_are_counted(column, starts):
    warnings = schem.warnings(build_of({(0, y, 0): name for y, name in enumerate(column) if name}))

    assert [warning.partition(" nothing")[0] for warning in warnings] == starts
