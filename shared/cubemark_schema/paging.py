"""How every list in the API is paged."""

from pydantic import ConfigDict, Field

from cubemark_schema.base import Shape

MAX_LIMIT = 500
MAX_LONG_LIMIT = 10_000


class Paging(Shape):
    model_config = ConfigDict(extra="ignore")

    offset: int = Field(default=0, ge=0, le=1_000_000)
    """How many items to skip."""
    limit: int = Field(default=100, ge=1, le=MAX_LIMIT)
    """The most items on a page."""

    @property
    def end(self) -> int:
        return self.offset + self.limit


class LongPaging(Paging):
    """For lists of small items, which are usually wanted whole."""

    limit: int = Field(default=100, ge=1, le=MAX_LONG_LIMIT)
    """The most items on a page."""


class Page(Shape):
    next: str | None = None
    """The URL of the next page. Null on the last."""
