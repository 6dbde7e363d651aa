"""What became of an archive of builds and votes."""

from pydantic import Field

from cubemark_schema.base import Provenance, Shape


class Tally(Shape):
    new: int
    known: int
    """Imported before, and left as they were."""
    refused: int


class Remark(Shape):
    file: str
    message: str
    lines: list[int] = Field(default_factory=list)
    """In a file of votes, every line that it applies to."""


class ArchiveReport(Shape):
    suite: str
    source: str
    provenance: Provenance
    stored: bool
    """False after a dry run, and when problems stopped the import."""
    models: dict[str, str]
    """Each name in the archive, with its label here."""
    builds: Tally
    votes: Tally
    problems: list[Remark]
    warnings: list[Remark]
