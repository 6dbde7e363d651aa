"""`python -m load.bare`: an empty route in a bare Flask app, under Cubemark's gunicorn settings. The yardstick."""

from flask import Flask

from cubemark_runtime.hosting.gunicorn_server import Gunicorn, listen


class Bare(Gunicorn):
    def __init__(self) -> None:
        listener = listen("127.0.0.1", 0)
        self._port = listener.getsockname()[1]
        super().__init__(listener, stop_seconds=1)

    def load(self) -> Flask:
        app = Flask("bare")
        app.add_url_rule("/", "empty", lambda: "")
        return app

    def started(self) -> None:
        print(f"http://127.0.0.1:{self._port}", flush=True)


if __name__ == "__main__":
    Bare().run()
