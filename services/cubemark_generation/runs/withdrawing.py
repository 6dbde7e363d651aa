"""Withdrawing a run that was made elsewhere. Its replies are kept, and its samples leave the leaderboards."""

import time
from typing import NamedTuple

from sqlmodel import Session, col, select

from cubemark_generation.runs.probe_records import OUTSIDE
from cubemark_generation.runs.run_states import find_run
from cubemark_generation.tables import ModelRow, RunRow, RunSampleRow
from cubemark_schema.errors import BadInput
from cubemark_schema.run_bundles import FROM_BUNDLE

_WITHDRAWN = "It was withdrawn from the leaderboards"


class Withdrawal(NamedTuple):
    conditions_hash: str
    label: str
    sample_ids: list[str]
    """The run's samples, except those that it shares with a run that stands."""
    sharing: list[str]
    """The ids of the standing runs that it shares samples with."""
    other_draws: list[str]
    """The ids of the entrant's standing runs whose samples it may have replaced."""


def withdraw_run(session: Session, run_id: str, reason: str | None) -> Withdrawal:
    """Mark a run as withdrawn. The caller takes its samples off the leaderboards, in the same transaction."""
    run = find_run(session, run_id)
    model = session.get_one(ModelRow, run.model_id)
    if not (model.id.startswith(FROM_BUNDLE) or str(model.spec["model"]).startswith(f"{OUTSIDE}/")):
        raise BadInput(
            f"Run {run.id} was made here, so it stays. Only what was imported, submitted or entered over MCP can be "
            "withdrawn. `cubemark run --fresh` replaces its samples."
        )
    if run.withdrawn_at is None:
        run.withdrawn_at, run.active_until = time.time(), 0
        run.warnings = [*run.warnings, f"{_WITHDRAWN}: {reason[:500]}" if reason else f"{_WITHDRAWN}."]
    standing = select(RunRow).filter_by(model_id=model.id, conditions_hash=run.conditions_hash, withdrawn_at=None)
    others = [each for each in session.exec(standing) if each.id != run.id]
    own = _sample_ids(session, run.id)
    shared = {each.id: own & _sample_ids(session, each.id) for each in others}
    return Withdrawal(
        run.conditions_hash,
        model.label,
        sample_ids=sorted(own.difference(*shared.values())),
        sharing=[other for other, ids in shared.items() if ids],
        other_draws=[each.id for each in others if each.draw != run.draw],
    )


def reinstate_run(session: Session, run_id: str) -> None:
    run = find_run(session, run_id)
    run.withdrawn_at, run.warnings = None, [each for each in run.warnings if not each.startswith(_WITHDRAWN)]


def _sample_ids(session: Session, run_id: str) -> set[str]:
    return set(session.exec(select(col(RunSampleRow.sample_id)).filter_by(run_id=run_id)))
