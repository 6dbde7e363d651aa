"""The names that people give their models: which are allowed, and which a reader would take for the same."""

import unicodedata

from cubemark_schema.errors import BadInput

MAX_LENGTH = 100

_ALIKE = str.maketrans("01i|", "olll")


def tidy(name: str) -> str:
    """A name as it is stored. Alphabets whose letters pass for Latin ones are refused, and so is what is invisible."""
    name = " ".join(unicodedata.normalize("NFKC", name[: 4 * MAX_LENGTH]).split())
    if not name_skeleton(name) or len(name) > MAX_LENGTH:
        raise BadInput(f"model: give a name of 1 to {MAX_LENGTH} characters, such as acme/surveyor-2.")
    if odd := next((character for character in name if not _is_plain(character)), None):
        raise BadInput(
            f"model: U+{ord(odd):04X} is not allowed, since one name could pass for another. "
            "Use Latin letters, digits, punctuation or East Asian characters."
        )
    if "(by " in name.lower():
        raise BadInput('model: leave out "(by ...)". The leaderboard adds your team\'s name.')
    return name


def name_skeleton(name: str) -> str:
    """Equal for names that differ only in case, accents, spacing, punctuation, or O for 0 and l for 1."""
    folded = unicodedata.normalize("NFKD", name).casefold().translate(_ALIKE)
    return "".join(filter(str.isalnum, folded)).replace("rn", "m")


def _is_plain(character: str) -> bool:
    base, category = unicodedata.normalize("NFD", character)[0], unicodedata.category(character)
    is_east_asian = category == "Lo" and unicodedata.east_asian_width(character) == "W"
    return " " <= base <= "~" or category == "Pd" or is_east_asian
