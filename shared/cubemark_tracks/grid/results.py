"""What a leaderboard keeps of an answer, whether it came from a run or was sent in."""

from cubemark_schema.grid.boards import GridReference, GridResult
from cubemark_tracks.grid.scores import answered_state, score_answer
from cubemark_tracks.grid.worlds import World


def result_of(
    reference: GridReference, response: str | None, *, hit_token_limit: bool = False
) -> tuple[GridResult, str | None]:
    """A result that is fit to show in public, and why the answer is no valid state, which may quote it."""
    world, final = World(tuple(reference.shape), tuple(reference.values)), tuple(reference.final)
    score = score_answer(world, tuple(reference.initial), final, response, hit_token_limit=hit_token_limit)
    if score.valid_state:
        state = final if score.em else answered_state(world, response or "")
        return GridResult(score=score, answer=list(state or ())), None
    error = "The answer is not a valid state."
    if not score.valid_json:
        error = "The reply does not end with a complete JSON object."
    return GridResult(score=score.model_copy(update={"score_error": error}), answer=None), score.score_error


def failure_name(result: GridResult) -> str:
    return "invalid_state" if result.score.valid_json else "no_json"
