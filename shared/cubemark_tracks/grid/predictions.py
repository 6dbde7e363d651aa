"""A file of predictions: on each line, `{"public_id", "response"}`. Other keys and blank lines are ignored."""

from collections.abc import Container
from typing import NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_schema.text.reading import numbered_lines
from cubemark_tracks.grid.answers import json_object
from cubemark_tracks.grid.worlds import quoted

_MOST_LISTED = 50
_LONGEST_ID = 120


class LineProblem(NamedTuple):
    line: int
    message: str


class Predictions(NamedTuple):
    responses: dict[str, str]
    """By public id."""
    problems: list[LineProblem]


def parse_predictions(text: str, known_ids: Container[str]) -> Predictions:
    """Read every line, so that one pass tells the author all that is wrong."""
    found = Predictions({}, [])
    first_lines: dict[str, int] = {}
    for number, line in numbered_lines(text):
        record = json_object(line)
        if record is None:
            found.problems.append(LineProblem(number, "not a JSON object. Write one whole object on each line."))
            continue
        name, response, faults = record.get("public_id"), record.get("response"), []
        if not isinstance(name, str):
            faults.append("public_id is missing, or is not a string.")
        elif name not in known_ids:
            faults.append(f"{quoted(name, _LONGEST_ID)} is not in the dataset. Copy its public_id exactly.")
        elif (first := first_lines.setdefault(name, number)) != number:
            faults.append(f"{quoted(name, _LONGEST_ID)} was answered on line {first} too. Keep one of them.")
        elif isinstance(response, str):
            found.responses[name] = response
        if not isinstance(response, str):
            faults.append('response is missing, or is not a string. Give the text of the reply, or "" for none.')
        found.problems.extend(LineProblem(number, fault) for fault in faults)
    return found


def read_predictions(text: str, known_ids: Container[str], source: str) -> dict[str, str]:
    """Responses by public id, or `BadInput` that lists the problems. `source` names the file."""
    responses, problems = parse_predictions(text, known_ids)
    if not problems:
        return responses
    listed = [f"line {line}: {message}" for line, message in problems[:_MOST_LISTED]]
    if len(problems) > _MOST_LISTED:
        listed.append(f"and {len(problems) - _MOST_LISTED:,} more")
    heading = f"{source} has {len(problems):,} problem{'s' * (len(problems) > 1)}:"
    raise BadInput("\n  ".join([heading, *listed]))
