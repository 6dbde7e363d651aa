"""The export service's client."""

from cubemark_runtime.clients.base import ServiceClient


class ExportClient(ServiceClient):
    service = "export"
