"""Results that were produced elsewhere and sent in."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, ConfigDict, Field

from cubemark_schema.base import JsonObject, Message, Shape
from cubemark_schema.paging import Page
from cubemark_schema.samples import Outcome, SampleFinished
from cubemark_schema.suites import BriefedTask
from cubemark_schema.text.reading import MEGABYTE

SUBMISSION_ACCEPTED = "submission_accepted"
PUBLICATION_CHANGED = "submission_approved"
"""The job that follows an approval or a withdrawal. Queued jobs are stored under this name."""
SAMPLES_SUBMITTED = "samples_submitted"
SUBMISSION_ID_PREFIX = "sub_"
SUBMISSION_ID_PATTERN = rf"^{SUBMISSION_ID_PREFIX}[0-9a-f]{{20}}$"
MAX_UPLOAD_BYTES = 500 * MEGABYTE
LOCAL_TEAM = "this installation"
"""The team of answers that `cubemark runs import` brought in."""

Status = Literal["accepted", "scoring", "scored", "rejected"]
Publication = Literal["private", "in_review", "published", "declined", "withdrawn"]
SentProvenance = Literal["rescored", "reported"]
Usd = Annotated[float, Field(ge=0, le=1e9)]


class Cover(Shape):
    """A submission's suite, model and cost. They come in its JSON document, or as parameters of an upload."""

    schema_version: Literal[1] = Field(default=1, description="Optional. It is always 1.")
    suite: str = Field(description="The suite's name.", examples=["grid-main"])
    fingerprint: str = Field(description="The one that came with the suite's tasks.")
    model: str = Field(description="The name to enter under.", examples=["acme/surveyor-2"])
    cost_usd: Usd | None = Field(
        default=None, description="Optional. What all the answers cost, in US dollars. It is taken on trust."
    )
    score: float | None = Field(
        default=None, description="Leave it out if you send answers. It is a total that you computed, in place of them."
    )


class Fault(Shape):
    """One thing that is wrong with a submission."""

    message: str
    file: str | None = None
    """The file's name, if the upload is a zip."""
    line: int | None = None
    task_id: str | None = None

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (self.file, f"line {self.line}" if self.line else None, self.task_id)))

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class Validation(Shape):
    valid: bool
    provenance: SentProvenance
    answered: int
    missing: int
    """Tasks with no answer. They count as failures."""
    missing_tasks: list[str] = Field(default_factory=list)
    """The ids of the first 1,000 of those."""
    problems: list[Fault]
    problem_count: int
    """Only the first 1,000 are listed."""


class TaskResult(Shape):
    id: str
    outcome: Outcome | Literal["missing"]
    failure: str | None = None
    """The name of the error, such as `timeout`."""
    detail: str | None = None
    """The error's text. It may quote the answer, so only the team and the operator see it."""
    score: float | None = None
    """Null for a voxel build, which only votes can rate."""
    counted: bool = True
    """Whether the task is part of the total. A grid suite's total pools histories of 8 to 64 events."""
    build_id: str | None = None
    scene_id: str | None = None
    partial: bool = False
    """No judge has seen the scene, and all that one would decide counts 0."""
    reported_parts: list[str] = Field(default_factory=list)
    """What could not be recomputed, and is taken on trust."""
    cost_usd: float | None = None


class Totals(Shape):
    score: float | None
    """The mean over the counted tasks. Null for voxel builds, which only votes can rate."""
    task_count: int
    succeeded: int | None
    failed: int | None
    missing: int | None
    """Missing tasks count as failed too. These three counts are null if only a total was reported."""
    partial: bool
    """Some scenes were not judged, so the score is the least that it could be."""
    reported_parts: list[str]
    """What a `rescored` result still takes on trust."""
    cost_usd: float | None
    """The cost as the team gave it. Null if the cost of any answer is unknown."""


class Review(Shape):
    model_config = ConfigDict(json_schema_extra={"examples": [{"decision": "decline", "note": "Name the checkpoint."}]})

    decision: Literal["approve", "decline", "withdraw"]
    note: str | None = Field(default=None, max_length=1000, pattern=r"^[^\x00]*$")
    """Only the team sees it."""


class ReviewRecord(Review):
    """The record of a review."""

    model_config = ConfigDict(json_schema_extra=None)

    operator: str
    """The name of the key that was used."""
    made_at: AwareDatetime


class Submission(Shape):
    id: str = Field(examples=["sub_5f1c0de2a9b34c7788aa"])
    status: Status
    publication: Publication
    team: str
    model: str
    label: str = Field(examples=["acme/surveyor-2 (by Acme)"])
    """Its name on a leaderboard."""
    suite: str
    track: str
    fingerprint: str
    provenance: SentProvenance | None
    """Null, like `totals`, until it is scored."""
    score: float | None
    totals: Totals | None
    problems: list[Fault]
    """Why it was rejected."""
    problem_count: int
    warnings: list[str]
    team_submissions: int
    """How many submissions its team has made for this suite, whatever became of them."""
    review_note: str | None
    """From the operator, to the team."""
    decisions: list[ReviewRecord] = Field(default_factory=list)
    """The operator's decisions, oldest first. Only the team and the operator see them."""
    replaces: str | None = None
    """The published submission that this one replaces once it is published: the last one sent before it, under the same
    name and for the same suite."""
    replaced_by: str | None = None
    """The newest published submission under the same name and for the same suite, if it was sent after this one."""
    created_at: AwareDatetime
    published_at: AwareDatetime | None
    page: str = Field(examples=["/submissions/sub_5f1c0de2a9b34c7788aa"])
    """The path of its page."""

    @property
    def is_on_trust(self) -> bool:
        """Whether any of its score is taken on trust. Such an entry is listed beside a leaderboard, never ranked."""
        return self.provenance == "reported" or bool(self.totals and self.totals.reported_parts)


class ImportedAnswers(Shape):
    """What became of a file that was given to `cubemark runs import`."""

    validation: Validation
    submission: Submission | None
    """Null if the file has problems, in which case nothing was stored."""
    is_new: bool
    """False if this very file already stood under this name for this suite."""


class SubmissionPage(Page):
    submissions: list[Submission]


class Receipt(Shape):
    """What was sent and how it was scored. `cubemark verify` checks one."""

    format: Literal["cubemark.receipt.v1"] = "cubemark.receipt.v1"
    submission: str
    team: str
    model: str
    suite: str
    track: str
    fingerprint: str
    provenance: SentProvenance
    input_sha256: str
    """The hash of the bytes that were sent, before any unpacking."""
    input_bytes: int
    scorer: str
    """The version of the track's rules."""
    cubemark_version: str
    judge: str | None
    totals: Totals
    tasks: list[TaskResult] | None
    """Empty if only a total was reported. Null for a private suite, except to an `admin` key."""
    tasks_sha256: str | None
    """The hash of `tasks` as canonical JSON, without `detail`."""


class Verification(Shape):
    verified: bool
    score: float | None
    """Recomputed from the tasks' results."""
    checked: list[str]
    """What holds, and what was not checked."""
    faults: list[str]


class SuiteTasks(Shape):
    """All that a team needs to run a suite elsewhere."""

    suite: str
    track: str
    fingerprint: str
    conditions: JsonObject
    """On the voxel and scene tracks, `instructions` is the system prompt."""
    tasks: list[BriefedTask]


class SubmissionJob(Message):
    id: str


class SubmittedSamples(Message):
    """The job that replaces all that an entrant has submitted for a suite in the arena. It may arrive out of order."""

    conditions_hash: str
    model: str
    suite: str
    revision: int
    """Of several such jobs, the one with the highest revision decides."""
    samples: list[SampleFinished]
    """Empty once the entrant's last published submission is withdrawn."""


class OfficialNames(Shape):
    names: list[str]
    """The labels and names of the models that have run here."""
