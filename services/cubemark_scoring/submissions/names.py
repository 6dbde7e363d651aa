"""Model names: which are allowed, and which a reader would take for the same."""

import re
import unicodedata
from collections.abc import Iterable

from cubemark_schema.errors import BadInput, Forbidden

MAX_LENGTH = 100

_ALIKE = str.maketrans("01i|", "olll")
_SETTINGS = re.compile(r" *(\([^()]*\)|#\d+)$")


def tidy(name: str) -> str:
    """A name as it is stored. Alphabets whose letters pass for Latin ones are refused, and so is what is invisible."""
    name = " ".join(unicodedata.normalize("NFKC", name[: 4 * MAX_LENGTH]).split())
    if not skeleton(name) or len(name) > MAX_LENGTH:
        raise BadInput(f"model: give a name of 1 to {MAX_LENGTH} characters, such as acme/surveyor-2.")
    if odd := next((character for character in name if not _is_plain(character)), None):
        raise BadInput(
            f"model: U+{ord(odd):04X} is not allowed, since one name could pass for another. "
            "Use Latin letters, digits, punctuation or East Asian characters."
        )
    if "(by " in name.lower():
        raise BadInput('model: leave out "(by ...)". The leaderboard adds your team\'s name.')
    return name


def skeleton(name: str) -> str:
    """Equal for names that differ only in case, accents, spacing, punctuation, or O for 0 and l for 1."""
    folded = unicodedata.normalize("NFKD", name).casefold().translate(_ALIKE)
    return "".join(filter(str.isalnum, folded)).replace("rn", "m")


def label(name: str, team: str) -> str:
    """With its team in its label, an entry cannot merge with an official model that later takes the same name."""
    return f"{name} (by {team})"


def refuse_official(name: str, official: Iterable[str]) -> None:
    """With or without its provider and its settings."""
    taken = {skeleton(form) for each in official for form in (each, _SETTINGS.sub("", each).partition("/")[2])}
    if taken & {skeleton(name), skeleton(_SETTINGS.sub("", name))} - {""}:
        raise Forbidden(f"{name} is, or looks like, the name of a model that was run here. Choose one of your own.")


def refuse_other_teams(name: str, team: str, teams: Iterable[str]) -> None:
    if skeleton(name.partition("/")[0]) in {skeleton(each) for each in teams} - {skeleton(team)}:
        raise taken_by_another(name)


def taken_by_another(name: str) -> Forbidden:
    return Forbidden(f"{name} is, or looks like, a name that belongs to another team. Choose one of your own.")


def _is_plain(character: str) -> bool:
    base, category = unicodedata.normalize("NFD", character)[0], unicodedata.category(character)
    is_east_asian = category == "Lo" and unicodedata.east_asian_width(character) == "W"
    return " " <= base <= "~" or category == "Pd" or is_east_asian
