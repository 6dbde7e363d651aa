"""Matchups and votes."""

from typing import Literal

from pydantic import Field

from cubemark_schema.base import Message, Provenance, Shape
from cubemark_schema.paging import Page
from cubemark_schema.voxel.builds import BuildId

Choice = Literal["left", "right", "tie", "both_bad"]

LOAD_TEST_SUITE = "load-test"
"""The arena never lists a suite of this name, and counts its votes on no other board."""
BLIND_PASS_PAGE = "cubemark.blind_pass"
"""Set in the WSGI environment by `compare --vote`, which alone may ask the web service for the blind pass's page."""


class ArenaSuite(Shape):
    """A public suite of a rated track, and how much it has to vote on."""

    name: str
    track: str = "voxel"
    description: str
    demo: bool
    task_count: int
    entrant_count: int
    """Models with a sample on one of its tasks, failed or not."""
    pair_count: int
    """Pairs of builds that can be shown. With none, asking for a matchup is a `no_pair` problem."""


class ArenaSuites(Page):
    suites: list[ArenaSuite]
    default: str | None
    """The suite meant when none is named: one with pairs, and a real one before a demo. Null if there is no suite."""


class BlindSide(Shape):
    url: str
    """A build as `.cubes` or a scene as `.glb`, under an alias. A scene is also there as `.json`."""


class Matchup(Shape):
    """Two builds or scenes of one prompt. Nothing in it names a model, a build or a scene."""

    token: str
    """Good for one vote, from the voter whose cookie came with it, until it expires (`matchup_expired`)."""
    prompt: str
    left: BlindSide
    right: BlindSide
    seen_all: bool = False
    """The voter has voted on every pair of the suite, this one included, so a vote on it will have no weight."""


class Vote(Shape):
    token: str = Field(max_length=512)
    choice: Choice


class RevealedSide(Shape):
    model: str
    provenance: Provenance
    build_id: BuildId
    """The id of the build or the scene."""
    block_count: int
    """0 for a scene."""


class Reveal(Shape):
    """Who built what."""

    choice: Choice
    """The choice that counts: if the token was used before, the first one."""
    left: RevealedSide
    right: RevealedSide
    seen_before: bool = False
    """The voter had voted on this pair in another matchup and knew its authors, so this vote has no weight."""


class RefitRequested(Message):
    """The job that brings a large board up to date."""

    suite: str
    until: float
    """When the request lapses, which also tells it from every other."""
