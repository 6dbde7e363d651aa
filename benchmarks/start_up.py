"""The share of a short command's CPU time that goes to Python's garbage collector, with and without `gc_tuning`."""

import os
import subprocess
import sys
import tempfile

from benchmarks.measure import Result

_TIMED = """
import atexit, gc, sys, time
marks = []
gc.callbacks.append(lambda phase, _: marks.append(time.process_time() * (1 if phase == "stop" else -1)))
atexit.register(lambda: (gc.collect(), print(sum(marks) / time.process_time(), file=sys.stderr)))
from cubemark.main import main
main()
"""
_UNTUNED = "import gc; gc.disable = gc.freeze = gc.set_threshold = lambda *_: None"


def run() -> list[Result]:
    tuned, untuned = _percent_collecting(_TIMED), _percent_collecting(_UNTUNED + _TIMED)
    detail = f"{tuned:.0f}% of its CPU time, against {untuned:.0f}%"
    return [Result("collecting garbage in `cubemark suites`", tuned / untuned, 0.5, "× the untuned share", detail)]


def _percent_collecting(code: str) -> float:
    with tempfile.TemporaryDirectory() as home:
        environ = {"PATH": os.environ["PATH"], "CUBEMARK_HOME": home}
        done = subprocess.run([sys.executable, "-c", code, "suites"], env=environ, capture_output=True, check=True)
    return 100 * float(done.stderr.splitlines()[-1])
