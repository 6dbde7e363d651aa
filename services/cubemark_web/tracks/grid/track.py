"""The grid track's part in the site."""

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.simulation import SimulationClient
from cubemark_schema.grid.boards import GridLeaderboard, GridRow, GridTaskResult
from cubemark_web.pages import grid
from cubemark_web.tracks import HomeExample, WebPart
from cubemark_web.visitor import api


def example(_board: GridLeaderboard) -> HomeExample:
    return HomeExample(api(SimulationClient).families()[0].example.model_dump_json())


def first_mistakes(board: GridLeaderboard, row: GridRow) -> list[GridTaskResult]:
    """The shortest history that a model got wrong in each family, where a mistake is easiest to trace."""
    if board.private:
        return []
    results = api(ScoringClient).grid_results(board.suite, row.model).results
    wrong = [result for result in results if result.wrong_cells and result.provenance == row.provenance]
    first: dict[str, GridTaskResult] = {}
    for result in sorted(wrong, key=lambda result: (result.history_length, result.dimension)):
        first.setdefault(result.family, result)
    return sorted(first.values(), key=lambda result: result.family)


PART = WebPart(
    blueprints=[grid.blueprint],
    links={"Rules": "grid.show", "Replay": "grid.replay", "Practice": "grid.practice"},
    invitation=("Try one yourself", "grid.practice"),
    example=example,
    model_details=first_mistakes,
    task_page="grid.replay",
)
