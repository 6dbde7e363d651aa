"""The families: each is a module with a rule, its wording for prompts and an example. CONTRIBUTING.md adds one."""

from cubemark_schema.errors import BadInput
from cubemark_tracks.grid.families import compress, layer, mix, move, paint, reflect, relabel, stencil
from cubemark_tracks.grid.families.base import Family
from cubemark_tracks.grid.worlds import World, quoted

__all__ = ["FAMILIES", "Family", "family_for", "family_named"]

FAMILIES: dict[str, Family] = {
    module.FAMILY.id: module.FAMILY for module in (paint, reflect, stencil, mix, relabel, layer, move, compress)
}


def family_named(name: object) -> Family:
    if not isinstance(name, str) or name not in FAMILIES:
        raise BadInput(f"There is no family {quoted(name)}. Choose from {', '.join(FAMILIES)}.")
    return FAMILIES[name]


def family_for(name: object, world: World) -> Family:
    """The named family, if the world's values suit it."""
    family = family_named(name)
    if not family.alphabet.accepts(world.values):
        raise BadInput(f"The values of {name} must be {family.alphabet.description}, not {quoted(world.values)}.")
    return family
