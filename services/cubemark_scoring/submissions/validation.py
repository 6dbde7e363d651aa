"""From an upload's records to answers, noting everything that is wrong with them."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from cubemark_schema.errors import BadInput
from cubemark_schema.submissions import Cover, Fault, Validation
from cubemark_schema.suites import Task
from cubemark_scoring.submissions.file_names import TaskFileNames
from cubemark_scoring.submissions.rules import SentAnswer, SubmissionRules
from cubemark_scoring.submissions.uploads import ID_KEYS, AnswerFile, PackedBundle, Record, Upload

MAX_LISTED = 1000
MAX_DEPTH = 32
MAX_COST_USD = 1e9

_LONGEST_SHOWN = 200


def validate(upload: Upload, cover: Cover, rules: SubmissionRules, tasks: Mapping[str, Task]) -> Validation:
    """List all that is wrong with an upload. This runs no program and calls no judge."""
    reader = AnswerReader(rules, tasks)
    kinds: dict[str, Record] = {}
    for record, answer in reader.answers(upload):
        kinds.setdefault(answer.kind, Record(None, record.file, record.line))
        try:
            if answer.score is None:
                rules.check(tasks[answer.id], answer)
        except BadInput as error:
            reader.note(str(error), record, answer.id)
    first, *others = list(kinds) or [""]
    for kind in others:
        reader.note(f"It is a {kind}, where others are {first}s. Send each kind by itself.", kinds[kind])
    if cover.score is not None:
        if kinds:
            reader.note("There is a total `score` as well as answers. Leave it out, and it is worked out for you.")
        if fault := _number_fault("score", cover.score, rules.highest_score):
            reader.note(fault)
    elif not kinds and not reader.problem_count:
        reader.note("There are no answers. Send at least one, or a total `score`.")
    missing = [] if cover.score is not None else [task for task in tasks if task not in reader.seen]
    return Validation(
        valid=not reader.problem_count,
        provenance="reported" if first in ("", "score") else "rescored",
        answered=len(reader.seen),
        missing=len(missing),
        missing_tasks=missing[:MAX_LISTED],
        problems=reader.problems,
        problem_count=reader.problem_count,
    )


class AnswerReader:
    """Reads an upload's answers once, and collects the problems that it meets."""

    def __init__(self, rules: SubmissionRules, tasks: Collection[str]) -> None:
        self.problems: list[Fault] = []
        self.problem_count = 0
        self.seen: dict[str, str] = {}
        """Where each task was answered."""
        self._rules, self._tasks = rules, tasks
        self._file_names = TaskFileNames(tasks)

    def answers(self, upload: Upload) -> Iterator[tuple[Record, SentAnswer]]:
        try:
            for record in upload.records():
                if answer := self._answer(record):
                    yield record, answer
        except BadInput as error:
            self.note(str(error))

    def note(self, message: str, record: Record | None = None, task: str | None = None) -> None:
        self.problem_count += 1
        if self.problem_count <= MAX_LISTED:
            file, line = (record.file, record.line) if record else (None, None)
            message = message[:1000].encode(errors="replace").decode()
            self.problems.append(Fault(message=message, file=_shown(file), line=line, task_id=_shown(task)))

    def _answer(self, record: Record) -> SentAnswer | None:
        try:
            given = self._fields(record)
        except BadInput as error:
            self.note(str(error), record)
            return None
        name = next((given[key] for key in ID_KEYS if key in given and self._is_task(given[key])), None)
        name = name or next((given[key] for key in ID_KEYS if isinstance(given.get(key), str)), None)
        response, score, cost_usd = given.get("response"), given.get("score"), given.get("cost_usd")
        bundle = record.value if isinstance(record.value, PackedBundle) else None
        if isinstance(response, dict) and self._rules.takes_objects:
            response = json.dumps(response)
        faults = [self._id_fault(name, record), _number_fault("cost_usd", cost_usd, MAX_COST_USD)]
        if "response" not in given and score is not None:
            score = float(score) if isinstance(score, bool) else score
            faults.append(_number_fault("score", score, self._rules.highest_score))
        elif bundle or isinstance(response, str):
            score = None
        else:
            faults.append('`response` is missing, or is not a string. Give the text of the reply, or "" for none.')
        for fault in filter(None, faults):
            self.note(fault, record, name)
        return None if any(faults) or name is None else SentAnswer(name, response or "", bundle, score, cost_usd)

    def _fields(self, record: Record) -> dict[str, Any]:
        if record.unreadable:
            raise BadInput(record.unreadable)
        if isinstance(record.value, AnswerFile):
            return {"id": self._file_names.task_of(record.value.path), "response": record.value.text}
        if isinstance(record.value, PackedBundle):
            if self._rules.task_of_bundle is None:
                raise BadInput("This suite's track takes no bundles. Give one text file for each task.")
            return {"id": self._rules.task_of_bundle(record.value)}
        if not isinstance(record.value, dict):
            raise BadInput('It is not a JSON object. Write each answer as {"id": ..., "response": ...}.')
        if _is_too_deep(record.value):
            raise BadInput(f"It is nested more than the limit of {MAX_DEPTH} levels deep. Flatten it.")
        return record.value

    def _is_task(self, name: object) -> bool:
        return isinstance(name, str) and name in self._tasks

    def _id_fault(self, name: str | None, record: Record) -> str | None:
        if name is None:
            return "`id` is missing, or is not a string. Give the task's id."
        if name not in self._tasks:
            return "The suite has no such task. If the answers are for another suite, name it. If not, correct the id."
        if name in self.seen:
            return f"This task was answered {self.seen[name]} too. Keep one of them."
        self.seen[name] = f"on line {record.line}" if record.line else f"in {record.file}"
        return None


def _number_fault(name: str, value: object, highest: float) -> str | None:
    if value is None or (isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= highest):
        return None
    return f"`{name}` must be a number from 0 to {highest:,.0f}."


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        inner = (item for each in level for item in (each.values() if isinstance(each, dict) else each))  # type: ignore[attr-defined]
        if not (level := [item for item in inner if isinstance(item, dict | list)]):
            return False
    return True


def _shown(text: str | None) -> str | None:
    return text and "".join(each if each.isprintable() else "\ufffd" for each in text[:_LONGEST_SHOWN])
