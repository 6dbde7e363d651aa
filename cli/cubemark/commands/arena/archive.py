"""`cubemark arena import`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from pydantic import JsonValue, ValidationError

from cubemark.display.counting import counting
from cubemark.platform import Platform
from cubemark.running import find_suite
from cubemark.terminal import JsonFlag, console, print_json, printable, table
from cubemark.voxel.building import build_text
from cubemark_generation import local as generation
from cubemark_runtime.runtime import Runtime
from cubemark_schema.arena.archives import SOURCE_PATTERN, ArchiveReport, Remark
from cubemark_schema.base import explain
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.formats import counted
from cubemark_schema.suites import SUITE_NAME_PATTERN, SuiteWithTasks
from cubemark_schema.text.problem_lists import MOST_LISTED
from cubemark_schema.tracks import VOXEL
from cubemark_voting.local import PROMPT_FILE, ArchiveImport, PromptFolder, prompt_folders, read_names

_LINES_SHOWN = 8


def import_archive(
    suite: Annotated[str, typer.Argument(metavar="SUITE", help="A voxel suite's name, or a suite file.")],
    source: Annotated[
        str,
        typer.Option(
            "--archive",
            "--source",
            metavar="NAME",
            help="A short name for the archive. It is shown after each model's.",
        ),
    ],
    builds: Annotated[Path | None, typer.Option(help="A folder of PROMPT/MODEL.json or .js files.")] = None,
    votes: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A CSV or JSON Lines file. May be repeated.")
    ] = None,
    names: Annotated[Path | None, typer.Option(help="A YAML or JSON file of `old name: new name`.")] = None,
    create: Annotated[bool, typer.Option("--create", help="Make a new SUITE from the prompt.txt files.")] = False,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Import all that has no problem.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List every problem, and store nothing.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Bring in another arena's builds and votes, as `reported`. Importing them again changes nothing.

    Votes need the columns model_a, model_b, winner and prompt. Without --skip-bad, one problem stops it all.

    Example: `cubemark arena import classic --create --archive old-site --builds uploads --votes votes.csv --dry-run`
    """
    if not re.fullmatch(SOURCE_PATTERN, source := source.strip().lower()):
        raise BadInput("Give --archive as up to 40 letters, digits, dots, dashes and underscores, such as old-site.")
    if not (builds or votes):
        raise BadInput("There is nothing to import. Give --builds, --votes or both.")
    folders, mapping = prompt_folders(builds) if builds else [], read_names(names) if names else {}
    with Platform() as platform:
        found = _suite(platform.runtime, suite, folders, create)
        archive = ArchiveImport(platform.runtime, found, source, mapping, build_text)
        with counting(sum(len(folder.builds) for folder in folders), "builds checked") as advance:
            for _ in archive.check_builds(folders):
                advance()
        archive.check_votes(votes or [])
        report = archive.report()
        stopped = bool(report.problems) and not skip_bad
        if not (dry_run or stopped):
            generation.SuiteCatalog(platform.runtime.database).save(found)
            archive.store()
            report = report.model_copy(update={"stored": True})
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    if stopped:
        raise BadInput(f"Problems: {len(report.problems):,}. Correct them, or pass --skip-bad to import the rest.")


def _suite(runtime: Runtime, name: str, folders: Sequence[PromptFolder], create: bool) -> SuiteWithTasks:
    try:
        found = find_suite(runtime, name)
    except NotFound as error:
        if not create:
            raise NotFound(f"{error} --create makes it from the archive's prompts.") from None
        found = _new_suite(name, folders)
    if found.suite.track != VOXEL.name:
        raise BadInput(f"{found.suite.name} is a {found.suite.track} suite, which takes no builds. Name a voxel suite.")
    generation.SuiteCatalog(runtime.database).check_name(found)
    return found


def _new_suite(name: str, folders: Sequence[PromptFolder]) -> SuiteWithTasks:
    prompts: list[JsonValue] = [
        {"id": each.path.name, "prompt": text} for each in folders if (text := each.prompt_or_subject())
    ]
    if not prompts:
        raise BadInput(f"--create needs --builds, with a {PROMPT_FILE} in each prompt's folder.")
    if not re.fullmatch(SUITE_NAME_PATTERN, name):
        raise BadInput("Name the suite with up to 64 small letters, digits, dots, dashes and underscores.")
    try:
        return generation.make_suite(
            name, "voxel", "The prompts of an imported archive.", *generation.read_voxel_suite({"prompts": prompts})
        )
    except ValidationError as error:
        raise BadInput(f"The archive's prompts do not make a suite: {explain(error)}.") from None


def _print_report(report: ArchiveReport) -> None:
    models = table("In the archive", "Here", "Provenance")
    for name, label in report.models.items():
        models.add_row(printable(name), printable(label), report.provenance)
    counts = table("", ">New", ">Imported before", ">Refused")
    for kind, tally in (("Builds", report.builds), ("Votes", report.votes)):
        counts.add_row(kind, f"{tally.new:,}", f"{tally.known:,}", f"{tally.refused:,}")
    for listing in (models, counts):
        console().print(listing)
        print()
    for kind, remarks in (("warning", report.warnings), ("problem", report.problems)):
        for remark in remarks[:MOST_LISTED]:
            print(printable(f"{kind}: {_place(remark)}: {remark.message}"))
        if rest := len(remarks[MOST_LISTED:]):
            print(f"and {counted(rest, f'more {kind}')}, which --json lists")
    print(f"Stored. `cubemark leaderboard {report.suite}` shows them." if report.stored else "Nothing was stored.")


def _place(remark: Remark) -> str:
    lines = ", ".join(map(str, remark.lines[:_LINES_SHOWN]))
    more = f" and {len(remark.lines) - _LINES_SHOWN:,} more" if len(remark.lines) > _LINES_SHOWN else ""
    return f"{remark.file}, line{'s' * (len(remark.lines) > 1)} {lines}{more}" if lines else remark.file
