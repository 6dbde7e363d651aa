"""`cubemark arena`."""

from cubemark.commands.arena import archive, export, judge, rulings, voters
from cubemark.terminal import command_app

app = command_app()


@app.callback()
def arena() -> None:
    """Look after the arena: have a model judge it, exclude voters, retire models, and import and export votes.

    Example: `cubemark arena voters voxel-256`
    """


app.command()(judge.judge)
app.command()(voters.voters)
app.command()(rulings.exclude)
app.command()(rulings.retire)
app.command()(rulings.withdraw)
app.command()(rulings.restore)
app.command()(export.export)
app.command("import")(archive.import_archive)
