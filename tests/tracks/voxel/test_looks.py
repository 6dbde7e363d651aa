import json
import re
from importlib.resources import files

from cubemark_tracks.voxel.palette import BLOCKS, CUT_OUT, EMISSIVE, TRANSPARENT

LOOKS = json.loads(files("cubemark_tracks.voxel").joinpath("blocks.json").read_bytes())


def test_every_block_has_a_look_in_the_order_of_its_cell_value():
    assert tuple(look["name"] for look in LOOKS) == BLOCKS


def test_kinds_agree_with_the_palette():
    kinds = {"transparent": TRANSPARENT, "cut_out": CUT_OUT, "emissive": EMISSIVE}

    for look in LOOKS:
        assert look["kind"] == next((kind for kind, names in kinds.items() if look["name"] in names), "opaque")
        assert ("opacity" in look) == (look["name"] in TRANSPARENT)


def test_every_block_has_a_colour_of_its_own():
    colours = [look["colour"] for look in LOOKS]
    accents = [look["accent"] for look in LOOKS if "accent" in look]

    assert len(set(colours)) == len(BLOCKS)
    assert all(re.fullmatch(r"#[0-9a-f]{6}", colour) for colour in colours + accents)
