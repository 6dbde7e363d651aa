"""Reading a case, and checking that its requirements can be met.

id: farmyard
description: A farmyard at dusk. A crate sits on a cart near a red barn, and three trees stand in a row.
packs: [farm, nature]
size_m: 60
requirements:
  - {light: dusk}
  - {judge: The place reads as a working farmyard., family: identity}
  - {thing: tree, count: 3}
  - {thing: barn, colour: red}
  - {thing: crate, on: cart}
  - {thing: tree, in_a_row: true}
"""

import re
from itertools import chain
from typing import Any

from pydantic import ValidationError

from cubemark_schema.base import checked, explain
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.scene.cases import RELATIONS, Requirement, SceneCase
from cubemark_schema.text.yaml_text import plain_keys
from cubemark_tracks.scene.catalog import Catalog
from cubemark_tracks.scene.decisions import decision_rows
from cubemark_tracks.scene.quantities import Quantity, quantity_of
from cubemark_tracks.scene.requirements import Requirements, claim_of
from cubemark_tracks.scene.tasks import Code4SceneTask

_CODE4SCENE_PLATE = 200
_COUNTS = {
    r"(\d+)": "exact",
    r"(\d+) ?\+": "at_least",
    r"at least (\d+)": "at_least",
    r"at most (\d+)": "at_most",
    r"about (\d+)": "approximately",
}


def parse_case(document: Any, source: str) -> SceneCase:
    """From parsed YAML or JSON. `source` names it in errors."""
    if not isinstance(document, dict):
        raise BadInput(f"{source} is not a scene case. It needs an id, a description and packs.")
    given = plain_keys(document)
    if isinstance(listed := given.get("requirements"), list):
        given["requirements"] = [_parse_requirement(each, number, source) for number, each in enumerate(listed, 1)]
    try:
        return SceneCase.model_validate(given)
    except ValidationError as error:
        raise BadInput(f"{source} is not a scene case: {explain(error, 5)}.") from None


def _parse_requirement(given: Any, number: int, source: str) -> Requirement:
    if isinstance(given, dict):
        given = plain_keys({"on" if key is True else key: value for key, value in given.items()})
    try:
        requirement = Requirement.model_validate(given)
        wanted_count(requirement, 0)
    except (ValidationError, BadInput) as error:
        fault = f"{explain(error, 3)}." if isinstance(error, ValidationError) else error
        raise BadInput(f"{source}, requirement {number}: {fault}") from None
    return requirement


def case_of_task(task: Code4SceneTask, requirements: Requirements | None) -> SceneCase:
    """A Code4Scene task as a case, in which every requirement is left to the judge."""
    statements = []
    for row in decision_rows(requirements, {}) if requirements else []:
        if row["included"]:
            claim = claim_of(row["node_id"], row, requirements)
            statement = f"{'This is absent from the scene: ' * claim.negated}{claim.meaning or claim.text}"
            statements.append({"text": claim.text[:1000], "judge": statement[:1000], "family": row["semantic_family"]})
    return checked(
        SceneCase,
        id=task.id,
        description=task.description,
        packs=["stand_ins"],
        size_m=task.size_m or _CODE4SCENE_PLATE,
        budget={name: task.budget.get(name) for name in ("tool_calls", "wall_minutes")},
        requirements=statements,
    )


def check_case(case: SceneCase, catalog: Catalog) -> None:
    """Refuse a requirement that names something that the catalog lacks, since it could never fail or never pass."""
    for number, requirement in enumerate(case.requirements, 1):
        for term in chain(requirement.thing or (), requirement.tagged or (), *other_things(requirement)):
            try:
                if not catalog.matching(term):
                    catalog[term]
            except NotFound as error:
                raise BadInput(f"The case '{case.id}', requirement {number}: {error}") from None


def other_things(requirement: Requirement) -> list[list[str]]:
    """What its thing must be on, near, facing and so on. Each is a list of alternatives."""
    related = [getattr(requirement, key) for key in RELATIONS]
    return [terms for terms in related if isinstance(terms, list)] + [*(requirement.between or ())]


def wanted_count(requirement: Requirement, total: int) -> Quantity:
    """How many actors must meet it, when `total` are of its thing."""
    least = 3 if requirement.in_a_row or requirement.around else 1
    words = " ".join((requirement.count or f"{least}+").lower().split())
    if words == "all":
        return Quantity(least=max(total, least))
    given: dict[str, object] = {"mode": "qualitative", "qualitative": words}
    if span := re.fullmatch(r"(\d+) ?(?:-|to) ?(\d+)", words):
        given = {"mode": "range", "lower": int(span[1]), "upper": int(span[2])}
    for pattern, mode in _COUNTS.items():
        if number := re.fullmatch(pattern, words):
            given = {"mode": mode, "value": int(number[1])}
    if not (quantity := quantity_of(given)):
        raise BadInput(f"'{words}' is not a count. Write 3, 3+, 2-4, about 12, at most 2, none, several, many or all.")
    return quantity


def wording(requirement: Requirement) -> str:
    """Its own text, or else its keys in a line."""
    if requirement.text or requirement.judge:
        return requirement.text or requirement.judge or ""

    def said(value: Any) -> str:
        if isinstance(value, list | tuple):
            return (" or " if isinstance(value, list) else " and ").join(map(said, value))
        return "yes" if value is True else str(value)

    keys = requirement.model_dump(exclude={"family"}, exclude_defaults=True)
    return ", ".join(f"{key.replace('_', ' ')}: {said(value)}" for key, value in keys.items())
