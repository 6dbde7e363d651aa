import math
import re

from cubemark_schema.base import Shape
from cubemark_tracks.scoring_rule import CheckedReply, ScoringRule, TaskPlace


class Count(Shape):
    score: float
    closeness: float


def check(task, reply, _cut_off):
    if not (numbers := re.findall(r"\d{1,9}", reply or "")):
        return CheckedReply(Count(score=0, closeness=0), "no_number", "The reply has no number.")
    given, right = int(numbers[-1]), math.prod(task.reference["size"])
    result = Count(score=given == right, closeness=min(given, right) / max(given, right))
    return CheckedReply(result, reason=None if given == right else f"There are {right}.")


PART = ScoringRule("toy/1", check, dict, lambda task: TaskPlace(task.id, facets={"height": task.reference["size"][2]}))
