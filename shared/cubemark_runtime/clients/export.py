"""The export service's client."""

from urllib.parse import quote

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.scenes import RenderRequest, RenderResult, Scene


class ExportClient(ServiceClient):
    service = "export"

    def check_exists(self, build_id: str) -> None:
        """Raises `NotFound` for a build that is unknown or has expired."""
        self.request("GET", f"/api/v1/builds/{quote(build_id, safe='')}.cubes")

    def scene(self, scene_id: str) -> Scene:
        return self.fetch(Scene, f"/api/v1/scenes/{quote(scene_id, safe='')}.json")

    def render_scene(self, request: RenderRequest) -> list[bytes]:
        """A PNG for each view. Raises `Unavailable` while the renderer is busy."""
        return RenderResult.model_validate_json(self.request("POST", "/internal/renders", request).content).pictures
