"""Keeping a team's models apart from official ones, and from other teams'."""

import re
from collections.abc import Iterable

from cubemark_schema.errors import Forbidden
from cubemark_schema.text.names import name_skeleton

_SETTINGS = re.compile(r" *(\([^()]*\)|#\d+)$")


def label(name: str, team: str) -> str:
    """With its team in its label, an entry cannot merge with an official model that later takes the same name."""
    return f"{name} (by {team})"


def refuse_official(name: str, official: Iterable[str]) -> None:
    """Refuse a name that looks like an official model's, with or without that model's provider and settings."""
    taken = {name_skeleton(form) for each in official for form in (each, _SETTINGS.sub("", each).partition("/")[2])}
    if taken & {name_skeleton(name), name_skeleton(_SETTINGS.sub("", name))} - {""}:
        raise Forbidden(f"{name} is, or looks like, the name of a model that was run here. Choose one of your own.")


def refuse_other_teams(name: str, team: str, teams: Iterable[str]) -> None:
    if name_skeleton(name.partition("/")[0]) in {name_skeleton(each) for each in teams} - {name_skeleton(team)}:
        raise taken_by_another(name)


def taken_by_another(name: str) -> Forbidden:
    return Forbidden(f"{name} is, or looks like, a name that belongs to another team. Choose one of your own.")
