"""Scoring a bundle with a live judge, or with the verdicts that one gave before."""

import hashlib
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from cubemark_schema.errors import BadInput
from cubemark_schema.scene.judging import Judgement
from cubemark_scoring.tracks.scene.judging.judge import Judge
from cubemark_tracks.scene.agreement import self_agreement
from cubemark_tracks.scene.code4scene.case import Case
from cubemark_tracks.scene.formulas import Json, as_object


def judged_record(
    case: Case, views: Sequence[bytes], judge: Judge, *, repeats: int = 1, overview_only: bool = False
) -> Json:
    """The score is that of the first judgement, so asking for repeats never moves it. Raises JudgeFailed."""
    if not case.integrity["valid"] or not views or not case.task:
        return case.record("live")
    claims = [] if overview_only else case.claims()
    judgements = [judge.judge(case.task.description, views, claims, repeat) for repeat in range(repeats)]
    record, *others = (case.record("live", judgement) for judgement in judgements)
    if others:
        spread = self_agreement(judgements, [each["score"] for each in (record, *others)])
        spread["unstable_verdicts"] = {
            str(record["decisions"][int(position)].get("node_id", position)): verdicts
            for position, verdicts in spread["unstable_verdicts"].items()
        }
        everything = judgements[0].model_copy(update={"calls": [call for each in judgements for call in each.calls]})
        record["judge"] |= {"repeats": spread, "cost_usd": everything.cost_usd, "spent_usd": everything.spent_usd}
    return record


def replayed_record(case: Case, views: Sequence[bytes], earlier: Any, source: str) -> Json:
    """Work out a score again from the judgement in its record, with no judge and no cache."""
    try:
        judgement = Judgement.model_validate(as_object(as_object(earlier).get("judge")).get("judgement"))
    except ValidationError:
        raise BadInput(
            f"{source} holds no judge's verdicts. Give a record that was scored with --judge live."
        ) from None
    same_views = judgement.view_hashes == [hashlib.sha256(view).hexdigest() for view in views]
    same_claims = not judgement.verdicts or set(judgement.verdicts) == {claim.id for claim in case.claims()}
    if not (same_views and same_claims and earlier.get("task_id") == case.manifest.task.id):
        raise BadInput(f"{source} was judged on other views or requirements. Give its own bundle and --task.")
    calls = [call.model_copy(update={"cached": True}) for call in judgement.calls]
    return case.record("recorded", judgement.model_copy(update={"calls": calls}))
