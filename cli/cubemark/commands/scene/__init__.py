"""`cubemark scene`. Every subcommand's module is imported here, so each imports what is heavy inside its function."""

from cubemark.commands.scene import aggregate, build, calibrate, catalog, generate, judge, pack, score
from cubemark.terminal import command_app

app = command_app()


@app.callback()
def scene() -> None:
    """Build and score scenes, and compare the agents that built them.

    Example: `cubemark scene score my-bundle --task task.yaml --judge recorded`
    """


app.command()(build.build)
app.command()(score.score)
app.command()(judge.judge)
app.command()(aggregate.aggregate)
app.command()(calibrate.calibrate)
app.command()(catalog.catalog)
app.command()(pack.pack)
app.command()(generate.generate)
