"""The record of probes, which are paid calls that belong to no sample."""

from sqlmodel import Session, col, select

from cubemark_generation.tables import SideCallRow
from cubemark_schema.models import ModelSpec
from cubemark_schema.scene.runs import Abilities

OUTSIDE = "outside"
"""Stands for the provider of an agent that runs elsewhere. It cannot be probed, and is offered every tool."""


def probe_subject(model_id: str, draw: int) -> str:
    """The subject under which the failed tries of a model's probes are stored."""
    return f"probe/{model_id}/{draw}"


def probes_of(session: Session, model_id: str, draw: int) -> list[SideCallRow]:
    own = select(SideCallRow).where(SideCallRow.model_id == model_id, SideCallRow.draw == draw)
    return list(session.exec(own.order_by(col(SideCallRow.id))))


def findings(probes: list[SideCallRow]) -> dict[str, bool]:
    """Whether each ability was found. If two processes probed at once, the first stands."""
    return {row.purpose: row.passed for row in reversed(probes) if row.passed is not None}


def abilities_of(spec: ModelSpec, found: dict[str, bool]) -> Abilities:
    """An ability that was never probed for, as with a mock, counts as absent."""
    if spec.model.startswith(f"{OUTSIDE}/"):
        return Abilities(vision=True, tool_calling=True)
    return Abilities(**{name: getattr(spec, name) and found.get(name, False) for name in Abilities.model_fields})
