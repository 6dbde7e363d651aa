"""What commands share: their Typer app, `--json`, and printing text that came from users and models."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from cubemark_schema.text.printing import printable as printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

_PIPE_WIDTH = 200


def command_app() -> typer.Typer:
    """The `app` of a module in `cubemark.commands`."""
    return typer.Typer(add_completion=False, rich_markup_mode="markdown")


def json_text(document: object) -> str:
    """Plain data, in which any part may be a shape."""
    return json.dumps(document, indent=2, allow_nan=False, default=lambda shape: shape.model_dump(mode="json")) + "\n"


def print_json(document: object) -> None:
    print(json_text(document), end="")


def note(message: str) -> None:
    """Tell the user something on stderr, which leaves stdout to the result."""
    print(printable(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    note(f"warning: {message}")


def console(*, stderr: bool = False) -> "Console":
    """A Rich console on which strings are never markup; style with `rich.text.Text`."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _PIPE_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def table(*columns: str) -> "Table":
    """A table in the house style. A heading that starts with `>` is aligned right."""
    from rich import box
    from rich.table import Table

    result = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for heading in columns:
        result.add_column(heading.lstrip(">"), justify="right" if heading.startswith(">") else "left", overflow="fold")
    return result
