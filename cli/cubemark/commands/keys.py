"""`cubemark keys`"""

from typing import Annotated

import typer

from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, console, note, print_json, table
from cubemark_runtime.keys import Keys
from cubemark_schema.keys import Scope

app = command_app()


@app.callback()
def keys() -> None:
    """Create, list and revoke API keys.

    Example: `cubemark keys create me --scope admin`
    """


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="Who holds it.")],
    scope: Annotated[Scope, typer.Option(help="`admin` may spend money and see private data.")] = "submit",
) -> None:
    """Print a new key, once. Only its hash is stored."""
    with Platform() as platform:
        secret, key = Keys(platform.runtime.database).create(name, scope)
    print(secret)
    note(f"Key {key.id} ({key.scope}) is for {key.name}. Copy it now: it cannot be shown again.")


@app.command("list")
def list_keys(as_json: JsonFlag = False) -> None:
    """List the keys, revoked ones too."""
    with Platform() as platform:
        found = Keys(platform.runtime.database).all()
    if as_json:
        print_json({"keys": [key.model_dump(mode="json") for key in found]})
    elif not found:
        note("There are no keys yet. `cubemark keys create NAME` makes one.")
    else:
        listing = table("Id", "Name", "Scope", "Created", "Revoked")
        for key in found:
            revoked = f"{key.revoked_at:%Y-%m-%d}" if key.revoked_at else ""
            listing.add_row(key.id, key.name, key.scope, f"{key.created_at:%Y-%m-%d}", revoked)
        console().print(listing)


@app.command()
def revoke(key: Annotated[str, typer.Argument(help="A key's id, or a name to revoke all of its keys.")]) -> None:
    """Stop a key from working, at once."""
    with Platform() as platform:
        for revoked in Keys(platform.runtime.database).revoke(key):
            note(f"Key {revoked.id} of {revoked.name} is revoked.")
