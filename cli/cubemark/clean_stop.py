"""Keeping a command that spends money alive until the calls in flight are stored, whatever becomes of its terminal."""

import io
import math
import os
import signal
import sys
from typing import Any

from cubemark_runtime.runtime import Runtime

UNATTENDED_GRACE_SECONDS = 20
"""How long calls in flight get after SIGINT, when nobody is there to press Ctrl-C again."""


def stop_cleanly(runtime: Runtime) -> float:
    """Have SIGTERM and SIGHUP wait for calls in flight. Returns how long those may take after Ctrl-C."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        # `nohup` asks for SIGHUP to be ignored.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: runtime.stopping.set())
    if sys.stderr is sys.__stderr__ and sys.stderr:
        file = _UnfailingFile(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(file, sys.stderr.encoding, "backslashreplace", write_through=True)
    return math.inf if any(map(os.isatty, range(3))) else UNATTENDED_GRACE_SECONDS


class _UnfailingFile(io.FileIO):
    """Ctrl-C also ends the `tee` that reads our progress, and a closed terminal takes none. Neither must end us."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)
