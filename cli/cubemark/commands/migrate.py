"""`cubemark migrate`."""

from cubemark.platform import Platform
from cubemark.terminal import JsonFlag, command_app, print_json

app = command_app()


@app.command()
def migrate(as_json: JsonFlag = False) -> None:
    """Bring the database's tables up to date. It is safe to repeat, and to run from several machines at once.

    Example: `CUBEMARK_DATABASE_URL=postgresql://cubemark@db/cubemark cubemark migrate`
    """
    with Platform() as platform:
        database = platform.runtime.database
        revision = database.revision()
    if as_json:
        print_json({"revision": revision})
    else:
        print(f"The tables of {database.name} are up to date, at revision {revision}.")
