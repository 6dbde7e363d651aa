"""Bundles the browser's code with Deno. Hatchling runs this for every wheel and sdist; so does `make`, as a script."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from deno import find_deno_bin
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
FRONTEND = ROOT / "services" / "cubemark_web" / "frontend"
DIST = FRONTEND.parent / "static" / "dist"


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist carries the bundles, so that installing it needs no npm registry.
        is_sdist = (ROOT / "PKG-INFO").exists()
        if not (is_sdist and DIST.exists()):
            bundle()


def bundle() -> None:
    """Write a script for each page, the chunks that they share, the viewer's worker, and the licence of three.js."""
    options = ("--frozen", "--platform=browser", "--minify")
    _deno("install", "--frozen")
    with tempfile.TemporaryDirectory() as scratch:
        _deno("bundle", *options, "--code-splitting", f"--outdir={scratch}", *sorted(FRONTEND.glob("pages/*.ts")))
        _deno("bundle", *options, f"--output={scratch}/mesher_worker.js", FRONTEND / "viewer" / "mesher_worker.ts")
        shutil.copy(ROOT / "node_modules" / "three" / "LICENSE", Path(scratch, "three.LICENSE.txt"))
        _replace_dist(Path(scratch))


def _replace_dist(source: Path) -> None:
    DIST.mkdir(parents=True, exist_ok=True)
    for old in DIST.iterdir():
        if not (source / old.name).exists():
            old.unlink()
    for new in source.iterdir():
        shutil.copyfile(new, DIST / new.name)


def _deno_binary() -> str:
    try:
        return str(find_deno_bin())
    except FileNotFoundError:
        # pip's isolated build keeps programs where `deno` does not look, but puts them first on PATH.
        return shutil.which("deno") or sys.exit("Cannot bundle the pages' scripts without Deno: pip install deno")


def _deno(*arguments: str | Path) -> None:
    result = subprocess.run([_deno_binary(), *arguments], cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        sys.exit(
            f"{result.stderr}\nCannot bundle the pages' scripts: `deno {arguments[0]}` failed. "
            "The first build downloads three.js from npm; NPM_CONFIG_REGISTRY names a mirror."
        )


if __name__ == "__main__":
    bundle()
