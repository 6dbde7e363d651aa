"""The scene track's part in the site."""

from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.boards import NO_JUDGE
from cubemark_schema.scene.boards import SceneEntry, SceneLeaderboard, SceneRow
from cubemark_web.pages import scene
from cubemark_web.tracks import HomeExample, WebPart
from cubemark_web.visitor import api


def scenes_of(board: SceneLeaderboard, row: SceneRow) -> list[SceneEntry]:
    if board.private:
        return []
    results = api(ScoringClient).scene_results(board.suite, row.model, board.judge.id if board.judge else NO_JUDGE)
    return [entry for entry in results.entries if entry.provenance == row.provenance]


def best_scene(board: SceneLeaderboard) -> HomeExample | None:
    entries = scenes_of(board, board.rows[0]) if board.rows else []
    best = max((entry for entry in entries if entry.scene_id), key=lambda entry: entry.score, default=None)
    return HomeExample(best.scene_id, best.provenance == "demo") if best and best.scene_id else None


PART = WebPart(
    blueprints=[scene.blueprint],
    links={"Scenes": "scene.show"},
    invitation=("See the scenes", "scene.show"),
    example=best_scene,
    model_details=scenes_of,
)
