"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all. It exits 1 if a target is missed."""

import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path


def run_one(name: str) -> bool:
    results = import_module(f"benchmarks.{name}").run()
    for result in results:
        verdict = "met   " if result.met else "MISSED"
        figures = f"{result.value:,.2f} {result.unit} (at most {result.limit:,g})"
        print(f"{verdict} {result.name}: {figures}  {result.detail}".rstrip(), flush=True)
    return all(result.met for result in results)


def main(names: list[str]) -> bool:
    if len(names) == 1:
        return run_one(names[0])
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    names = names or [name for name in found if name not in ("__main__", "measure")]
    # A process each: a child's peak memory starts from its parent's, so one benchmark would inflate the next.
    exit_codes = [subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names]
    return not any(exit_codes)


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
