"""The export service's client."""

from urllib.parse import quote

from cubemark_runtime.clients.base import ServiceClient


class ExportClient(ServiceClient):
    service = "export"

    def check_exists(self, build_id: str) -> None:
        """Raises `NotFound` for a build that is unknown or has expired."""
        self.request("GET", f"/api/v1/builds/{quote(build_id, safe='')}.cubes")
