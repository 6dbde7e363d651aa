"""The ways in which a call can end with no reply. None of them is held against the model."""

from cubemark_schema.errors import CubemarkError


class ModelUnusable(CubemarkError):
    """Every call would fail alike until someone changes a key, an address, a name or a setting."""

    code = "model_unusable"
    status = 502


class RequestRefused(ModelUnusable):
    """The server is there and takes the key, but not something in the request: a setting, tools or a picture."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason
        """The server's own words."""


class ProviderDown(CubemarkError):
    """Faults outlasted the back-off. The same call may succeed later."""

    code = "provider_down"
    status = 503
