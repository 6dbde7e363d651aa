"""The families of puzzle, by name."""

from typing import Any

from cubemark_schema.puzzle.puzzles import FamilyName
from cubemark_tracks.puzzle.families.base import Family
from cubemark_tracks.puzzle.families.copy import Copy
from cubemark_tracks.puzzle.families.pack import Pack
from cubemark_tracks.puzzle.families.pipes import Pipes

FAMILIES: dict[FamilyName, Family[Any]] = {"pack": Pack(), "pipes": Pipes(), "copy": Copy()}
