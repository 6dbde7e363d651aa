"""`cubemark keys`."""

from typing import Annotated

import typer

from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, console, note, print_json, table
from cubemark_generation.local import SuiteCatalog
from cubemark_runtime.auth.keys import Keys
from cubemark_schema.base import checked
from cubemark_schema.formats import counted
from cubemark_schema.keys import Key, Scope, Terms

app = command_app()

_USUAL = Terms()

KeyOrName = Annotated[str, typer.Argument(help="A key's id, or a name for all of its keys.")]
Daily = Annotated[
    int | None, typer.Option(help="Submissions in any 24 hours.", show_default=str(_USUAL.daily_submissions))
]
JudgeUsd = Annotated[
    float | None, typer.Option(help="What judging its scenes may cost, in all.", show_default=f"{_USUAL.judge_usd:g}")
]
Agents = Annotated[
    int | None,
    typer.Option(
        help="Outside agents that it may enter over MCP, listed without review.", show_default=str(_USUAL.agents)
    ),
]
Suites = Annotated[
    list[str] | None,
    typer.Option("--suite", metavar="SUITE", help="A private suite that it may fetch and answer. May be repeated."),
]


@app.callback(invoke_without_command=True)
def keys(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Create, list and revoke API keys. With no command, list them.

    Example: `cubemark keys create me --scope admin`
    """
    if context.invoked_subcommand is None:
        list_keys(as_json)


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who holds it. Keys of one name are one team.")],
    scope: Annotated[Scope, typer.Option(help="`admin` may spend money and see private data.")] = "submit",
    daily_submissions: Daily = None,
    judge_usd: JudgeUsd = None,
    suites: Suites = None,
    agents: Agents = None,
) -> None:
    """Print a new key, once. Only its hash is stored.

    Example: `cubemark keys create Acme --daily-submissions 5`
    """
    with Platform() as platform:
        terms = _terms(platform, daily_submissions, judge_usd, suites, agents)
        secret, key = Keys(platform.runtime.database).create(name, scope, terms)
    print(secret)
    note(f"Key {key.id} ({key.scope}) is for {key.name}. Copy it now: it cannot be shown again.")
    if key.scope == "submit":
        note(f"Its terms: {_in_words(key)}.")


@app.command("list")
def list_keys(as_json: JsonFlag = False) -> None:
    """List the keys, revoked ones too.

    Example: `cubemark keys list --json`
    """
    with Platform() as platform:
        found = Keys(platform.runtime.database).all()
    if as_json:
        print_json({"keys": found})
    elif not found:
        note("There are no keys yet. `cubemark keys create NAME` makes one.")
    else:
        listing = table("Id", "Name", "Scope", "Created", "Revoked", "Terms")
        for key in found:
            revoked = f"{key.revoked_at:%Y-%m-%d}" if key.revoked_at else ""
            listing.add_row(key.id, key.name, key.scope, f"{key.created_at:%Y-%m-%d}", revoked, _in_words(key))
        console().print(listing)


@app.command()
def revoke(key: KeyOrName) -> None:
    """Stop a key from working, at once.

    Example: `cubemark keys revoke Acme`
    """
    with Platform() as platform:
        for revoked in Keys(platform.runtime.database).revoke(key):
            note(f"Key {revoked.id} of {revoked.name} is revoked.")


@app.command("set")
def set_terms(
    key: KeyOrName,
    daily_submissions: Daily = None,
    judge_usd: JudgeUsd = None,
    suites: Suites = None,
    agents: Agents = None,
) -> None:
    """Change a key's quotas, or replace its private suites. `--suite ""` leaves it none.

    Example: `cubemark keys set Acme --judge-usd 20 --suite held-out`
    """
    with Platform() as platform:
        terms = _terms(platform, daily_submissions, judge_usd, suites, agents)
        for changed in Keys(platform.runtime.database).set_terms(key, terms):
            note(f"Key {changed.id} of {changed.name}: {_in_words(changed)}.")


def _terms(
    platform: Platform, daily: int | None, judge_usd: float | None, suites: list[str] | None, agents: int | None
) -> Terms:
    known = suites and [SuiteCatalog(platform.runtime.database).describe(name).name for name in suites if name]
    given = {"daily_submissions": daily, "judge_usd": judge_usd, "private_suites": known, "agents": agents}
    return checked(Terms, **{name: value for name, value in given.items() if value is not None})


def _in_words(key: Key) -> str:
    agents = [counted(key.agents, "outside agent")] if key.agents else []
    return ", ".join(
        [f"{key.daily_submissions:,} a day", f"${key.judge_usd:g} of judging", *agents, *key.private_suites]
    )
