"""What became of an archive of builds and votes."""

import re

from pydantic import Field

from cubemark_schema.base import Provenance, Shape

SOURCE_PATTERN = r"[a-z0-9][a-z0-9._-]{0,39}"

_IMPORTED = re.compile(rf" \(from ({SOURCE_PATTERN})\)$")


class ImportCounts(Shape):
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
    builds: ImportCounts
    votes: ImportCounts
    problems: list[Remark]
    warnings: list[Remark]


def imported_label(name: str, source: str) -> str:
    """With its source in its label, an imported model cannot merge with a model that was run here."""
    return f"{name} (from {source})"


def source_of(label: str, provenance: Provenance) -> str | None:
    """The source of the archive that an entrant came from, or None if it came from none."""
    found = _IMPORTED.search(label) if provenance == "reported" else None
    return found[1] if found else None
