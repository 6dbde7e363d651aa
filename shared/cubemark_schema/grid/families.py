"""What people call the grid families. Files and the API use the ids, which are Grid-Bench's."""

from cubemark_schema import formats

_TITLES = {
    "metric_paint": "Paint",
    "box_reflection": "Reflect",
    "local_stencil": "Stencil",
    "occluded_mix": "Mix",
    "component_relabel": "Relabel",
    "boundary_layer": "Layer",
    "obstructed_motion": "Move",
    "aggregating_compression": "Compress",
}


def family_title(family: str) -> str:
    """A family that is not listed here is named after its id."""
    return _TITLES.get(family) or formats.words(family).capitalize()
