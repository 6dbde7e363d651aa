"""`cubemark leaderboard`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from cubemark.commands.options import JudgeOption, SuiteArgument
from cubemark.display.grid_board import print_grid_board
from cubemark.display.ratings import print_voxel_board
from cubemark.display.scene_board import print_scene_board
from cubemark.platform import LEADERBOARD_SERVICES, Platform
from cubemark.terminal import JsonFlag, command_app, print_json
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.base import Shape
from cubemark_schema.errors import BadInput
from cubemark_voting import local as arena

BoardT = TypeVar("BoardT", bound=Shape)

app = command_app()


@dataclass(frozen=True)
class TrackBoard(Generic[BoardT]):
    """How to get a track's leaderboard for a suite, and how to print it."""

    fetch: Callable[..., BoardT]
    show: Callable[[BoardT], None]


BOARDS: dict[str, TrackBoard[Any]] = {
    "voxel": TrackBoard(arena.leaderboard, print_voxel_board),
    "grid": TrackBoard(lambda runtime, suite: runtime.client(ScoringClient).grid_leaderboard(suite), print_grid_board),
    "scene": TrackBoard(
        lambda runtime, suite, **choices: runtime.client(ScoringClient).scene_leaderboard(suite, **choices),
        print_scene_board,
    ),
}


@app.command()
def leaderboard(
    suite: SuiteArgument,
    judge: JudgeOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a suite's leaderboard. No server needs to be running.

    Example: `cubemark leaderboard voxel-256`
    """
    with Platform() as platform:
        name = platform.runtime.client(GenerationClient).describe(suite).track
        if judge and name != "scene":
            raise BadInput(f"{suite} is a {name} suite, which has no judge. Leave out --judge.")
        track = BOARDS[name]
        platform.worker(*LEADERBOARD_SERVICES).drain()
        board = track.fetch(platform.runtime, suite, **({"judge": judge} if judge else {}))
    if as_json:
        print_json(board)
    else:
        track.show(board)
