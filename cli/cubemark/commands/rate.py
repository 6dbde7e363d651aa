"""`cubemark rate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated
from unicodedata import normalize

import typer

from cubemark.display.tables import print_table
from cubemark.terminal import JsonFlag, command_app, note, print_json, warn
from cubemark_schema.display.boards import ratings_table
from cubemark_schema.errors import BadInput
from cubemark_schema.text.reading import read_text
from cubemark_voting.local import (
    MAX_FILE_BYTES,
    FittedVotes,
    fit_votes,
    rank,
    rank_at_equal_size,
    read_votes,
)

app = command_app()


@app.command()
def rate(
    file: Annotated[Path, typer.Argument(metavar="VOTES.csv", help="One vote in each row, as CSV or JSON Lines.")],
    equal_size: Annotated[
        bool, typer.Option("--equal-size", help="Control for block count, from the columns blocks_a and blocks_b.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Rate models from a file of votes, by the arena's method.

    The file needs the columns `model_a`, `model_b` and `winner`. A winner is `model_a`, `model_b`, `tie` or
    `both_bad`; MineBench's and LMArena's labels work too. With `voter_id`, `address_id` and `prompt_id`, as in a
    board's export, each voter's weight is capped and the intervals allow for clusters.

    Example: `cubemark rate votes.csv --json`
    """
    votes = fit_votes(read_votes(read_text(file, MAX_FILE_BYTES), str(file)))
    _note_what_is_allowed_for(votes)
    _warn_of_lookalikes(votes.log.models)
    if not equal_size:
        result, extra = rank(votes), {}
    elif controlled := rank_at_equal_size(votes):
        result, effect = controlled
        extra = {"points_per_doubling": dict(zip(("points", "lower", "upper"), effect, strict=True))}
        note("Twice the blocks is worth {:+.0f} points ({:+.0f} to {:+.0f}), which is taken out.".format(*effect))
    else:
        raise BadInput(f"{file} has no block counts. Add the columns blocks_a and blocks_b, or drop --equal-size.")
    if as_json:
        print_json(result.model_dump(mode="json") | extra)
    else:
        print_table(ratings_table(result))


def _note_what_is_allowed_for(votes: FittedVotes) -> None:
    if clusters := [name for name, found in (("voter", votes.voters), ("prompt", votes.prompts)) if found]:
        note(f"The intervals allow for votes clustered by {' and by '.join(clusters)}.")
    weights = votes.comparisons.weight
    if capped := int((weights < weights.max()).sum()):
        note(f"{capped:,} votes weigh less than others, under the cap on each voter and address.")


def _warn_of_lookalikes(models: Iterable[str]) -> None:
    spellings: dict[str, str] = {}
    for model in models:
        if (first := spellings.setdefault(normalize("NFKC", model).casefold().rstrip("."), model)) != model:
            warn(f"{first!r} and {model!r} are rated as two models. If they are one, spell it one way.")
