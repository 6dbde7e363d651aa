"""What commands share: their Typer app, `--json`, and printing text that came from users and models."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from cubemark_schema.text.printing import printable as printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

_PIPE_WIDTH = 200


class _Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _tidy_for_help(self.get_params(ctx))
        super().format_help(ctx, formatter)


class _Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _tidy_for_help(self.get_params(ctx))
        super().format_help(ctx, formatter)


class _App(typer.Typer):
    def command(self, *arguments: Any, **settings: Any) -> Any:
        return super().command(*arguments, cls=_Command, **settings)


def _tidy_for_help(parameters: list[Any]) -> None:
    """Help shows no type for a switch, and only an option's first long name. Its other long names are aliases."""
    for parameter in parameters:
        if not isinstance(parameter, TyperOption):
            parameter.metavar = parameter.metavar or parameter.name.upper()
            continue
        aliases = [name for name in parameter.opts if name.startswith("--")][1:]
        parameter.opts = [name for name in parameter.opts if name not in aliases]
        if parameter.is_flag:
            parameter.metavar = ""


def command_app() -> typer.Typer:
    """The `app` of a module in `cubemark.commands`."""
    return _App(cls=_Group, add_completion=False, rich_markup_mode="markdown")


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
