"""A file of predictions: on each line, `{"public_id", "response"}`. Other keys and blank lines are ignored."""

from collections.abc import Container
from typing import NamedTuple

from cubemark_schema.errors import BadInput
from cubemark_schema.text.problem_lists import problem_list
from cubemark_schema.text.reading import numbered_lines
from cubemark_tracks.grid.answers import json_object
from cubemark_tracks.grid.worlds import quoted

_LONGEST_ID = 120


class LineProblem(NamedTuple):
    line: int
    message: str
    public_id: str | None = None

    @property
    def place(self) -> str:
        return f"line {self.line}" + ("" if self.public_id is None else f", {quoted(self.public_id, _LONGEST_ID)}")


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
            faults.append("not in the dataset. If the answers are for another set, name it. If not, correct the id.")
        elif (first := first_lines.setdefault(name, number)) != number:
            faults.append(f"answered on line {first} too. Keep one of them.")
        elif isinstance(response, str):
            found.responses[name] = response
        if not isinstance(response, str):
            faults.append('response is missing, or is not a string. Give the text of the reply, or "" for none.')
        found.problems.extend(LineProblem(number, fault, name if isinstance(name, str) else None) for fault in faults)
    return found


def read_predictions(text: str, known_ids: Container[str], source: str) -> dict[str, str]:
    """Responses by public id, or `BadInput` that lists the problems. `source` names the file."""
    responses, problems = parse_predictions(text, known_ids)
    if problems:
        raise BadInput(problem_list(source, [(each.place, each.message) for each in problems], len(problems)))
    return responses
