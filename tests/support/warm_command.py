"""A process that has imported most of Cubemark, and forks to run each command. Imports are most of a short command.

It reads one request a line, and answers each with the command's exit code.
"""

import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

PATIENCE_SECONDS = 180
_IMPORTED = (
    *("cubemark.main", "cubemark.commands.run", "cubemark.commands.leaderboard", "cubemark.platform"),
    *(f"cubemark_{service}.app" for service in ("generation", "sandbox", "scoring", "export", "voting")),
    *("alembic.command", "sqlalchemy.dialects.sqlite"),
)


class WarmCommand:
    """It starts on first use. Threads that run commands at the same time get a process each."""

    def __init__(self):
        self._idle = []

    def run(self, arguments, environ, cwd):
        try:
            process = self._idle.pop()
        except IndexError:
            process = _start(environ)
        try:
            with tempfile.TemporaryDirectory() as folder:
                outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
                print(json.dumps([arguments, environ, cwd, outputs], default=str), file=process.stdin, flush=True)
                code = int(process.stdout.readline())
                done = subprocess.CompletedProcess(arguments, code, *(path.read_text() for path in outputs))
        except BaseException:
            with process:
                process.kill()
            raise
        self._idle.append(process)
        return done

    def close(self):
        while self._idle:
            self._idle.pop().communicate()


def _start(environ):
    # The command sets these before its imports, which here would be too late.
    variables = {"OPENBLAS_NUM_THREADS": "1", "PYDANTIC_DISABLE_PLUGINS": "1", **environ}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-P", __file__], env=variables, **pipes)


def _serve():
    for module in _IMPORTED:
        import_module(module)
    gc.freeze()
    for request in sys.stdin:
        if (child := os.fork()) == 0:
            _become_command(*json.loads(request))
            return
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become_command(arguments, environ, cwd, outputs):
    for descriptor, path in enumerate([os.devnull, *outputs]):
        os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
    os.environ.clear()
    os.environ.update(environ)
    os.chdir(cwd)
    sys.argv = ["cubemark", *arguments]
    signal.alarm(PATIENCE_SECONDS)
    import_module("cubemark.main").main()


if __name__ == "__main__":
    _serve()
