"""The demo's scenes: a program for each case of scene-quick, and a careless version of it."""

import re

from cubemark_generation.tracks.scene.tasks import DATA

DEMO_ENTRANTS = ("detailed", "crude")

_STEP = re.compile(r"^(?=// Step \d)", re.MULTILINE)


def demo_programs(entrant: str, case_id: str) -> list[str]:
    """One for each step."""
    program, careless = ((DATA / "demo" / f"{name}.js").read_text(encoding="utf-8") for name in (case_id, "careless"))
    return [f"{program}\n{careless}"] if entrant == "crude" else list(filter(None, _STEP.split(program)))
