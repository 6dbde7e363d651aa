"""Tell JavaScript from the prose around it, without parsing either: a program with a syntax error is still a program.

Every pattern is anchored or possessive, so that the time taken grows only in line with the text.
"""

import re

_LITERAL = re.compile(
    r"""
      (?P<comment> (?<!:)//[^\n]*+ | /\*.*?(?:\*/|\Z) )
    | (?P<kept> \\. | `{3,}+ )
    | "(?:[^"\\\n]++|\\.)*+"
    | (?<!\w)'(?:[^'\\\n]++|\\.)*+'                                    # not an apostrophe
    | `(?:[^`\\]++|\\.)*+`
    | [=(,][ ]?/(?![/*])(?:[^/\\\[\n]++|\\.|\[[^\]\n]*+\]?)*+/?        # a regular expression
    """,
    re.VERBOSE | re.DOTALL,
)
_STATEMENT = re.compile(
    r"""
      (?:const|let|var)\b\s*+(?:[\[{=]|[\w$]++\s*+(?:[=,]|$))
    | (?:async\s++|export\s++(?:default\s++)?)?function\b[\s*]*+[\w$]*+\s*+\(
    | (?:for|while|if|switch|block|box|line)\s*+\(
    | (?:try|do|class\s++[\w$]++(?:\s++extends\s++[\w$.]++)?)\s*+\{
    | (?:throw|await|new)\s++(?:new\b|[\w$.]*+[("'`{]|[\w$.]++$)
    | import\b[^"']*+["']
    | (?!voxel[._]exec)[A-Za-z_$][\w$.]*+(?:[(\[]|\?\.\w|\s*+(?:[-+*/]?=(?!=)|&&|\|\|))
    | \((?:async\b|function\b|\()
    | \[.*\]\.\w++\(
    | ["']\s++["']$
    """,
    re.VERBOSE,
)
_KEYWORDS = (
    "as|async|await|break|case|class|const|continue|default|delete|do|else|export|extends|from|function|import|in"
    "|instanceof|let|new|of|return|static|throw|typeof|var|void|yield"
)
_WORD = rf"(?!(?:{_KEYWORDS})\b)[^\W\d]++"
_THREE_WORDS = re.compile(rf"\b{_WORD} {_WORD} {_WORD}")
_SENTENCE = re.compile(r"[A-Z#*>`<]|[^\x00-\x7f]|-[ -]|\d++[.)] |.*[.!?:]$")
_CODE_KEY = re.compile(r'"code\\*+"\s*+:')
_PLACES_BLOCKS = re.compile(r"\b(?:block|box|line)\s*+[(,;]")


def hide_literals(text: str) -> str:
    """Blank out comments and the insides of strings, leaving every other character where it was."""
    return _LITERAL.sub(_hide, text)


def blank(text: str) -> str:
    """Spaces in the shape of `text`."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def places_blocks(code: str) -> bool:
    return _PLACES_BLOCKS.search(code) is not None


def starts_as_code(text: str) -> bool:
    return _opens_code(text.lstrip().partition("\n")[0])


def without_prose(text: str) -> str | None:
    """The code in `text`, less the sentences before and after it; None if no line is code."""
    lines = text.split("\n")
    first = next((index for index, line in enumerate(lines) if _opens_code(line)), None)
    if first is None:
        return None
    start = next((index + 1 for index in reversed(range(first)) if _SENTENCE.match(lines[index].strip())), 0)
    end = first + _code_length(lines[first:])
    if (start, end) == (0, len(lines)):
        return text
    return "\n".join(lines[start:end]).strip()


def _code_length(lines: list[str]) -> int:
    """Count the lines before the first sentence that no code follows."""
    hidden = hide_literals("\n".join(lines)).split("\n")
    length = len(lines)
    for index in reversed(range(1, len(lines))):
        visible = hidden[index].strip()
        if _is_statement(visible) or visible.startswith(("}", ")", "]")):
            break
        if _SENTENCE.match(visible) and visible != "`":
            length = index
    return length


def _opens_code(line: str) -> bool:
    line = line.strip()
    if line.startswith(("//", "/*", "#!/")):
        return True
    # After a stray quote, an envelope's strings read inside out and its code can pass for a statement.
    if _CODE_KEY.search(line) and not _STATEMENT.match(line):
        return False
    return _is_statement(hide_literals(line).strip())


def _is_statement(visible: str) -> bool:
    if not (visible.endswith(";") or _STATEMENT.match(visible)):
        return False
    return not visible.startswith(("- ", "* ")) and not _THREE_WORDS.search(visible)


def _hide(match: re.Match[str]) -> str:
    token = match[0]
    if match["kept"]:
        return token
    if match["comment"]:
        return blank(token)
    return token[0] + blank(token[1:-1]) + token[-1]
