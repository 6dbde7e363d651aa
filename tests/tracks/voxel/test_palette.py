import hashlib

from cubemark_tracks.voxel.palette import ALIASES, BLOCKS, CUT_OUT, EMISSIVE, PALETTES, TRANSPARENT


def test_the_order_that_stored_builds_depend_on_never_changes():
    assert hashlib.sha256(",".join(BLOCKS[:77]).encode()).hexdigest().startswith("a83571dd2f4028cf")


def test_every_name_in_a_table_is_a_block():
    assert {*ALIASES.values(), *TRANSPARENT, *CUT_OUT, *EMISSIVE} <= set(BLOCKS)
    assert {name: len(set(blocks)) for name, blocks in PALETTES.items()} == {"simple": 25, "advanced": 77}
