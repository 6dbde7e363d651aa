"""The `cubemark` command, run as users run it."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

from tests.support.back_ends import POSTGRES_HOMES
from tests.support.warm_command import PATIENCE_SECONDS, WarmCommand

COMMAND = (sys.executable, "-m", "cubemark")
WARM_COMMAND = WarmCommand()


def environment(home, **variables):
    """This process's environment without the developer's own keys and settings."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("CUBEMARK_") and not name.endswith(("_API_KEY", "_BASE_URL"))
    }
    return {**kept, "CUBEMARK_HOME": str(home), **POSTGRES_HOMES.variables(home), **variables}


def start(home, *arguments, command=COMMAND, **variables):
    """Start the command in the folder that holds `home`, and return the process."""
    return subprocess.Popen(
        [*command, *map(str, arguments)],
        env=environment(home, **variables),
        cwd=home.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def cubemark(home, *arguments, **variables):
    """Run the command to its end, and return the completed process.

    With `command`, or with a variable that Python reads as it starts, it runs in a new interpreter.
    """
    if not any(name == "command" or name.startswith("PYTHON") for name in variables):
        return WARM_COMMAND.run(list(map(str, arguments)), environment(home, **variables), home.parent)
    with start(home, *arguments, **variables) as process:
        try:
            stdout, stderr = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


@contextmanager
def server(home, *arguments, **variables):
    """`cubemark serve` on a free loopback port. Yields its address, and checks that Ctrl-C stops it cleanly.

    Pass "--no-demo" to start faster.
    """
    with start(home, "serve", "--port", "0", *arguments, **variables) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            yield address.group()
        finally:
            process.send_signal(signal.SIGINT)
            try:
                _, stderr = process.communicate(timeout=30)
            finally:
                process.kill()
    assert process.returncode == 0, stderr
    assert "Traceback" not in stderr, stderr
