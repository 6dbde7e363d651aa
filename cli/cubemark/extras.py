"""The libraries that a plain install leaves out."""

from importlib.util import find_spec

from cubemark_schema.errors import CubemarkError


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Say what to install unless `module` can be imported. `purpose` is the subject of the message."""
    if find_spec(module) is None:
        raise CubemarkError(
            f"{purpose} needs the `{extra}` extra. Run `pip install '.[{extra}]'` or `make setup` in Cubemark's folder."
        )
