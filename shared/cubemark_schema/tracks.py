"""Each track, declared once. Navigation, the home page, jobs, routes, suite files and leaderboards follow from this.

A track's code is in `NAME/track.py` under the folders in `_FOLDERS`, as an object named `PART`. CONTRIBUTING.md has the
recipe, and tests/test_track_contract.py says what a track lacks.
"""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

from cubemark_schema import formats
from cubemark_schema.errors import NotFound
from cubemark_schema.grid.families import family_title
from cubemark_schema.tables import Column

PartName = Literal["rule", "generation", "simulation", "scoring", "web"]

_FOLDERS: dict[PartName, str] = {
    "rule": "cubemark_tracks",
    "generation": "cubemark_generation.tracks",
    "simulation": "cubemark_simulation.tracks",
    "scoring": "cubemark_scoring.tracks",
    "web": "cubemark_web.tracks",
}


@dataclass(frozen=True)
class Track:
    name: str
    title: str
    sentence: str
    """What the model does, and how that is checked."""
    main_suite: str
    quick_suite: str
    score: Column | None = None
    """Set if a rule gives each sample a score from 0 to 1. It says what that score is called and how it reads."""
    rated: bool = False
    """Its results are compared in pairs in the arena. A track may be both scored and rated."""
    makes: Literal["build", "scene"] = "build"
    """For a rated track, what voters are shown. A sample's result names it as `build_id` or `scene_id`."""
    uses_tools: bool = False
    """The model works as an agent, so it is first probed for tool calling and vision."""
    judged: bool = False
    """A vision model, where one is set, completes each sample's score."""
    measures: tuple[Column, ...] = ()
    """What else is measured of a sample. A leaderboard shows each measure's mean."""
    facets: tuple[Column, ...] = ()
    """What tasks differ by. A facet's format names one of its values, as in `T = 8`."""
    breakdowns: tuple[tuple[str, ...], ...] = ()
    """The facets, alone or together, by which the score is broken down. The first is shown on the leaderboard."""
    task_noun: str = "task"
    clusters: str = "tasks"
    """What the independent groups of tasks are called, in the plural. Intervals are taken over these."""
    board_shape: str = "cubemark_schema.boards:ScoredBoard"
    """The shape of its scored leaderboard, which may add fields to `ScoredBoard`."""
    package: str | None = None
    """For a track whose code is all in one package: `PACKAGE.rule`, `PACKAGE.generation` and so on."""

    @property
    def sample_jobs(self) -> dict[str, str]:
        """For each service that ranks this track, the kind of job that brings it a `SampleFinished`."""
        services = ["scoring"] * (self.score is not None) + ["voting"] * self.rated
        kinds = (f"{self.name}.sample_finished", f"{self.name}.sample_finished.arena")
        return dict(zip(services, kinds, strict=False))

    @property
    def board_service(self) -> str:
        """The service that answers at `board_path`."""
        return "scoring" if self.score else "voting"

    @property
    def board_path(self) -> str:
        return f"/api/v1/leaderboards/{self.name}"

    def part(self, name: PartName) -> Any:
        """This track's code for one layer, imported on first use. None if it has none there."""
        module = f"{self.package}.{name}" if self.package else f"{_FOLDERS[name]}.{self.name}.track"
        exists = find_spec(module.rpartition(".")[0]) and find_spec(module)
        return import_module(module).PART if exists else None


VOXEL = Track(
    name="voxel",
    title="Voxel",
    sentence="A model writes a program that builds from blocks, and never sees the result. People vote, blind.",
    main_suite="voxel-256",
    quick_suite="voxel-64",
    rated=True,
    task_noun="prompt",
    clusters="prompts",
)

GRID = Track(
    name="grid",
    title="Grid",
    sentence="A model follows events through a world of 2, 3 or 4 dimensions. A simulator checks every cell.",
    main_suite="grid-main",
    quick_suite="grid-quick",
    score=Column("score", "Exact match", formats.fine_percent),
    measures=(
        Column("forgiving_score", "Forgiving", formats.fine_percent, minor=True),
        Column("changed_cell_accuracy", "Changed cells", formats.fine_percent, minor=True),
    ),
    facets=(
        Column("history_length", "history length", "T = {}".format),
        Column("family", "family", family_title),
        Column("dimension", "dimension", "{}D".format),
        Column("workload", "workload", "workload {}".format),
    ),
    breakdowns=(("history_length",), ("family",), ("dimension",), ("family", "dimension", "workload")),
    clusters="trajectories",
    board_shape="cubemark_schema.grid.boards:GridLeaderboard",
)

SCENE = Track(
    name="scene",
    title="Scene",
    sentence="An agent composes a scene from assets, looks and revises. Geometry and a vision model score it.",
    main_suite="scene-research",
    quick_suite="scene-quick",
    score=Column("score", "Score", formats.decimal),
    rated=True,
    makes="scene",
    uses_tools=True,
    judged=True,
    measures=(
        Column("layout", "Layout", formats.decimal),
        Column("overview", "Overview", formats.decimal),
        Column("detailed", "Detailed", formats.decimal),
        Column("physical_safety", "Physical Safety", formats.decimal),
        Column("identity_environment", "Identity", formats.decimal, minor=True),
        Column("content_quantity", "Content", formats.decimal, minor=True),
        Column("attributes_materials", "Attributes", formats.decimal, minor=True),
        Column("spatial_composition", "Spatial", formats.decimal, minor=True),
    ),
    task_noun="case",
    clusters="cases",
    board_shape="cubemark_schema.scene.boards:SceneLeaderboard",
)

PUZZLE = Track(
    name="puzzle",
    title="Puzzle",
    sentence="A model packs pieces, lays pipes or copies a build in 3D, with no tools. A rule checks it exactly.",
    main_suite="puzzle-main",
    quick_suite="puzzle-quick",
    score=Column("score", "Solved", formats.fine_percent),
    measures=(Column("partial", "Partial credit", formats.fine_percent),),
    facets=(Column("family", "family", str.capitalize), Column("level", "level", "Level {}".format)),
    breakdowns=(("family",), ("family", "level")),
    task_noun="puzzle",
    clusters="puzzles",
    board_shape="cubemark_schema.puzzle.boards:PuzzleLeaderboard",
)

TRACKS = {track.name: track for track in (VOXEL, GRID, SCENE, PUZZLE)}
"""In the order in which the site shows them."""


def track_named(name: str) -> Track:
    if name not in TRACKS:
        raise NotFound(f"There is no track {name[:40]!r}. Choose from {', '.join(TRACKS)}.")
    return TRACKS[name]


def sample_jobs_of(service: str) -> tuple[str, ...]:
    """The kinds of job that bring finished samples to a service."""
    return tuple(track.sample_jobs[service] for track in TRACKS.values() if service in track.sample_jobs)
