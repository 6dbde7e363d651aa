"""The export service's client."""

import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import ClassVar
from urllib.parse import quote

from cubemark_runtime.clients.base import ServiceClient, read_reply
from cubemark_schema.arena.judging import ViewSheet, ViewSheetRequest
from cubemark_schema.errors import Unavailable
from cubemark_schema.scene.packs import PackList, PackSummary
from cubemark_schema.scene.scenes import RenderRequest, RenderResult, Scene

PATIENCE_SECONDS = 300


class ExportClient(ServiceClient):
    service = "export"
    # The renderer gives up after 300 s, and says why. A sheet runs it up to three times.
    slow_paths: ClassVar[Mapping[str, float]] = {"/internal/renders": 360, "/internal/view-sheets": 960}

    def check_exists(self, build_id: str) -> None:
        """Raises `NotFound` for a build that is unknown or has expired."""
        self.request("GET", f"/api/v1/builds/{quote(build_id, safe='')}.cubes")

    def picture(self, kind: str, content_id: str) -> bytes | None:
        """A PNG of one of the `builds` or `scenes`. None while it is being drawn."""
        small = {"size": "small"} if kind == "scenes" else {}
        response = self.request("GET", f"/api/v1/{kind}/{quote(content_id, safe='')}.png", query=small)
        return None if response.status_code == HTTPStatus.ACCEPTED else response.content

    def packs(self) -> list[PackSummary]:
        return self.fetch_whole(PackList, "packs", "/api/v1/scenes/catalog").packs

    def scene(self, scene_id: str) -> Scene:
        return self.fetch(Scene, f"/api/v1/scenes/{quote(scene_id, safe='')}.json")

    def render_scene(self, request: RenderRequest) -> list[bytes]:
        """A PNG for each view."""
        return read_reply(RenderResult, self._render("/internal/renders", request)).pictures

    def view_sheet(self, request: ViewSheetRequest) -> ViewSheet:
        return read_reply(ViewSheet, self._render("/internal/view-sheets", request))

    def _render(self, path: str, request: RenderRequest | ViewSheetRequest) -> bytes:
        """Raises `Unavailable` if the renderer is still busy after `PATIENCE_SECONDS`."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (response := self.send("POST", path, request)).is_error:
            error = self.error_from(response)
            if not isinstance(error, Unavailable) or time.monotonic() > deadline:
                raise error
            time.sleep(error.retry_after)
        return response.content
