"""A Cubemark on loopback that exists only to be loaded."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

CUBEMARK = (sys.executable, "-m", "cubemark")
SERVE = (*CUBEMARK, "serve", "--no-demo", "--port", "0")
PREPARE = ("run", str(Path(__file__).with_name("suite.yaml")), "--model", "mock/good", "--model", "mock/plain")


class Served(NamedTuple):
    address: str
    pid: int


def environment(folder: Path, **settings: str) -> dict[str, str]:
    """None of the user's own settings, which may name a real database."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("CUBEMARK_")}
    return kept | {"CUBEMARK_HOME": str(folder / "home"), "CUBEMARK_RATE_LIMITS": "off"} | settings


def prepare(folder: Path, **settings: str) -> None:
    """Add the load test's suite and its builds."""
    command = [*CUBEMARK, *PREPARE]
    subprocess.run(command, cwd=folder, env=environment(folder, **settings), capture_output=True, check=True)


@contextmanager
def serving(folder: Path, command: tuple[str, ...] = SERVE, **settings: str) -> Iterator[Served]:
    """Run a server that prints its address once it is ready."""
    with subprocess.Popen(
        command, cwd=folder, env=environment(folder, **settings), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline() if server.stdout else "")
            if address is None:
                raise subprocess.SubprocessError("the server did not start")
            yield Served(address.group(), server.pid)
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate()
