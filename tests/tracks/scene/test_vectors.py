import json

import pytest

from cubemark_schema.errors import BadInput
from cubemark_scoring.tracks.scene.files.aggregates import results_of, row_of
from cubemark_scoring.tracks.scene.files.bundles import read_requirements, read_task
from cubemark_tracks.scene.aggregation import standings
from cubemark_tracks.scene.code4scene.actors import Actors
from cubemark_tracks.scene.code4scene.collisions import collisions, tolerances
from cubemark_tracks.scene.code4scene.floating import FloatingActors
from cubemark_tracks.scene.code4scene.physics import physical_safety
from cubemark_tracks.scene.code4scene.roles import roles_of
from cubemark_tracks.scene.code4scene.structure import structural_verdicts
from cubemark_tracks.scene.code4scene.terms import actor_term, entity_term
from cubemark_tracks.scene.decisions import decision_rows
from cubemark_tracks.scene.detailed import detailed_score
from cubemark_tracks.scene.formulas import case_score, overview_score, severe_cap_eligible
from cubemark_tracks.scene.quantities import quantity_of
from cubemark_tracks.scene.requirements import parse_requirements
from cubemark_tracks.scene.tasks import description_of
from tests.support.needs import reference_file
from tests.support.scenes import BUNDLE, EXPECTED, SNAPSHOT, TASK, VECTORS, assert_holds

DEMO = json.loads((BUNDLE / SNAPSHOT).read_text())


def floating(given):
    return FloatingActors(Actors(given["actors"])).measurement()


def roles(given):
    actors = Actors(given["actors"])
    found = {"roles": roles_of(actors), "tolerance_cm": tolerances(actors).tolist()}
    return {key: dict(zip(actors.labels, values, strict=True)) for key, values in found.items()}


def detailed(rows):
    result = detailed_score(rows)
    return result | {"families": {name: family["score"] for name, family in result["families"].items()}}


def requirement_rows(given):
    document = {"graph": given["graph"] | {"prompt": given["prompt"]}, "requirements": given["requirements"]}
    rows = decision_rows(parse_requirements(document, "x"), {each["node_id"]: each for each in given["requirements"]})
    return {"rows": rows, "detailed": detailed(rows)["score"]}


def quantity(given):
    wanted = quantity_of(given["quantity"])
    return {"holds": wanted.holds(given["observed"]), "score": wanted.score(given["observed"])}


def aggregate(given):
    results = results_of([("row", row) for row in given["rows"]], None, pytest.fail)
    found = standings(results, given["t2s_cases"], missing_as_zero=given["missing_as_zero"])
    return {"models": [row_of(standing, []) for standing in found]}


RULES = {
    "case_score": lambda given: case_score(**given),
    "floating": floating,
    "physical_safety": lambda given: physical_safety(given["report"], given["scene"] and floating(given["scene"])),
    "physics_roles": roles,
    "detailed": lambda given: detailed(given["decisions"]),
    "requirement_rows": requirement_rows,
    "overview": overview_score,
    "severe_cap_eligibility": lambda given: {"eligible": severe_cap_eligible(given)},
    "description": lambda given: {"description": description_of(given["prompt"])},
    "name_terms": lambda given: {"term": (actor_term if given["side"] == "actor" else entity_term)(given["text"])},
    "quantity": quantity,
    "aggregate": aggregate,
}


@pytest.mark.parametrize("section", RULES)
@pytest.mark.parametrize("source", ["own", "reference"])
def test_every_vector_matches(section, source):
    path = VECTORS / "formulas.json" if source == "own" else reference_file("scene/formulas.json")
    cases = json.loads(path.read_text())[section]

    assert cases
    for case in cases:
        if case["expected"] == {"error": True}:
            with pytest.raises(BadInput):
                RULES[section](case["input"])
        else:
            assert_holds(RULES[section](case["input"]), case["expected"], path=case["id"])


def test_the_demo_snapshot_gives_its_roles_and_collisions():
    actors = Actors(DEMO["actors"])

    assert roles(DEMO)["roles"] == EXPECTED["physics_roles"]
    colliding = sorted(actors.labels[index] for index in collisions(actors, roles_of(actors)))
    assert colliding == EXPECTED["from_snapshot"]["penetrating_labels_if_boxes_are_the_bodies"]


def test_structure_decides_exactly_the_demo_requirements_that_it_can():
    verdicts = structural_verdicts(read_requirements(read_task(TASK), TASK.parent), DEMO)

    found = {id: {"status": v["evaluation_status"], "resolved_by": v["resolved_by"]} for id, v in verdicts.items()}
    assert found == EXPECTED["from_snapshot"]["structural_verdicts"]


def test_a_real_task_gives_its_palette_and_description():
    task = read_task(reference_file("scene/tasks/case_140/task.yaml"))

    assert len(task.palette) == 81
    assert task.palette[1].size_m == (9, 9, 0)
    assert "===" not in task.description


def test_a_real_requirement_bundle_gives_a_row_for_each_requirement():
    path = reference_file("scene/tasks/synthetic-alley/task.yaml")
    requirements = read_requirements(read_task(path), path.parent)

    verdicts = {entry["node_id"]: {"evaluation_status": "MATCH"} for entry in requirements.entries}
    assert detailed_score(decision_rows(requirements, verdicts))["score"] == 1
