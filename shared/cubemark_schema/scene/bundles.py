"""`bundle.json`, the manifest of an evidence bundle in Code4Scene's format."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, JsonValue, model_validator

from cubemark_schema.base import JsonObject, Shape


def _inside(path: str) -> str:
    parts = path.replace("\\", "/").split("/")
    if not parts[0] or path.startswith("~") or parts[0].endswith(":") or ".." in parts or "\0" in path:
        raise ValueError(f"the path {path!r} leaves the bundle; write it relative to bundle.json, with no '..'")
    return path


BundlePath = Annotated[str, Field(max_length=1000), AfterValidator(_inside)]


class Section(Shape):
    """A part of the manifest, to which producers may add keys of their own."""

    model_config = ConfigDict(extra="allow")


class BundleTask(Section):
    id: str = Field(min_length=1)
    setting: Literal["text-to-scene"]
    sha256: str | None = None


class BundleRun(Section):
    model: str | None = None
    submission: Literal["submitted", "missing"] = "submitted"
    cost_usd: JsonValue = None
    """What the agent cost on this case. Anything but a number of 0 or more counts as unknown."""


class RecordedIntegrity(Section):
    status: Literal["valid", "invalid"]
    leaves: JsonObject | None = None
    failure_reason: JsonValue = None


class BundleScenes(Section):
    candidate: BundlePath | None = None


class BundlePhysics(Section):
    report: BundlePath | None = None


class BundleSemantic(Section):
    decisions: BundlePath | None = None
    stage3_plan: BundlePath | None = None


class BundleOverview(Section):
    views: list[BundlePath] = Field(default_factory=list)
    judgement: BundlePath | None = None


class BundleRender(Section):
    path: BundlePath


class Manifest(Shape):
    schema_version: Literal["code4scene.bundle.v1"]
    task: BundleTask
    run: BundleRun = BundleRun()
    notes: JsonValue = None
    renders: list[BundleRender] = Field(default_factory=list)
    candidate_integrity: RecordedIntegrity | None = None
    scenes: BundleScenes = BundleScenes()
    physics: BundlePhysics = BundlePhysics()
    semantic: BundleSemantic = BundleSemantic()
    overview: BundleOverview = BundleOverview()
    files: dict[BundlePath, Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]]
    """The SHA-256 of each file's stored bytes."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None or key not in cls.model_fields}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.run.submission == "submitted":
            if self.candidate_integrity is None:
                raise ValueError("candidate_integrity is required unless run.submission is missing")
            if self.candidate_integrity.status == "valid" and not self.physics.report:
                raise ValueError("physics.report is required for a valid submission")
        paths = [self.scenes.candidate, self.physics.report, self.semantic.decisions, self.semantic.stage3_plan]
        paths += [self.overview.judgement, *self.overview.views, *(render.path for render in self.renders)]
        for path in paths:
            if path is not None and path not in self.files:
                raise ValueError(f"{path!r} is used, but has no hash under files")
        return self
