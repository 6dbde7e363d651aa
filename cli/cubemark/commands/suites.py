"""`cubemark suites`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from cubemark.commands.options import SuiteArgument, out_option
from cubemark.extras import require_extra
from cubemark.platform import Platform
from cubemark.running import save_suite
from cubemark.terminal import JsonFlag, command_app, console, note, print_json, printable, table
from cubemark_generation.local import SuiteCatalog, read_suite_file, stratified
from cubemark_schema.errors import CubemarkError
from cubemark_schema.formats import counted

app = command_app()


@app.callback(invoke_without_command=True)
def suites(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List, show and add suites. With no command, list them.

    Example: `cubemark suites show voxel-256`
    """
    if context.invoked_subcommand is None:
        list_suites(as_json)


@app.command("list")
def list_suites(as_json: JsonFlag = False) -> None:
    """List the suites: the built-in ones, and your own.

    Example: `cubemark suites list --json`
    """
    with Platform() as platform:
        found = SuiteCatalog(platform.runtime.database).all()
    if as_json:
        print_json({"suites": found})
        return
    listing = table("Suite", "Track", ">Tasks", "Description")
    for suite in found:
        description = printable(suite.description) + (" (private)" if suite.private else "")
        listing.add_row(suite.name, suite.track, str(suite.task_count), description)
    console().print(listing)


@app.command()
def show(name: SuiteArgument, as_json: JsonFlag = False) -> None:
    """Show a suite's fingerprint, and its tasks in the order that `--limit` takes them.

    Example: `cubemark suites show voxel-256`
    """
    with Platform() as platform:
        found = SuiteCatalog(platform.runtime.database).get(name)
    tasks = stratified(found.tasks)
    if as_json:
        shown = [task.model_dump(include={"id", "stratum", "prompt"}) for task in tasks]
        print_json({**found.suite.model_dump(mode="json"), "tasks": shown})
        return
    listing = table("Task", "Stratum", "Prompt")
    for task in tasks:
        prompt = task.prompt if len(task.prompt) <= 400 else f"{task.prompt[:60]}…"
        listing.add_row(*map(printable, (task.id, task.stratum, prompt)))
    console().print(f"{name}, fingerprint {found.suite.fingerprint}\n", listing)


@app.command()
def add(file: Annotated[Path, typer.Argument(help="A suite file.")]) -> None:
    """Add a suite of your own, or bring it up to date. `cubemark run FILE` does this too.

    Example: `cubemark suites add bridges.yaml`

    ```yaml
    name: bridges
    grid: 128
    palette: simple
    block_limit: 50000
    prompts:
      - A rope bridge over a gorge
      - A stone viaduct with seven arches
    ```

    On the grid track, `data` names a set's folder; without it, the built-in set is narrowed:

    ```yaml
    track: grid
    families: [obstructed_motion]
    history_lengths: [32, 64]
    ```

    On the scene track, each case is written out, or is the path of a case file or a Code4Scene task.yaml:

    ```yaml
    budget: {tool_calls: 40, minutes: 20, usd: 1}
    cases:
      - id: yard
        description: A red barn with three cows.
        packs: [farm]
        requirements: [{thing: barn, colour: red}, {thing: cow, count: 3}]
    ```
    """
    found = read_suite_file(file)
    with Platform() as platform:
        save_suite(platform.runtime, found)
    name = found.suite.name
    note(f"{name} has {counted(found.suite.task_count, 'task')}. Try `cubemark run {name} --model mock/good`.")


@app.command("lm-eval")
def lm_eval(
    suite: Annotated[str, typer.Argument(help="A suite's name, or its file.")],
    output: Annotated[Path, out_option("The folder for `--include_path`.", metavar="DIR")],
    max_tokens: Annotated[int, typer.Option(min=1, help="The longest reply, with its thinking.")] = 16_384,
    as_json: JsonFlag = False,
) -> None:
    """Write a suite as a task for lm-eval. It must be plain text and scored by a rule, as grid-main is.

    Example: `cubemark suites lm-eval grid-quick -o tasks`
    """
    from cubemark.harnesses.lm_eval_folder import write_task_folder

    task = write_task_folder(suite, output, max_tokens)
    if as_json:
        print_json({"task": task, "include_path": str(output)})
    else:
        print(f"lm-eval run --include_path {shlex.quote(str(output))} --tasks {task} --apply_chat_template --model ...")
    try:
        require_extra("lm-eval", "lm_eval", "Running this task")
    except CubemarkError as error:
        note(str(error))
