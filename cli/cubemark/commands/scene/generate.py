"""`cubemark scene generate`."""

import shlex
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import ForceFlag, out_option
from cubemark.display.counting import with_progress
from cubemark.outputs import check_writable, write_generated
from cubemark.terminal import JsonFlag, print_json, printable
from cubemark_generation import local as generation
from cubemark_schema.errors import BadInput


def generate(
    seed: Annotated[int, typer.Option(min=0, max=10**38, help="Whoever knows it can make the same cases.")],
    output: Annotated[Path, out_option("The suite takes this file's name.", "FILE.yaml")] = Path("scene-private.yaml"),
    count: Annotated[int, typer.Option(min=1, max=1000, help="How many cases.")] = 140,
    force: ForceFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a private suite of generated cases. Choose a long seed: a short one can be guessed.

    Each case is solved as it is made, to prove that it can be done.

    Example: `cubemark scene generate --seed 80417265593 -o held-out.yaml`
    """

    if seed == generation.PUBLIC_SEED:
        raise BadInput(f"Seed {seed} makes the public cases of scene-full-2. Choose another.")
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise BadInput(f"Cannot write a suite to {output}. End its name with .yaml.")
    check_writable(output)
    with closing(with_progress(generation.generate_cases(seed, count), count, "cases")) as proved:
        write_generated(output, generation.scene_suite_lines(each.case for each in proved), count, force=force)
    if as_json:
        print_json({"path": str(output), "cases": count})
    else:
        command = f"cubemark run {shlex.quote(str(output))} --model PROVIDER/NAME"
        print(printable(f"Saved {output}. Run it with `{command}`."))
