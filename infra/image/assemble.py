"""Fills an image's virtual environment, from the repository's root: `assemble.py libraries|code IMAGE FOLDER`.

The two steps are apart so that a change to the code installs no library again.
"""

import argparse
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import venv
from collections.abc import Iterable
from pathlib import Path

from contents import BUNDLER, LIBRARIES, packages, pins

_BUNDLER_FOLDER = Path(tempfile.gettempdir(), "bundler")
_PAGES = "services/cubemark_web"


def install_libraries(image: str, folder: Path) -> None:
    _install(LIBRARIES[image], folder)
    if _PAGES in packages(image):
        _install(BUNDLER, _BUNDLER_FOLDER)


def install_code(image: str, folder: Path) -> None:
    if _PAGES in packages(image):
        _run(_BUNDLER_FOLDER / "bin" / "python", "hatch_build.py")
    site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for package in map(Path, packages(image)):
        shutil.copytree(package, site / package.name)
        # The file system is read-only, so whatever is not compiled now is compiled at every start.
        _run(sys.executable, "-m", "compileall", "-q", site / package.name)

    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    record = site / f"cubemark-{project['version']}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: cubemark\nVersion: {project['version']}\n")
    shutil.copy("LICENSE", record)
    if image == "cli":
        module, function = project["scripts"]["cubemark"].split(":")
        command = folder / "bin" / "cubemark"
        command.write_text(f"#!{folder}/bin/python\nimport {module}\n\n{module}.{function}()\n")
        command.chmod(0o755)
    # Files keep the modes of the checkout, which may be for its owner alone.
    _run("chmod", "-R", "a+rX", folder)


def _install(libraries: Iterable[str], folder: Path) -> None:
    if not folder.exists():
        venv.create(folder, symlinks=True)
    with tempfile.NamedTemporaryFile("w") as requirements:
        requirements.writelines(pins(Path("requirements.lock").read_text(), libraries).values())
        requirements.flush()
        pip = (sys.executable, "-m", "pip", "--python", folder / "bin" / "python", "--disable-pip-version-check")
        only_locked_wheels = ("--require-hashes", "--only-binary=:all:")
        _run(*pip, "install", "--quiet", "--no-deps", *only_locked_wheels, "-r", requirements.name)


def _run(*command: str | Path) -> None:
    if status := subprocess.run(command).returncode:
        sys.exit(status)


if __name__ == "__main__":
    steps = {"libraries": install_libraries, "code": install_code}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("image", choices=LIBRARIES, help="the build argument SERVICE")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    steps[arguments.step](arguments.image, arguments.folder)
