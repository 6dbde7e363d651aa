"""`cubemark grid generate`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from cubemark.commands.options import ForceFlag, out_option
from cubemark.display.counting import counting
from cubemark.terminal import JsonFlag, note, print_json, warn
from cubemark_schema.errors import BadInput
from cubemark_simulation import local as simulation


def generate(
    out: Annotated[Path, out_option("The folder to write.", "DIR")],
    seed: Annotated[int, typer.Option(help="0 gives the public set. For a private one, use a long random number.")] = 0,
    family: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Such as `metric_paint` or `paint`. May be repeated.")
    ] = None,
    shape: Annotated[
        list[str] | None,
        typer.Option(metavar="AxB", help="Such as `8x8x8`. May be repeated.", show_default="16x16, 6x6x7, 4x4x4x4"),
    ] = None,
    history: Annotated[
        str,
        typer.Option(
            metavar="T",
            help="The longest history, up to 4096, which is also cut at 0, 1, 8, 16, 32... "
            "Or exactly these lengths: `10,100`, or `100,` for one.",
        ),
    ] = "64",
    trajectories: Annotated[int, typer.Option(help="How many for each family, shape and workload.")] = 8,
    split: Annotated[
        Literal["test", "train"], typer.Option(help="`train` adds chat.jsonl, and shares no trajectory with any test.")
    ] = "test",
    intermediate_states: Annotated[
        bool, typer.Option("--intermediate-states", help="Training replies show the state after every event.")
    ] = False,
    force: ForceFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Generate a set in Grid-Bench's design and layout. The same options always give the same bytes.

    Example, private and harder: `cubemark grid generate --out hard --seed 804716253398174 --shape 24x24 --history 256`

    Example, for training: `cubemark grid generate --out lessons --split train --intermediate-states`
    """
    from cubemark.all_cores import parallel_map

    if intermediate_states and split != "train":
        raise BadInput("--intermediate-states is for training examples. Add --split train.")
    lengths = _numbers(history, "--history", "256 or 10,100")
    design = simulation.Design(
        seed=seed,
        split=split,
        families=simulation.families_named(family) if family else simulation.Design.families,
        shapes=tuple(dict.fromkeys(_numbers(text, "--shape", "8x8x8") for text in shape or ()))
        or simulation.Design.shapes,
        history_lengths=tuple(sorted(set(lengths)))
        if "," in history or lengths[1:]
        else simulation.doubling_lengths(lengths[0]),
        repeats=trajectories,
    )
    with parallel_map(design.trajectory_count) as mapper, counting(design.trajectory_count, "trajectories") as advance:
        manifest = simulation.write_set(
            design, out, intermediate_states=intermediate_states, replace=force, advance=advance, mapper=mapper
        )
    if failed := manifest["failed_filters"]:
        name, faults = next(iter(failed.items()))
        warn(
            f"{len(failed)} of the trajectories failed a filter on every try, such as {name}: {faults[0]}. "
            "They are kept, their answers are right, and the manifest lists them. A larger shape avoids this."
        )
    if as_json:
        print_json(manifest)
    else:
        _describe(manifest, out)


def _numbers(text: str, option: str, example: str) -> tuple[int, ...]:
    parts = re.split(r"[x×,\s]+", text.lower().strip("[](), "))
    if not all(re.fullmatch(r"[0-9]{1,9}", part) for part in parts):
        raise BadInput(f"{option} takes whole numbers, such as {example}, not {text!r}.")
    return tuple(map(int, parts))


def _describe(manifest: dict[str, Any], folder: Path) -> None:
    for view, counts in sorted(manifest["views"].items()):
        print(f"{view}: {counts['instances']:,} instances from {counts['trajectories']:,} trajectories")
    note(f"Wrote {', '.join(manifest['sha256'])} and manifest.json in {folder}.")
