"""`cubemark serve`."""

from typing import Annotated

import typer

from cubemark.platform import Platform
from cubemark.server import Server
from cubemark.summarising import update_summaries
from cubemark.terminal import command_app
from cubemark_generation.local import add_demo
from cubemark_runtime.hosting.gunicorn_server import listen

app = command_app()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    demo: Annotated[bool, typer.Option(help="Add the demo suite if this home lacks it.")] = True,
) -> None:
    """Serve the arena, the leaderboards and the API, until Ctrl-C.

    Example: `cubemark serve --port 8080`
    """
    listener = listen(host, port)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    # Closed again before gunicorn forks, since a database connection must not cross a fork.
    with Platform() as platform:
        if demo:
            add_demo(platform.runtime)
        platform.update_leaderboards()
        update_summaries(platform.runtime)
    Server(listener, on_ready=lambda: print(f"Cubemark is at {address} (Ctrl-C stops it)", flush=True)).run()
