"""The project as people install it: into an empty environment, away from this checkout."""

import re
import subprocess
import sys
import venv

import httpx
import pytest

from tests.support.needs import ROOT
from tests.support.processes import server

pytestmark = pytest.mark.slow


def _wheel(folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", [_wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_copy_serves_the_arena_with_its_viewer(tmp_path, home, source):
    venv.create(tmp_path / "venv", with_pip=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "--quiet", source(tmp_path)], cwd=tmp_path, check=True)

    with (
        server(home, command=[tmp_path / "venv/bin/cubemark"]) as address,
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        scripts = [client.get(path) for path in re.findall(r'src="([^"]+\.js[^"]*)"', client.get("/arena").text)]
        build = client.get(client.get("/api/v1/arena/matchup?suite=demo").json()["left"]["url"])

    assert any("WebGLRenderer" in script.text for script in scripts)
    assert build.status_code == 200
