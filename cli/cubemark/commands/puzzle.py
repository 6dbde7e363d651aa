"""`cubemark puzzle`."""

import re
import shlex
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from cubemark.commands.options import ForceFlag, out_option
from cubemark.display.counting import with_progress
from cubemark.outputs import check_writable, write_generated
from cubemark.terminal import JsonFlag, command_app, print_json, printable
from cubemark_generation import local as generation
from cubemark_schema.errors import BadInput
from cubemark_schema.puzzle.puzzles import SUITE_LEVELS, FamilyName

app = command_app()

_FAMILIES: tuple[FamilyName, ...] = get_args(FamilyName)
_TEXT_ONLY = ["pack", "pipes"]


@app.callback()
def puzzle() -> None:
    """Generate puzzles, to test with or to train on.

    Example: `cubemark puzzle generate --seed 80417265593 -o held-out.yaml`

    A suite file may also be written by hand. A cell is `[x, y, z]`, from 0, and y is up:

    ```yaml
    track: puzzle
    puzzles:
      - id: domino-and-bar
        family: pack
        size: [5, 1, 1]
        pieces: {A: [[0,0,0], [0,1,0]], B: [[0,0,0], [0,0,1], [0,0,2]]}
      - id: detour
        family: pipes
        size: [3, 1, 2]
        ends: {A: [[0,0,0], [2,0,0]]}
        rock: [[1,0,0]]
        fill: true
      - id: post
        family: copy
        size: [2, 3, 2]
        boxes: [[red, 0,0,0, 0,2,0], [blue, 1,2,0, 1,2,0]]
    ```
    """


@app.command()
def generate(
    seed: Annotated[int, typer.Option(min=0, max=10**38, help="Whoever knows it can make the same puzzles.")],
    output: Annotated[Path, out_option("A suite takes this file's name. It ends in .yaml, or .jsonl for training.")],
    family: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="`pack`, `pipes` or `copy`. May be repeated.", show_default="pack, pipes"),
    ] = None,
    level: Annotated[
        list[str] | None,
        typer.Option(metavar="N", help="Such as `9` or `9-12`. May be repeated.", show_default="1-8"),
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=100_000, help="How many for each family and level.")] = 10,
    split: Annotated[
        Literal["test", "train"],
        typer.Option(help="`train` writes chat examples, which share no puzzle with any test."),
    ] = "test",
    public: Annotated[
        bool, typer.Option("--public", help="Let the site show the suite's puzzles and answers.")
    ] = False,
    force: ForceFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a private suite of new puzzles, or training examples. The same options always give the same bytes.

    Choose a long seed for a private suite, since a short one can be guessed.

    Example, harder than the built-in suites: `cubemark puzzle generate --seed 80417265593 -o hard.yaml --level 9-12`

    Example, for training: `cubemark puzzle generate --seed 1 -o lessons.jsonl --split train --level 3 --count 100`
    """
    from cubemark_tracks.puzzle.generator import numbered_puzzles

    training, families, levels = split == "train", _families(family or _TEXT_ONLY), _levels(level or ())
    if training and output.suffix.lower() in (".yaml", ".yml"):
        raise BadInput(f"Training examples are JSON Lines, not a suite. End the name {output} with .jsonl.")
    if not training and output.suffix.lower() not in (".yaml", ".yml", ""):
        raise BadInput(f"Cannot write a suite to {output}. End its name with .yaml, or add --split train for examples.")
    check_writable(output)
    total = len(families) * len(levels) * count
    puzzles = with_progress(numbered_puzzles(seed, families, levels, count, training=training), total, "puzzles")
    lines = (
        generation.puzzle_training_lines(puzzles)
        if training
        else generation.puzzle_suite_lines(puzzles, private=not public)
    )
    with closing(puzzles):
        write_generated(output, lines, total, force=force)
    if as_json:
        print_json({"path": str(output), "puzzles": total, "families": families, "levels": levels, "split": split})
    elif training:
        print(printable(f"Saved {output}."))
    else:
        print(
            printable(f"Saved {output}. Run it with `cubemark run {shlex.quote(str(output))} --model PROVIDER/NAME`.")
        )


def _families(given: Iterable[str]) -> list[FamilyName]:
    names = {name.strip().lower() for text in given for name in text.split(",")}
    if unknown := names.difference(_FAMILIES):
        raise BadInput(f"There is no family {min(unknown)[:40]!r}. Choose from {', '.join(_FAMILIES)}.")
    return [name for name in _FAMILIES if name in names]


def _levels(given: Iterable[str]) -> list[int]:
    levels: set[int] = set()
    for text in (part.strip() for option in given for part in option.split(",")):
        span = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", text)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise BadInput(f"--level takes a number from 1 up, or a range such as 9-12, not {text[:40]!r}.")
        levels.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(levels or SUITE_LEVELS)
