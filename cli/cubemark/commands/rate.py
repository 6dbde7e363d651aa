"""`cubemark rate`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from cubemark.boards import print_ratings
from cubemark.terminal import JsonFlag, command_app, note, print_json
from cubemark_schema.text import read_text
from cubemark_voting import ratings
from cubemark_voting.vote_files import MAX_FILE_BYTES, tally_votes

app = command_app()


@app.command()
def rate(
    file: Annotated[Path, typer.Argument(metavar="VOTES.csv", help="A table with one vote in each row.")],
    as_json: JsonFlag = False,
) -> None:
    """Rate models from a CSV file of votes, by the arena's method.

    The file needs the columns `model_a`, `model_b` and `winner`. A winner is `model_a`, `model_b`, `tie` or
    `both_bad`; MineBench's and LMArena's labels work too.

    Example: `cubemark rate votes.csv --json`
    """
    result = ratings.rate(tally_votes(read_text(file, MAX_FILE_BYTES), str(file)))
    _warn_of_lookalikes(row.model for row in result.rows)
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        print_ratings(result)


def _warn_of_lookalikes(models: Iterable[str]) -> None:
    spellings: dict[str, str] = {}
    for model in models:
        if (first := spellings.setdefault(model.casefold(), model)) != model:
            note(f"warning: {first!r} and {model!r} are rated as two models. If they are one, spell it one way.")
