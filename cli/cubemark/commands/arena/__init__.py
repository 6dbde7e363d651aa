"""`cubemark arena`."""

from cubemark.commands.arena import exclude, export, restore, retire, voters
from cubemark.terminal import command_app

app = command_app()


@app.callback()
def arena() -> None:
    """Look after the arena: find and exclude voters, retire models, and export votes. No server needs to be running.

    Example: `cubemark arena voters voxel-256`
    """


app.command()(voters.voters)
app.command()(exclude.exclude)
app.command()(retire.retire)
app.command()(restore.restore)
app.command()(export.export)
