"""One Deno process for one program: granted nothing, limited from outside, and never outliving its parent.

Nothing here knows a track. harness/channel.ts is the other end.
"""

import json
import math
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

from deno import find_deno_bin
from pydantic import Field, ValidationError

from cubemark_schema.base import JsonObject, Shape
from cubemark_schema.errors import CubemarkError, Unavailable
from cubemark_schema.sandbox import ProgramFailed

HEAP_MEBIBYTES = 512
DATA_MEBIBYTES = 1792
"""V8's heap limit leaves out typed arrays; this does not. About 700 MiB of it is reserved by Deno and never used."""
HARNESS_SECONDS = 20
"""For starting, and again for sending the result. Neither is charged to the program."""

_MAX_REPORT_BYTES = 1 << 16
_MAX_STDERR_BYTES = 1 << 20
_DENO_FLAGS = (
    *("--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock", "--no-code-cache", "--deny-import"),
    f"--v8-flags=--max-old-space-size={HEAP_MEBIBYTES},--disallow-code-generation-from-strings",
)
_ENVIRONMENT = {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1", "TZ": "UTC"}
# A shell sets the limits, because `preexec_fn` is not safe in a process with threads.
_LIMIT = 'ulimit -c 0; ulimit -d "$1" 2>/dev/null; shift; exec "$@"'
_WATCH = 'read -r _; kill -s KILL "$1"; command -p rm -rf "$DENO_DIR"'
_CRASHES = (signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGSEGV, signal.SIGTRAP)
_MEMORY_SIGNS = (b"out of memory", b"invalid size", b"invalid array length", b"memory allocation", b"bad_alloc")
_EXPLANATIONS = {
    "syntax_error": "The program has a syntax error{where}: {detail}",
    "runtime_error": "The program threw an error{where}: {detail}",
    "too_deep": "The program's calls nest too deeply{where}. End the recursion sooner, or use a loop.",
    "out_of_memory": f"The program ran out of memory{{where}}. Keep its data under {HEAP_MEBIBYTES} MB.",
    "over_budget": "The program went over its budget{where}. {detail}",
}


class SandboxFault(CubemarkError):
    """The sandbox itself is broken. No program is to blame."""

    code = "sandbox_fault"


class _Failure(Shape):
    name: str = Field(pattern=f"^({'|'.join(_EXPLANATIONS)})$")
    detail: str = ""
    line: int | None = None

    def error(self) -> ProgramFailed:
        where = f" on line {self.line}" if self.line else ""
        detail = "".join(character if character.isprintable() else " " for character in self.detail)
        return ProgramFailed(self.name, _EXPLANATIONS[self.name].format(where=where, detail=detail), self.line)


class _Ending(Shape):
    failure: _Failure | None = None
    report: JsonObject = Field(default_factory=dict)


@dataclass(frozen=True)
class Output:
    """What a harness sent. It ran beside the program, so check all of it."""

    report: JsonObject
    payload: memoryview


def run_confined(
    harness: Path,
    request: Mapping[str, object],
    seconds: float,
    max_payload_bytes: int,
    meanwhile: Callable[[], object] = lambda: None,
    clock: Callable[[], float] = time.monotonic,
) -> Output:
    """Run a harness on a request. Raises `ProgramFailed` only for what the program did.

    `meanwhile` is brief work to do once the request is sent, instead of waiting idly.
    """
    with _deno(harness) as process:
        stdout, stderr = _converse(process, json.dumps(request).encode(), seconds, max_payload_bytes, meanwhile, clock)
        status = process.wait()
    if status != 0:
        raise _explain_death(status, bytes(stderr), started=bool(stdout))
    end = stdout.find(b"\n")
    try:
        ending = _Ending.model_validate_json(stdout[1 : max(end, 0)])
    except ValidationError as error:
        raise SandboxFault("The sandbox's process sent no readable result. Reinstall Cubemark.") from error
    if ending.failure:
        raise ending.failure.error()
    return Output(ending.report, memoryview(stdout)[end + 1 :])


@contextmanager
def _deno(harness: Path) -> Iterator[subprocess.Popen[bytes]]:
    try:
        deno = find_deno_bin()
    except FileNotFoundError as error:
        raise SandboxFault("The sandbox cannot find Deno. Run `pip install --force-reinstall deno`.") from error
    command = (deno, "run", *_DENO_FLAGS, str(harness))
    with ExitStack() as stack:
        try:
            cache = stack.enter_context(TemporaryDirectory(prefix="cubemark-sandbox-", ignore_cleanup_errors=True))
            process = stack.enter_context(_shell(cache, _LIMIT, str(DATA_MEBIBYTES * 1024), *command))
            # The watcher reads a pipe that closes when this process dies, even by SIGKILL. Until the watcher is up,
            # Deno has no program, and would end on finding its own input closed.
            stack.enter_context(_shell(cache, _WATCH, str(process.pid)))
        except OSError as error:
            raise SandboxFault(f"The sandbox cannot start its process: {error.strerror}.") from error
        yield process


@contextmanager
def _shell(cache: str, script: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(
        ["/bin/sh", "-c", script, "cubemark-sandbox", *arguments],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**_ENVIRONMENT, "DENO_DIR": cache},
        cwd="/",
        start_new_session=True,  # Ctrl-C is for the parent to handle
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def _converse(
    process: subprocess.Popen[bytes],
    request: bytes,
    seconds: float,
    max_payload_bytes: int,
    meanwhile: Callable[[], object],
    clock: Callable[[], float],
) -> tuple[bytearray, bytearray]:
    """Send the request, and read stdout and stderr to their ends, within the limits of time and size."""
    stdin = cast(IO[bytes], process.stdin)
    stdout, stderr, unsent = bytearray(), bytearray(), memoryview(request)
    # The first byte says that the program has started, and the second that it has ended.
    allowances, stage, deadline = (HARNESS_SECONDS, seconds, HARNESS_SECONDS), -1, math.inf
    os.set_blocking(stdin.fileno(), False)
    with selectors.DefaultSelector() as selector:
        selector.register(stdin, selectors.EVENT_WRITE)
        selector.register(cast(IO[bytes], process.stdout), selectors.EVENT_READ, stdout)
        selector.register(cast(IO[bytes], process.stderr), selectors.EVENT_READ, stderr)
        while selector.get_map():
            if stage != (stage := min(len(stdout), 2)):
                deadline = clock() + allowances[stage]
            ready = selector.select(deadline - clock())
            if not ready:
                raise _late(stage == 1, seconds)
            for key, _ in ready:
                if key.fileobj is stdin:
                    if not (unsent := _send(key.fd, unsent)):
                        selector.unregister(stdin)
                        stdin.close()
                        meanwhile()
                elif chunk := os.read(key.fd, 1 << 16):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            if len(stdout) > _MAX_REPORT_BYTES + max_payload_bytes or len(stderr) > _MAX_STDERR_BYTES:
                raise SandboxFault("The sandbox's process sent more than any result can hold, and was stopped.")
    return stdout, stderr


def _send(descriptor: int, data: memoryview) -> memoryview:
    """Write what fits, and return the rest. A reader that has died is noticed by its exit status."""
    with suppress(BrokenPipeError):
        return data[os.write(descriptor, data) :]
    return data[:0]


def _late(running: bool, seconds: float) -> CubemarkError:
    if not running:
        return Unavailable("The sandbox's process stalled, perhaps because the machine is overloaded. Try again.")
    return ProgramFailed(
        "timeout", f"The program did not finish within {seconds:g} s. Look for an endless loop, or do less work."
    )


def _explain_death(status: int, stderr: bytes, started: bool) -> CubemarkError:
    if started and -status in _CRASHES:
        if any(sign in stderr.lower() for sign in _MEMORY_SIGNS):
            return _Failure(name="out_of_memory").error()
        return ProgramFailed("crashed", "The program crashed the JavaScript engine. Use less data and less nesting.")
    if status < 0 and -status not in _CRASHES:
        return Unavailable(f"The sandbox's process was stopped from outside, by signal {-status}. Try again.")
    said = " ".join(stderr.decode(errors="replace").split())[:300]
    return SandboxFault(f"The sandbox's process failed with status {status}: {said}")
