"""The grid track: its rules, a replay of any public task, and practice."""

import secrets
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.simulation import SimulationClient
from cubemark_schema.base import checked
from cubemark_schema.errors import NotFound
from cubemark_schema.grid.boards import GridAnswer, GridAnswers
from cubemark_schema.grid.families import family_title
from cubemark_schema.grid.play import (
    PRACTICE_DIMENSIONS,
    PRACTICE_LENGTHS,
    PRACTICE_SEEDS,
    FamilyCard,
    PracticeChoice,
    Replay,
    ReplayEntry,
)
from cubemark_schema.tracks import GRID
from cubemark_tracks.grid.worlds import compact_json
from cubemark_web.boards import suites_of
from cubemark_web.choices import chosen_offset, chosen_values
from cubemark_web.navigation import Link
from cubemark_web.replay_menus import FIRST_DIMENSION, FIRST_LENGTH, menu, nearest_entry
from cubemark_web.visitor import api

blueprint = Blueprint("grid", __name__)
blueprint.add_app_template_filter(compact_json)
blueprint.add_app_template_filter(family_title)

ANSWERS_PER_PAGE = 20
_ANSWERS = "/api/v1/results/grid/answers"


@blueprint.get("/grid")
def show() -> str:
    return render_template("grid.html", cards=_cards().values())


@blueprint.get("/grid/replay")
def replay() -> str:
    suite, model = request.args.get("suite") or GRID.main_suite, request.args.get("model") or None
    entries = api(SimulationClient).replays(suite).entries
    task = request.args.get("task") or _default_entry(entries, suite, model).task_id
    current = next((entry for entry in entries if entry.task_id == task), None)
    if current is None:
        raise NotFound(f"{suite} has no task {task[:120]!r}. Leave `task` out of the address to browse its tasks.")

    def link(text: str, entry: ReplayEntry) -> Link:
        return Link(text, url_for(".replay", suite=suite, task=entry.task_id, model=model), entry.task_id == task)

    cards = _cards()
    same_family = [entry for entry in entries if entry.family == current.family]
    same_dimension = [entry for entry in same_family if entry.dimension == current.dimension]
    prefixes = [entry for entry in same_dimension if entry.trajectory == current.trajectory]
    families = menu(entries, current, lambda entry: entry.family)
    dimensions = menu(same_family, current, lambda entry: entry.dimension)
    lengths = menu(prefixes, current, lambda entry: entry.history_length)
    worlds = [entry for _, entry in sorted(menu(same_dimension, current, lambda entry: entry.trajectory).items())]
    place = [entry.trajectory for entry in worlds].index(current.trajectory)
    scoring, offset = api(ScoringClient), chosen_offset()
    page = scoring.fetch(GridAnswers, _ANSWERS, suite=suite, task=task, offset=offset, limit=ANSWERS_PER_PAGE)
    own = scoring.grid_answers(suite, task, model).answers if model else []
    shown = next(filter(_is_asked_for, own), None)
    return render_template(
        "grid_replay.html",
        track=GRID,
        suite=suite,
        task=task,
        entry=current,
        model=model,
        suites=[other.name for other in suites_of(GRID) if not other.private],
        card=cards[current.family],
        replay=api(SimulationClient).replay(suite, task),
        answers=[shown, *page.answers] if shown and shown not in page.answers else page.answers,
        answer_count=page.total,
        offset=offset,
        page_size=ANSWERS_PER_PAGE,
        shown=shown,
        menus={
            "Family": [link(card.title, families[family]) for family, card in cards.items() if family in families],
            "Dimension": [link(f"{dimension}D", entry) for dimension, entry in sorted(dimensions.items())],
            "Events": [link(str(length), entry) for length, entry in sorted(lengths.items())],
        },
        world_number=place + 1,
        world_count=len(worlds),
        previous_world=link("", worlds[place - 1]).address,
        next_world=link("", worlds[(place + 1) % len(worlds)]).address,
    )


@blueprint.get("/grid/practice")
def practice() -> str | Response:
    given = chosen_values(*PracticeChoice.model_fields)
    choice = checked(PracticeChoice, **given)
    # The suite means nothing to a practice world, but the section's other links keep it.
    settings: dict[str, Any] = choice.model_dump(exclude={"seed"}) | {"suite": request.args.get("suite") or None}
    if "seed" not in given:
        # With its seed in it, the address can be shared.
        return redirect(url_for(".practice", **settings, seed=secrets.randbelow(PRACTICE_SEEDS)))

    def links(name: str, texts: Mapping[Any, str]) -> list[Link]:
        return [
            Link(text, url_for(".practice", **settings | {name: value}), settings[name] == value)
            for value, text in texts.items()
        ]

    cards, world = _cards(), api(SimulationClient).practice(choice)
    return render_template(
        "grid_practice.html",
        replay=world,
        brushes=_possible_values(world),
        card=cards[choice.family],
        another=url_for(".practice", **settings),
        menus={
            "Family": links("family", {family: card.title for family, card in cards.items()}),
            "Dimension": links("dimension", {dimension: f"{dimension}D" for dimension in PRACTICE_DIMENSIONS}),
            "Events": links("length", {length: str(length) for length in PRACTICE_LENGTHS}),
        },
    )


def _cards() -> dict[str, FamilyCard]:
    return {card.family: card for card in api(SimulationClient).families()}


def _is_asked_for(answer: GridAnswer) -> bool:
    """One model may have several answers, which `repeat` and `provenance` tell apart."""
    return (
        request.args.get("model") == answer.model
        and request.args.get("repeat", type=int) in (None, answer.repeat)
        and request.args.get("provenance") in (None, answer.provenance)
    )


def _possible_values(world: Replay) -> list[int]:
    """Merged tiles may run to thousands, but none can pass the sum of all that is put into the world."""
    total = sum(world.initial) + sum(value for step in world.steps if isinstance(value := step.event.get("v"), int))
    return [value for value in world.values if value <= total]


def _default_entry(entries: list[ReplayEntry], suite: str, model: str | None) -> ReplayEntry:
    """The suite switcher names the task that it leaves: its id as `like`, and its family, dimension and length."""
    if same := next((entry for entry in entries if entry.task_id == request.args.get("like")), None):
        return same
    family = request.args.get("family")
    return nearest_entry(
        entries if family else _missed(entries, suite, model) or entries,
        family,
        request.args.get("dimension", FIRST_DIMENSION, int),
        request.args.get("length", FIRST_LENGTH, int),
    )


def _missed(entries: list[ReplayEntry], suite: str, model: str | None) -> list[ReplayEntry]:
    """The tasks that a model got wrong, or failing that all that it answered."""
    results = api(ScoringClient).grid_results(suite, model).results if model else []
    tasks = {result.task_id for result in results if not result.em} or {result.task_id for result in results}
    return [entry for entry in entries if entry.task_id in tasks]
