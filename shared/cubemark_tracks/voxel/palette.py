"""The block types, and the names that programs may call them by."""

from cubemark_schema.voxel.builds import PaletteName

# fmt: off
_SIMPLE = (
    "stone", "cobblestone", "oak_planks", "bricks", "stone_bricks", "grass_block", "dirt", "sand", "oak_log",
    "oak_leaves", "water", "white_wool", "black_wool", "red_wool", "blue_wool", "green_wool", "yellow_wool",
    "orange_wool", "purple_wool", "brown_wool", "gray_wool", "glass", "glowstone", "iron_block", "gold_block",
)
_ADVANCED_ONLY = (
    "mossy_stone_bricks", "cracked_stone_bricks", "granite", "diorite", "andesite", "deepslate", "spruce_planks",
    "birch_planks", "dark_oak_planks", "spruce_log", "birch_log", "quartz_block", "smooth_stone", "sandstone",
    "red_sandstone", "nether_bricks", "prismarine", "terracotta", "white_concrete", "gravel", "clay", "snow", "ice",
    "packed_ice", "moss_block", "flowering_azalea_leaves", "lava", "soul_sand", "netherrack", "light_gray_wool",
    "cyan_wool", "light_blue_wool", "lime_wool", "magenta_wool", "pink_wool", "red_concrete", "blue_concrete",
    "green_concrete", "yellow_concrete", "black_concrete", "copper_block", "oxidized_copper", "obsidian",
    "crying_obsidian", "sea_lantern", "redstone_block", "emerald_block", "diamond_block", "lapis_block",
    "tinted_glass", "amethyst_block", "ancient_debris",
)
# fmt: on

BLOCKS: tuple[str, ...] = _SIMPLE + _ADVANCED_ONLY
"""A cell holds 0 for air, or `i + 1` for `BLOCKS[i]`. Stored builds depend on this order: only ever append."""

PALETTES: dict[PaletteName, tuple[str, ...]] = {"simple": _SIMPLE, "advanced": BLOCKS}

ALIASES = {
    "oak_plank": "oak_planks",
    "wood_planks": "oak_planks",
    "planks": "oak_planks",
    "oak_wood": "oak_log",
    "wood_log": "oak_log",
    "log": "oak_log",
    "stonebrick": "stone_bricks",
    "stone_brick": "stone_bricks",
    "grass": "grass_block",
    "glowstone_block": "glowstone",
    "iron": "iron_block",
    "gold": "gold_block",
    "snow_block": "snow",
    "ice_block": "ice",
}

TRANSPARENT = frozenset({"water", "glass", "tinted_glass"})
CUT_OUT = frozenset({"oak_leaves", "flowering_azalea_leaves"})
EMISSIVE = frozenset({"glowstone", "lava", "sea_lantern"})


def cell_values(palette: PaletteName) -> dict[str, int]:
    """The cell value of every name and alias that a palette knows."""
    values = {name: BLOCKS.index(name) + 1 for name in PALETTES[palette]}
    return values | {alias: values[name] for alias, name in ALIASES.items() if name in values}
