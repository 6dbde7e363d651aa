"""The scorer can tell: each way of spoiling a good scene lowers the sub-score that is about it the most."""

from dataclasses import dataclass

import pytest

from cubemark_generation.tracks.scene.demo import demo_programs
from cubemark_generation.tracks.scene.suites import built_in_cases
from cubemark_sandbox.scene_runner import run_edit
from cubemark_schema.scene.cases import SceneCase
from cubemark_schema.scene.scenes import Scene
from cubemark_tracks.scene.building import edit_request, empty_scene
from cubemark_tracks.scene.catalog import builtin_catalog
from cubemark_tracks.scene.rules import score

# For each case: assets that are counted, those that are arranged, those that nothing asks for, and something solid.
PARTS = {
    "market-square": (
        "church inn clock_tower street_lamp",
        "bench fountain",
        "picnic_table parasol planter bicycle car",
        "inn",
    ),
    "harvest-farm": ("farmhouse chicken", "silo scarecrow tractor", "farmer dog haystack", "farmhouse"),
    "fishing-harbour": ("net_rack rowing_boat", "sailor lobster_pot", "buoy anchor planter street_lamp", "lighthouse"),
    "lakeside-camp": ("pine_tree woman man", "log canoe reeds", "picnic_table crate rabbit", "boulder"),
    "living-room": ("bookcase floor_lamp painting", "chair mug", "table_lamp potted_plant", "chest_of_drawers"),
}


@dataclass
class Good:
    case: SceneCase
    scene: Scene

    def scores(self, actors):
        scene = self.scene.model_copy(update={"actors": actors})
        result = score(scene, builtin_catalog(self.case.packs), self.case)
        return result.families | {"supported": result.safety.supported, "clear": result.safety.clear}

    def worst_hit(self, assets, change):
        """`change` is given each actor of these assets with its number, and gives its changed keys, or None."""
        kept = [actor for actor in self.scene.actors if actor.asset not in assets.split()]
        chosen = [actor for actor in self.scene.actors if actor.asset in assets.split()]
        changed = [actor.model_copy(update=keys) for n, actor in enumerate(chosen) if (keys := change(actor, n))]
        before, after = self.scores(self.scene.actors), self.scores(kept + changed)
        (most, name), (next_most, _), *_ = sorted(((before[key] - after[key], key) for key in before), reverse=True)
        assert most > max(next_most, 0.05), after
        return name


@pytest.fixture(scope="module", params=PARTS)
def good(request):
    case = built_in_cases()[request.param]
    catalog = builtin_catalog(case.packs)
    scene = empty_scene(catalog, case.size_m)
    for program in demo_programs("detailed", case.id):
        scene = run_edit(edit_request(program, scene, catalog), seconds=30).scene
    return Good(case, scene)


def test_a_good_scene_meets_all_that_geometry_decides(good):
    result = score(good.scene, builtin_catalog(good.case.packs), good.case)

    assert (result.structural, result.physical_safety, result.status) == (1, 1, "partial")


def test_removing_things_lowers_content_most(good):
    assert good.worst_hit(PARTS[good.case.id][0], lambda _actor, _n: None) == "content_quantity"


def test_displacing_things_lowers_spatial_composition_most(good):
    size = good.case.size_m

    def to_the_edge(_actor, n):
        return {"position": (-0.46 * size, size * (0.06 * n - 0.46), 0)}

    assert good.worst_hit(PARTS[good.case.id][1], to_the_edge) == "spatial_composition"


def test_lifting_things_lowers_support_most(good):
    def lifted(actor, _n):
        return {"position": (*actor.position[:2], actor.position[2] + 0.6)}

    assert good.worst_hit(PARTS[good.case.id][2], lifted) == "supported"


def test_overlapping_things_lowers_clearance_most(good):
    *_, extras, solid = PARTS[good.case.id]
    x, y, _ = next(actor.position for actor in good.scene.actors if actor.asset == solid)

    assert good.worst_hit(extras, lambda _actor, n: {"position": (x + 0.1 * n, y, 0)}) == "clear"


def test_repainting_things_lowers_attributes_most(good):
    assets = " ".join(actor.asset for actor in good.scene.actors)

    assert good.worst_hit(assets, lambda _actor, _n: {"tint": "#8044a8"}) == "attributes_materials"
