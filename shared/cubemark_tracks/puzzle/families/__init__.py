"""The families of puzzle, by name."""

from typing import Any

from cubemark_schema.puzzle.puzzles import FamilyName
from cubemark_tracks.puzzle.families.base import PuzzleFamily
from cubemark_tracks.puzzle.families.copy import Copy
from cubemark_tracks.puzzle.families.pack import PackFamily
from cubemark_tracks.puzzle.families.pipes import Pipes

FAMILIES: dict[FamilyName, PuzzleFamily[Any]] = {"pack": PackFamily(), "pipes": Pipes(), "copy": Copy()}
