"""`cubemark scene generate`."""

from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import out_option
from cubemark.outputs import check_writable, write
from cubemark.terminal import JsonFlag, note, print_json, printable
from cubemark_generation import local as generation
from cubemark_schema.errors import BadInput


def generate(
    seed: Annotated[int, typer.Option(min=0, max=10**38, help="Whoever knows it can make the same cases.")],
    output: Annotated[Path, out_option("The suite takes this file's name.", "FILE.yaml")] = Path("scene-private.yaml"),
    count: Annotated[int, typer.Option(min=1, max=1000, help="How many cases.")] = 140,
    as_json: JsonFlag = False,
) -> None:
    """Write a private suite of generated cases. Choose a long seed: a short one can be guessed.

    Example: `cubemark scene generate --seed 80417265593 -o held-out.yaml`
    """

    if seed == generation.PUBLIC_SEED:
        raise BadInput(f"Seed {seed} makes the public cases of scene-full-2. Choose another.")
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise BadInput(f"Cannot write a suite to {output}. End its name with .yaml.")
    check_writable(output)
    note(f"Making {count} cases, and solving each to prove that it can be done.")
    data = generation.private_suite_text([each.case for each in generation.generate_cases(seed, count)]).encode()
    if output.exists() and output.read_bytes() != data:
        raise BadInput(f"{output} holds something else. Remove it, or name another file with -o.")
    write(output, data)
    if as_json:
        print_json({"path": str(output), "cases": count})
    else:
        print(printable(f"Saved {output}. Run it with `cubemark run {output} --model PROVIDER/NAME`."))
