"""`cubemark runs import` and `cubemark runs withdraw`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from cubemark import exporting
from cubemark.bundles.loading import load_bundle
from cubemark.bundles.reading import is_bundle
from cubemark.display.submissions import missing_text, problems_text, result_text
from cubemark.entrant_changes import withdraw_run
from cubemark.extras import require_extra
from cubemark.harnesses import is_inspect_log
from cubemark.platform import Platform
from cubemark.running import find_suite, save_suite
from cubemark.submissions.submitting import packed
from cubemark.terminal import JsonFlag, note, print_json, printable, warn
from cubemark_schema.errors import BadInput, CubemarkError
from cubemark_schema.formats import counted
from cubemark_schema.run_bundles import ImportedBundle
from cubemark_schema.submissions import ImportedAnswers, Submission
from cubemark_schema.text.names import tidy
from cubemark_schema.text.problem_lists import short_list
from cubemark_schema.tracks import track_named
from cubemark_scoring import local as scoring


def import_results(
    file: Annotated[Path, typer.Argument(help="Answers as `cubemark submit` takes them, a bundle or a log.")],
    suite: Annotated[str | None, typer.Option(help="A suite's name, or its file. A log names its own.")] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="The name to list the results under.")] = None,
    revision: Annotated[str | None, typer.Option(help="Tells apart checkpoints of one model, as in a run.")] = None,
    cost_usd: Annotated[float | None, typer.Option(help="For answers: what they all cost you.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score answers that were made elsewhere, and list them beside your runs as `rescored`. It needs no server or key.

    Repeating it changes nothing. Another file under the same name takes its place, until that one is withdrawn.

    Given a bundle from `cubemark runs export`, it scores every reply again, and exits with 1 unless all numbers agree.

    Given a log from `inspect eval cubemark/suite`, it rescores the replies, and keeps their tokens and cost.

    Example: `cubemark runs import answers.jsonl --suite grid-quick --model policy --revision step-1000`
    """
    revision = _checked_revision(revision) if revision else None
    with packed(file) as path:
        if is_inspect_log(path):
            if cost_usd is not None:
                raise BadInput("A log has its own costs. To set prices, give `inspect eval` a --model-cost-config.")
            _import_log(path, suite, model, revision, as_json)
        elif is_bundle(path):
            if suite or model or revision or cost_usd is not None:
                raise BadInput(f"{file} is a bundle, which names its own suites and models. Give only the file.")
            _import_bundle(path, as_json)
        elif suite and model:
            _import_answers(path, file, suite, model, revision, cost_usd, as_json)
        else:
            raise BadInput(
                f"{file} is neither a whole bundle nor an Inspect log. "
                "If it holds answers, say whose, with --suite and --model."
            )


def withdraw(
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="Ids from `cubemark runs`.")],
    reason: Annotated[str | None, typer.Option(help="Why, for the record. It is no secret.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Take imported answers or runs, a team's submission or an outside agent's run off the leaderboards.

    Nothing is deleted, and what stood before comes back. Importing the same file again brings an import back.

    Example: `cubemark runs withdraw sub_5f1c0de2a9b34c7788aa`
    """
    with Platform() as platform:
        selection = exporting.select(platform.runtime, ids, None, None)
        sharing = {run.id: withdraw_run(platform, run.id, reason) for run in selection.runs}
        answers = [scoring.withdraw(platform.runtime, each.id, reason) for each in selection.submissions]
        platform.update_leaderboards()
    for run_id, others in sharing.items():
        if standing := [other for other in others if other not in sharing]:
            warn(f"The samples that {run_id} shares with {', '.join(standing)} stay, until that is withdrawn too.")
    if as_json:
        print_json({"withdrawn": answers, "runs": selection.runs})
        return
    for run in selection.runs:
        print(printable(f"Withdrew {run.id}, {run.model} on {run.suite}."))
    for each in answers:
        restored = f" {each.replaces} stands again." if each.replaces and not each.replaced_by else ""
        print(printable(f"Withdrew {each.id}, {each.label} on {each.suite}.{restored}"))


def _checked_revision(revision: str) -> str:
    """It becomes part of a name on the leaderboards, so it has to meet the same rules."""
    try:
        return tidy(revision)
    except BadInput as error:
        raise BadInput(f"--revision:{str(error).removeprefix('model:')}") from None


def _import_answers(
    path: Path, given: Path, suite: str, model: str, revision: str | None, cost_usd: float | None, as_json: bool
) -> None:
    """`path` is the file that was given, or a zip of the folder."""
    with path.open("rb") as answers, Platform() as platform:
        found = find_suite(platform.runtime, suite)
        save_suite(platform.runtime, found)
        imported = scoring.import_answers(platform.runtime, answers, found.suite, model, cost_usd, revision)
        platform.update_leaderboards()
    if as_json:
        print_json(imported)
    validation = imported.validation
    if validation.missing and validation.answered:
        warn(missing_text(validation))
    if imported.submission is None:
        raise BadInput(f"{problems_text(given, validation)}\nNothing was imported.")
    for warning in imported.submission.warnings:
        warn(warning)
    if not as_json:
        _print_import(imported, imported.submission)


def _print_import(imported: ImportedAnswers, submission: Submission) -> None:
    print(printable(result_text(submission)))
    if not imported.is_new:
        note("This file was imported before, so nothing has changed.")
    elif submission.replaces:
        note(f"It takes the place of {submission.replaces}.")
    if submission.is_on_trust:
        note("These scores could not be recomputed, so they are listed beside the leaderboard and never ranked.")
    elif track_named(submission.track).judged:
        note(f"No judge was called. `cubemark scene judge {submission.suite}` judges these scenes.")
    note(f"To undo it: cubemark runs withdraw {submission.id}")


def _import_log(file: Path, suite: str | None, model: str | None, revision: str | None, as_json: bool) -> None:
    require_extra("inspect", "inspect_ai", "Reading an Inspect log")
    from cubemark.harnesses.inspect_logs import load_log

    with Platform() as platform:
        run, errors = load_log(platform, file, suite, model, revision)
    if errors:
        warn(f"Left out {counted(errors, 'sample')} that ended in an error. `inspect eval-retry` asks for them again.")
    if as_json:
        print_json({"run": run, "left_out": errors})
        return
    print(printable(f"Rescored {run.model} on {run.suite}, as the run {run.id}."))
    note(f"Tokens and costs are taken on trust. `cubemark leaderboard {run.suite}` now lists it.")
    note(f"To undo it: cubemark runs withdraw {run.id}")


def _import_bundle(file: Path, as_json: bool) -> None:
    with Platform() as platform:
        note("Checking the bundle's numbers. If you stop this, the same command goes on.")
        imported = load_bundle(platform, file)
    if as_json:
        print_json(imported)
    else:
        _print_bundle(imported)
    if not imported.agrees:
        lines = [
            f"{each.model} on {each.suite}, {each.task_id}: {'; '.join(each.differences)}"
            for each in imported.disagreements
        ]
        heading = f"The bundle's numbers do not agree for {counted(len(imported.disagreements), 'sample')}."
        raise CubemarkError(short_list(f"{heading} The leaderboards here show what was recomputed.", lines))


def _print_bundle(imported: ImportedBundle) -> None:
    counts = f"{counted(imported.samples, 'sample')} by {counted(len(imported.models), 'model')}"
    print(f"{'Checked' if imported.already_here else 'Rescored'} {counts}, on {', '.join(imported.suites)}.")
    if imported.already_here:
        which = ", ".join(imported.already_here) if imported.ids else "all of its replies"
        print(f"This home already has {which}. They were not added again, and their stored scores were used.")
    for there, here in imported.models.items():
        if there != here:
            print(printable(f"{there} is listed here as {here}."))
    if imported.agrees:
        print("Every number agrees with the bundle's.")
    verdicts = f", and so are a judge's {counted(imported.verdicts, 'verdict')}" if imported.verdicts else ""
    if imported.ids or imported.verdicts:
        print(f"Tokens and costs are taken on trust{verdicts}.")
    for suite, judges in imported.arena_judges.items():
        for judge in judges:
            note(f"For its judge's ratings: cubemark leaderboard {suite} --rated --judge {shlex.quote(judge)}")
    if imported.already_here:
        note("To score every reply again, import the bundle with CUBEMARK_HOME set to a new folder.")
    if imported.ids:
        note(f"To undo it: cubemark runs withdraw {' '.join(imported.ids)}")
