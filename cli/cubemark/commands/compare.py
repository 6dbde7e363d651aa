"""`cubemark compare`."""

import threading
import webbrowser
from collections.abc import Sequence
from typing import Annotated

import typer

from cubemark import comparing
from cubemark.commands.options import JudgeOption
from cubemark.display.tables import print_comparison
from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, note, print_json
from cubemark_schema.errors import BadInput
from cubemark_voting import local as voting

app = command_app()


@app.command()
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A model, named as on the leaderboards.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The model to compare it with.")],
    suites: Annotated[
        list[str] | None, typer.Option("--suite", metavar="SUITE", help="Only this suite. May be repeated.")
    ] = None,
    judge: JudgeOption = None,
    vote: Annotated[
        bool, typer.Option("--vote", help="First vote on their builds or scenes, blind, in a browser.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="For --vote. 0 takes any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="With --vote, open the page as well as print its address.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Say whether model A is better than model B, on each suite that both have run. It calls no model.

    Only tasks that both have are paired. Each difference comes with its 95% interval, and the verdict is "cannot tell"
    unless the evidence is enough. Your own votes stay off the leaderboards, and Ctrl-C loses none.

    Example: `cubemark compare mock/good mock/plain --vote`
    """
    with Platform() as platform:
        if vote:
            _vote(platform, comparing.blind_passes(platform, a, b, suites or ()), port, browser)
        comparison = comparing.compare(platform, a, b, suites or (), judge)
    if as_json:
        print_json(comparison)
    else:
        print_comparison(comparison)


def _vote(platform: Platform, passes: "Sequence[voting.BlindPass]", port: int, browser: bool) -> None:
    if not passes:
        raise BadInput("--vote is for voxel builds and scenes, and these models share neither. Run both on a suite.")
    names = ", ".join(each.suite.name for each in passes)

    def announce(address: str) -> None:
        note(f"Vote on {names} at {address}\nCtrl-C stops, and the same command goes on from there.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    if any(each.matchups() for each in passes):
        voting.serve_passes(passes, platform, port, announce)
    else:
        note(f"Nothing in {names} awaits your vote.")
