"""What an agent can do. Nothing here is given a case's requirements, so nothing here can show them."""

import base64
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from cubemark_schema.base import JsonObject, Shape, explain
from cubemark_schema.models import Picture, Tool, ToolCall, ToolOutput
from cubemark_schema.sandbox import ProgramFailed
from cubemark_schema.scene.runs import ToolName
from cubemark_schema.scene.scenes import (
    EditRequest,
    EditResult,
    Metres,
    OverviewNumber,
    RenderRequest,
    Scene,
    Viewpoint,
)
from cubemark_tracks.scene.building import edit_request
from cubemark_tracks.scene.catalog import Asset, Catalog
from cubemark_tracks.scene.catalog.assets import plain_term
from cubemark_tracks.scene.rules import describe, measure
from cubemark_tracks.scene.storage import KeyValueStore, find_scene, store_scene

SCREENSHOT_SIZE = {"width": 768, "height": 432}
MOST_ASSETS_LISTED = 250


def _tool(name: ToolName, description: str, required: str | None = None, **properties: JsonObject) -> Tool:
    parameters: JsonObject = {"type": "object", "properties": {**properties}}
    return Tool(
        name=name, description=description, parameters=parameters | ({"required": [required]} if required else {})
    )


def _point(description: str) -> JsonObject:
    return {"type": "array", "items": {"type": "number"}, "description": description}


TOOLS = (
    _tool(
        "run_code",
        "Run a JavaScript program that changes or queries the scene.",
        "code",
        code={"type": "string", "description": "The program."},
    ),
    _tool(
        "list_catalog",
        "List assets with their sizes, and what they are.",
        search={"type": "string", "description": "Ids, kinds or packs, separated by commas. Leave it out for all."},
    ),
    _tool("measure", "List the actors that float, collide, lie off the plate or are out of scale."),
    _tool(
        "screenshot",
        "Look at the scene, from one of four corners or from a place that you choose.",
        view={"type": "integer", "description": "1 to 4: from the south-east, north-east, north-west or south-west."},
        eye=_point("[x, y, z] of the camera, in place of a view."),
        target=_point("[x, y, z] that the eye looks at. By default the origin."),
    ),
    _tool("finish", "Hand in the scene as it stands. Nothing can be changed afterwards."),
)


class _Arguments(BaseModel):
    """Servers add arguments of their own to a tool that takes none, so unknown ones are passed over."""

    model_config = ConfigDict(allow_inf_nan=False)

    code: str | None = None
    search: Annotated[str, AfterValidator(lambda text: text[:2000])] | None = None
    view: OverviewNumber | None = None
    eye: tuple[Metres, Metres, Annotated[Metres, Field(gt=0)]] | None = None
    target: tuple[Metres, Metres, Metres] | None = None

    @model_validator(mode="after")
    def _look_somewhere(self) -> "_Arguments":
        if self.eye == (self.target or (0, 0, 0)):
            raise ValueError("eye and target must differ")
        return self


class CallResult(Shape):
    """The outcome of one tool call, with the id of the scene that it leaves."""

    output: ToolOutput
    failed: bool = False
    scene_id: str


@dataclass(frozen=True)
class SceneBackend:
    """Where scenes are kept, edited and drawn: by the services, or in this process."""

    store: KeyValueStore
    edit: Callable[[EditRequest], EditResult]
    render: Callable[[RenderRequest], list[bytes]]


@dataclass
class SceneEditor:
    """A scene, with the tools that work on it."""

    backend: SceneBackend
    catalog: Catalog
    scene: Scene
    scene_id: str

    def carry_out(self, call: ToolCall, seed: int) -> CallResult:
        """Carry out a call of a tool that exists. Only `apply` changes the scene."""
        try:
            given = _Arguments.model_validate_json(call.arguments.strip() or "{}")
        except ValidationError as error:
            return self.refuse(f"The arguments of {call.name} cannot be used ({explain(error, 3)}).")
        match call.name:
            case "run_code":
                return self._run(given.code, seed) if given.code else self.refuse("run_code needs `code`.")
            case "list_catalog":
                return self._say(_listing(self.catalog, given.search or ""))
            case "measure":
                return self._say(describe(measure(self.scene, self.catalog)))
            case "screenshot":
                eye, target = given.eye, given.target or (0, 0, 0)
                return self._look(Viewpoint(eye=eye, target=target) if eye else given.view or 1)
        return self._say("The scene is handed in.")

    def apply(self, result: CallResult) -> None:
        if result.scene_id != self.scene_id:
            scene = find_scene(self.backend.store, result.scene_id)
            assert scene, "a scene is stored before the step that made it"
            self.scene, self.scene_id = scene, result.scene_id

    def refuse(self, reason: str) -> CallResult:
        return CallResult(output=ToolOutput(text=reason), failed=True, scene_id=self.scene_id)

    def summary(self) -> str:
        counts = Counter(actor.asset for actor in self.scene.actors)
        listed = ", ".join(f"{count} {asset}" for asset, count in counts.most_common(200)) or "nothing"
        return f"The scene holds {listed}. Its ground is {self.scene.ground} and its light {self.scene.light}."

    def _say(self, text: str, *pictures: Picture) -> CallResult:
        return CallResult(output=ToolOutput(text=text, pictures=pictures), scene_id=self.scene_id)

    def _run(self, code: str, seed: int) -> CallResult:
        try:
            result = self.backend.edit(edit_request(code, self.scene, self.catalog, seed))
        except ProgramFailed as failed:
            return self.refuse(f"The program failed, and changed nothing: {failed}")
        text = f"{result.output}\nDone. Actors in the scene: {len(result.scene.actors)}.".lstrip()
        return CallResult(output=ToolOutput(text=text), scene_id=store_scene(self.backend.store, result.scene))

    def _look(self, view: int | Viewpoint) -> CallResult:
        (png,) = self.backend.render(RenderRequest(scene=self.scene, views=[view], **SCREENSHOT_SIZE))
        caption = f"View {view}:" if isinstance(view, int) else f"From {list(view.eye)}:"
        picture = Picture(caption=caption, media_type="image/png", base64=base64.b64encode(png).decode())
        return self._say("The screenshot follows.", picture)


def _listing(catalog: Catalog, search: str) -> str:
    terms = {plain_term(part) for part in search.split(",")} - {""}

    def is_wanted(asset: Asset) -> bool:
        words = f"_{'_'.join([*asset.terms, asset.pack])}_"
        return not terms or any(f"_{form}_" in words for term in terms for form in (term, term.removesuffix("s")))

    found = list(filter(is_wanted, catalog))
    if not found:
        return "No asset matches. Try a broader word, or leave `search` out."
    lines = ["id | category | width x depth x height in metres | traits | what it is"]
    for asset in found[:MOST_ASSETS_LISTED]:
        size = "x".join(f"{round(length, 2):g}" for length in asset.size)
        lines.append(" | ".join([asset.id, asset.category, size, " ".join(sorted(asset.traits)), asset.description]))
    if len(found) > MOST_ASSETS_LISTED:
        lines.append(f"{len(found) - MOST_ASSETS_LISTED} more are not listed. Narrow the search.")
    return "\n".join(lines)
