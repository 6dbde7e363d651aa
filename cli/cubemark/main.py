"""The `cubemark` command."""

import errno
import io
import os
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from cubemark.gc_tuning import collect_rarely, gc_paused
from cubemark.terminal import command_app, printable
from cubemark_runtime.storage.drafts import is_disk_full
from cubemark_schema.errors import CubemarkError

_GROUPS = {
    "Evaluate models": {
        "run": "Evaluate models on suites.",
        "runs": "List, show, import, export, cancel and withdraw runs.",
        "suites": "List, show and add suites.",
        "mcp": "Let a coding agent build a suite's scenes, over MCP.",
        "doctor": "Check the sandbox, storage, keys and judge.",
    },
    "Read the results": {
        "leaderboard": "Show a suite's leaderboard.",
        "compare": "Say whether one model is better than another.",
        "report": "Write tables and figures for a paper.",
        "arena": "Have a model judge builds and scenes, and look after votes.",
        "rate": "Rate models from a file of votes.",
    },
    "Make tasks, builds and scenes": {
        "grid": "Generate, simulate and evaluate grid worlds.",
        "puzzle": "Generate puzzles, to test with or to train on.",
        "scene": "Generate cases, and build, score and judge scenes.",
        "build": "Run a voxel program, or read a saved reply or build.",
        "export": "Write a build for Minecraft, Blender, a printer or a paper.",
    },
    "Enter another server's leaderboard": {
        "tasks": "Fetch a suite's tasks from a server.",
        "submit": "Send answers to a server, and wait for their score.",
        "verify": "Recompute a submission's score from its receipt.",
    },
    "Run a server": {
        "serve": "Serve the arena, the leaderboards and the API.",
        "keys": "Create, list, limit and revoke API keys.",
        "jobs": "Show the job queue, and retry the jobs that failed.",
        "migrate": "Bring the database's tables up to date.",
        "backup": "Write the whole installation to one file.",
        "restore": "Fill an empty installation from a backup.",
    },
}
COMMANDS = [name for group in _GROUPS.values() for name in group]
"""Each is a module of `cubemark.commands`, imported only when called so that quick commands start quickly."""

INTERRUPTED = 130
_WRONG_PATH = (errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG, errno.ELOOP)


def main() -> None:
    """Exit 0 on success, 2 on wrong usage or bad input, and 1 on any other failure, always with a message."""
    # The matrices here are small, and NumPy's idle threads would spin on the cores that requests and programs need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Cubemark uses none, and looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    collect_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal's encoding has × or a model's name.
    try:
        _dispatch(sys.argv[1:])
    except CubemarkError as error:
        _fail(str(error), error.exit_code)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        if os.environ.get("CUBEMARK_LOG_LEVEL") == "debug":
            raise
        if is_disk_full(error):
            _fail("A disk is full, or has failed. Free some space in CUBEMARK_HOME and TMPDIR, and try again.", 1)
        if isinstance(error, OSError) and error.filename:
            status = 2 if error.errno in _WRONG_PATH else 1
            _fail(f"Cannot use {error.filename}: {error.strerror}. Check the path, or choose another.", status)
        if isinstance(error, OSError):
            _fail(str(error), 1)
        _fail(f"Unexpected {type(error).__name__}: {error}\nSet CUBEMARK_LOG_LEVEL=debug to see where.", 1)


def _dispatch(arguments: list[str]) -> None:
    if arguments and (name := arguments[0]) in COMMANDS:
        app, program, arguments = _load(name), f"cubemark {name}", arguments[1:]
    else:
        app, program, arguments = _overview(), "cubemark", arguments or ["--help"]
    try:
        typer.main.get_command(app).main(arguments, prog_name=program, help_option_names=["-h", "--help"])
    finally:
        _flush()


def _flush() -> None:
    """Left until Python exits, a write that fails would end in a traceback's last line and status 120."""
    try:
        print(end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # The reader, such as `head`, has had enough.
            sys.exit(1)
        raise CubemarkError(f"Cannot write the output: {error.strerror}. Send it elsewhere.") from None


def _load(name: str) -> typer.Typer:
    with gc_paused():
        app: typer.Typer = import_module(f"cubemark.commands.{name}").app
    return app


def _overview() -> typer.Typer:
    app = command_app()

    @app.callback(invoke_without_command=True)
    def cubemark(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
        """Measure how well language models reason about space.

        Example: `cubemark run grid-quick --model mock/good`
        """
        if version:
            from importlib import metadata

            print(f"cubemark {metadata.version('cubemark')}")

    for heading, group in _GROUPS.items():
        for name, summary in group.items():
            app.command(name, help=summary, rich_help_panel=heading)(lambda: None)
    return app


def _fail(message: str, exit_code: int) -> NoReturn:
    print(f"error: {printable(message)}", file=sys.stderr)
    sys.exit(exit_code)
