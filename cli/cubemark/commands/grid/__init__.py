"""`cubemark grid`. Every subcommand's module is imported here, so each imports what is heavy inside its function."""

from cubemark.commands.grid import download, evaluate, generate, simulate
from cubemark.terminal import command_app

app = command_app()


@app.callback()
def grid() -> None:
    """Simulate grid worlds, generate sets of them, and score a model's predictions.

    Example: `cubemark grid generate --out my-set --seed 7`
    """


app.command()(simulate.simulate)
app.command()(generate.generate)
app.command()(evaluate.evaluate)
app.command()(download.download)
