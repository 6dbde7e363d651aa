"""`cubemark arena`."""

from cubemark.commands.arena import archive, exclude, export, restore, retire, voters
from cubemark.terminal import command_app

app = command_app()


@app.callback()
def arena() -> None:
    """Look after the arena: find and exclude voters, retire models, and import and export votes. It needs no server.

    Example: `cubemark arena voters voxel-256`
    """


app.command()(voters.voters)
app.command()(exclude.exclude)
app.command()(retire.retire)
app.command()(restore.restore)
app.command()(export.export)
app.command("import")(archive.import_archive)
