"""The pictures that a judge is shown of one of Cubemark's own scenes."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.scenes import MOST_VIEWS, RenderRequest, Scene
from cubemark_tracks.scene.cameras import judge_views
from cubemark_tracks.scene.catalog import Catalog

CLOSE_UP_SIZE = {"width": 768, "height": 432}


class CloseUps(NamedTuple):
    general: Sequence[bytes]
    """Close-ups of the small things that the case names."""
    aimed: Mapping[str, Sequence[bytes]]
    """Close-ups for single claims, by the claim's id. A claim that has none gets the general ones."""


def judge_pictures(
    scene: Scene, catalog: Catalog, case: SceneCase, render: Callable[[RenderRequest], list[bytes]]
) -> tuple[list[bytes], CloseUps]:
    """The four framed views, and the close-ups."""
    planned = judge_views(scene, catalog, case)
    wanted = list(dict.fromkeys(chain(planned.close_ups, *planned.aimed.values())))
    batches = (wanted[start : start + MOST_VIEWS] for start in range(0, len(wanted), MOST_VIEWS))
    drawn = (png for batch in batches for png in render(RenderRequest(scene=scene, views=[*batch], **CLOSE_UP_SIZE)))
    pictures = dict(zip(wanted, drawn, strict=True))
    aimed = {claim: [pictures[view] for view in views] for claim, views in planned.aimed.items()}
    close_ups = CloseUps([pictures[view] for view in planned.close_ups], aimed)
    return render(RenderRequest(scene=scene, views=[*planned.views])), close_ups
