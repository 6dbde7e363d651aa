"""`cubemark runs`."""

import json
from typing import Annotated

import typer

from cubemark import entrant_changes, running
from cubemark.commands.options import OutOption
from cubemark.commands.runs import export, importing
from cubemark.commands.runs.export import ModelOption, SuiteOption
from cubemark.display.progress import Notices
from cubemark.display.runs import cost_of, runs_table, samples_table, score_text, state_of
from cubemark.display.submissions import submissions_table
from cubemark.outputs import check_in_folder, text_output
from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, console, note, print_json, printable, table
from cubemark_generation.local import Reports, tool_results, waiting_judge_batches, write_predictions
from cubemark_generation.local import rescore as rescore_run
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_schema.errors import BadInput, NotFound
from cubemark_schema.formats import counted, usd
from cubemark_schema.runs import Attempt, RunDetail, Sample, ToolResult
from cubemark_schema.tracks import track_named
from cubemark_scoring import local as scoring

MOST_LISTED = 100

app = command_app()


@app.callback(invoke_without_command=True)
def runs(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List, show, import, export, withdraw, cancel and rescore runs. With no command, list them.

    Example: `cubemark runs export --suite voxel-256 -o results.csv`
    """
    if context.invoked_subcommand is None:
        list_runs(as_json=as_json)


@app.command("list")
def list_runs(
    suite: SuiteOption = None,
    model: ModelOption = None,
    every: Annotated[
        bool, typer.Option("--all", help=f"List more than the newest {MOST_LISTED}, as --json does.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """List runs, and the answers that were imported or published, newest first. Judges' waiting batches follow.

    Example: `cubemark runs list --suite voxel-256`
    """
    with Platform() as platform:
        found = _reports_of(platform).runs(suite, model, limit=None if as_json or every else MOST_LISTED + 1)
        answers = scoring.Submissions(platform.runtime.database).published(suite, model)
        batches = [
            batch
            for batch in waiting_judge_batches(platform.runtime)
            if suite in (None, batch.suite) and model in (None, batch.judge)
        ]
    if as_json:
        print_json({"runs": found, "answers": answers, "judge_batches": batches})
        return
    if found or answers:
        shown = found if every else found[:MOST_LISTED]
        console().print(*[runs_table(shown)] * bool(found), *[submissions_table(answers)] * bool(answers))
        if len(shown) < len(found):
            note(f"These are the newest {MOST_LISTED} runs. `cubemark runs list --all` lists the rest.")
    elif not batches:
        note("There are no such runs yet. Try `cubemark run voxel-64 --model mock/good`.")
    for batch in batches:
        print(
            printable(
                f"The judge {batch.judge} has {counted(batch.calls, 'request')} on {batch.suite} waiting in "
                f"{batch.id or 'a batch that is not yet confirmed'}, cost up to {usd(batch.most_usd)}. "
                "Repeat its `cubemark arena judge` command to collect them, or add --cancel."
            )
        )


@app.command()
def show(
    run: Annotated[str, typer.Argument(help="A run's id.")],
    task: Annotated[str | None, typer.Option(help="Print this task's prompts and raw replies.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a run's settings and samples, and why any failed.

    Example: `cubemark runs show RUN --task castle`
    """
    with Platform() as platform:
        detail = _reports_of(platform).detail(run)
        if task is not None:
            samples = [sample for sample in detail.samples or [] if sample.task_id == task]
            if not samples:
                raise NotFound(f"That run has no task {task!r}. `cubemark runs show {run}` lists them.")
            _print_exchanges(platform, samples, as_json)
        elif as_json:
            print_json(detail)
        else:
            _print_detail(detail)


app.command("import")(importing.import_results)
app.command()(importing.withdraw)
app.command()(export.export)


@app.command()
def predictions(
    run: Annotated[str, typer.Argument(help="A run whose tasks each take one reply, as grid and puzzle tasks do.")],
    out: OutOption = None,
    repeat: Annotated[int, typer.Option(min=1, help="Which sample of each task, if the run has several.")] = 1,
) -> None:
    """Write a run's replies as a file of answers, which `submit`, `runs import`, `grid evaluate` and Grid-Bench read.

    Example: `cubemark runs predictions RUN -o answers.jsonl`
    """
    check_in_folder(out)
    with Platform() as platform:
        reports = _reports_of(platform)
        track = track_named(reports.detail(run).run.track)
        if not track.score or track.uses_tools:
            raise BadInput(f"That is a {track.name} run. `cubemark runs export {run} --replies` writes its replies.")
        results = [result for result in reports.results(run, replies=True) if result.repeat == repeat - 1]
    if not results:
        raise NotFound(f"That run has no repeat {repeat}. `cubemark runs show {run}` lists its samples.")
    with text_output(out) as file:
        write_predictions(file, results)


@app.command()
def cancel(
    run_ids: Annotated[list[str], typer.Argument(metavar="RUN", help="Ids from `cubemark runs`.")],
    as_json: JsonFlag = False,
) -> None:
    """Stop runs, whichever command or server is working on them. What is finished or in flight is kept.

    Batches are cancelled at the provider, which needs its key and can take some minutes.

    Example: `cubemark runs cancel RUN`
    """
    with Platform() as platform:
        reports = _reports_of(platform)
        running.cancel(platform, [reports.detail(run_id).run.id for run_id in run_ids], Notices())
        found = [reports.detail(run_id).run for run_id in run_ids]
    if as_json:
        print_json({"runs": found})
        return
    console().print(runs_table(found))
    if any(run.pending for run in found):
        note("No new call is made. Calls in flight finish and are kept, and `cubemark run` would continue from there.")


@app.command()
def rename(
    old: Annotated[str, typer.Argument(help="A model's label, as `cubemark runs` shows it.")],
    new: Annotated[str, typer.Argument(help="Its new label.")],
    as_json: JsonFlag = False,
) -> None:
    """Change the label of a model on its runs and on every leaderboard. Its scores and votes are kept.

    Example: `cubemark runs rename openai/policy step-1000`
    """
    with Platform() as platform:
        entrant_changes.rename(platform, old, new)
    if as_json:
        print_json({"old": old, "new": new})
    else:
        print(printable(f"{old} is now listed as {new}."))


@app.command()
def rescore(
    run_ids: Annotated[list[str], typer.Argument(metavar="RUN", help="Ids from `cubemark runs`.")],
    as_json: JsonFlag = False,
) -> None:
    """Execute and score saved replies again. No model is called.

    Example: `cubemark runs rescore RUN`
    """
    with Platform() as platform:
        changes = [changed for run_id in run_ids for changed in rescore_run(platform.runtime, run_id)]
        platform.update_leaderboards()
    if as_json:
        print_json({"rescored": len(changes), "changed": sum(changes)})
    else:
        print(f"Rescored {len(changes)} samples; {sum(changes)} changed.")


def _reports_of(platform: Platform) -> Reports:
    return Reports(platform.runtime.database, operator=True, scoring=platform.runtime.client(ScoringClient))


def _print_detail(detail: RunDetail) -> None:
    run, samples = detail.run, detail.samples or []
    lost = f"{counted(run.lost_calls, 'request')} that left no reply"
    waiting = f"{counted(run.waiting, 'request')} in {', '.join(run.batch_ids) or 'a batch that is not yet confirmed'}"
    facts = table("", "")
    facts.show_header = False
    for name, value in {
        "Model": f"{run.model} ({run.provenance})",
        "Settings": json.dumps(run.settings, ensure_ascii=False),
        "Suite": run.suite,
        "Fingerprint": run.fingerprint,
        "Started": f"{run.started_at:%Y-%m-%d %H:%M} UTC, Cubemark {run.version}",
        "State": f"{run.state}: {run.stop_detail}" if run.stop_detail else state_of(run),
        run.score_name or "Score": "" if run.score is None else score_text(run, run.score),
        "Cost": cost_of(run),
        "Possibly billed": f"{usd(run.possibly_billed_usd)} of that, for {lost}" if run.possibly_billed_usd else "",
        "Judge's cost": f"{cost_of(bill)}, for {counted(bill.calls, 'call')}" if (bill := detail.judge_bill) else "",
        "Waiting": f"{waiting}, cost up to {usd(run.waiting_usd)}" if run.waiting else "",
        "Warnings": "\n".join(run.warnings),
    }.items():
        if value:
            facts.add_row(name, printable(value))
    console().print(facts, "", samples_table(run, samples))
    for sample in samples:
        if sample.error:
            print(printable(f"\n{sample.task_id}{'' if sample.outcome else ' (pending)'}: {sample.error}"))


def _print_exchanges(platform: Platform, samples: list[Sample], as_json: bool) -> None:
    reports = _reports_of(platform)
    unanswered = [request for sample in samples for request in reports.unanswered(sample.id)]
    if as_json:
        attempts = [attempt for sample in samples for attempt in reports.attempts(sample.id)]
        print_json({"attempts": attempts, "unanswered": unanswered})
        return
    for request in unanswered:
        billed = ", possibly billed" if request.billed else ""
        print(printable(f"--- No reply at {request.at:%Y-%m-%d %H:%M:%S} UTC{billed}\n{request.detail}\n"))
    for sample in samples:
        results = tool_results(platform.runtime, sample.id)
        for attempt in reports.attempts(sample.id):
            _print_attempt(attempt, [result for result in results if result.attempt == attempt.number])


def _print_attempt(attempt: Attempt, results: list[ToolResult]) -> None:
    told = [result.text + " [picture]" * len(result.pictures) for result in results]
    for heading, text in {
        "prompt": attempt.prompt.user,
        "reply": attempt.reply.text,
        "tool calls": "\n".join(f"{call.name} {call.arguments}" for call in attempt.reply.tool_calls) or None,
        "tool results": "\n".join(told) or None,
        "the server said": None if attempt.error else attempt.reply.detail,
        "error": attempt.error,
    }.items():
        if text is not None:
            print(printable(f"--- Attempt {attempt.number}, {heading}\n{text}\n"))
