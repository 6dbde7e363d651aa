"""Entrants: a model with its settings, under a label that no other entrant has."""

import re
import shlex
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from sqlalchemy import Connection, update
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from cubemark_generation.runs.probe_records import OUTSIDE
from cubemark_generation.tables import AttemptRow, ModelRow, RunRow, SampleRow
from cubemark_models.identity import Identity, identify
from cubemark_models.prices import Pricing, price_of
from cubemark_models.providers import MOCK, check_spec
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.gate import Call
from cubemark_schema.base import JsonObject, Provenance, checked, content_hash
from cubemark_schema.errors import BadInput, Conflict, NotFound
from cubemark_schema.models import ModelSpec, Prompt
from cubemark_schema.run_bundles import FROM_BUNDLE
from cubemark_schema.suites import Suite
from cubemark_schema.text.names import name_skeleton, tidy

_IS_OUTSIDE = col(ModelRow.spec)["model"].as_string().startswith(f"{OUTSIDE}/")


@dataclass(frozen=True)
class Entrant:
    spec: ModelSpec
    identity: Identity
    pricing: Pricing | None
    batch_pricing: Pricing | None

    @cached_property
    def id(self) -> str:
        return content_hash(self.identity.settings)

    @property
    def mock_name(self) -> str | None:
        """Set if its answers ship with the product instead of coming from a language model."""
        return self.spec.model.partition("/")[2] if self.identity.provider == MOCK else None

    @property
    def provenance(self) -> Provenance:
        return "demo" if self.mock_name else "rescored" if self.identity.provider == OUTSIDE else "official"

    def call(self, place: int, subject: str, prompt: Prompt, *, batch: bool = False) -> Call:
        if not (pricing := self.batch_pricing if batch else self.pricing):
            return Call(place, self.identity.endpoint, None, subject)
        advice = (
            f"A call to {self.spec.model} is reserved at its longest reply, {pricing.most_output:,} tokens. "
            "Raise --budget, or shorten that with --max-tokens, which makes it another entrant."
        )
        return Call(place, self.identity.endpoint, pricing.worst_case(prompt), subject, advice)


def make_entrant(model: ModelSpec | str, environ: Mapping[str, str]) -> Entrant:
    spec = ModelSpec(model=model) if isinstance(model, str) else model
    entrant = Entrant(spec, identify(spec, environ), price_of(spec, environ), price_of(spec, environ, batch=True))
    if entrant.mock_name and (ignored := spec.model_dump(exclude_defaults=True, exclude={"model", "label"})):
        raise BadInput(f"{spec.model} would ignore {', '.join(ignored)}. Run it with no settings.")
    return entrant


def outside_entrant(name: str, team: str | None) -> Entrant:
    """An agent that Cubemark cannot call. Its label says so, and names its team if it has one."""
    try:
        name = tidy(name)
    except BadInput as error:
        raise BadInput(f"agent:{str(error).removeprefix('model:')}") from None
    if name_skeleton("outside agent") in name_skeleton(name):
        raise BadInput('agent: leave "outside agent" out of the name. The leaderboard adds it.')
    model = f"{OUTSIDE}/{name}"
    settings: JsonObject = {"model": model, "revision": team} if team else {"model": model}
    public: JsonObject = {"model": model, "transport": "http" if team else "stdio"}
    label = f"{name} (outside agent, by {team})" if team else f"{name} (outside agent)"
    return Entrant(ModelSpec(model=model), Identity(OUTSIDE, settings, public, label, OUTSIDE), None, None)


def outside_agents_of(session: Session, team: str | None) -> set[str]:
    """The ids of a team's outside agents. With no team, the ids of the agents that worked on stdio."""
    rows = session.exec(select(ModelRow).where(_IS_OUTSIDE))
    return {row.id for row in rows if row.settings.get("revision") == team}


def label_of(session: Session, entrant: Entrant) -> str | None:
    """The label that a stored entrant keeps. None if it is new, or was given another before it had any reply."""
    stored, wanted = session.get(ModelRow, entrant.id), entrant.spec.label
    if stored is None:
        return None
    if wanted is None or re.fullmatch(rf"{re.escape(wanted)}( #\d+)?", stored.label):
        return stored.label
    its_replies = select(AttemptRow.number).join(SampleRow).where(SampleRow.model_id == entrant.id)
    if session.scalar(its_replies.limit(1)) is None:
        return None
    raise Conflict(
        f"{entrant.spec.model} with these settings is already listed as {stored.label!r}, and a label alone does not "
        f"make another entrant. If its weights have changed, add --revision {shlex.quote(wanted)} (`revision:` in a "
        f"models file). To change only its name, use: cubemark runs rename {shlex.join([stored.label, wanted])}"
    )


def register(session: Session, entrant: Entrant) -> str:
    """Store an entrant, and return its label. One that is already there keeps the label that it has."""
    identity = entrant.identity
    row = ModelRow(
        id=entrant.id,
        label=label_of(session, entrant) or free_label(session, identity.label),
        settings=identity.settings,
        public_settings=identity.public_settings,
        provenance=entrant.provenance,
        # The address in the settings is resolved, and has no credentials.
        spec=entrant.spec.model_dump(mode="json", exclude_defaults=True, exclude={"base_url"}) | identity.settings,
    )
    session.merge(row)
    session.flush()
    return row.label


def rename_entrant(transaction: Connection, old: str, new: str) -> None:
    """Change a label here. The caller changes it on the leaderboards, in the same transaction."""
    row = transaction.execute(select_columns(ModelRow).filter_by(label=old)).first()
    if row is None:
        raise NotFound(f"No model that has run here is labelled {old[:120]!r}. `cubemark runs` lists them.")
    if row.spec["model"].startswith(f"{OUTSIDE}/"):
        raise BadInput(f"{old} keeps its label, which is what marks it as an outside agent.")
    check_spec(checked(ModelSpec, model=row.spec["model"], label=new))
    if transaction.scalar(select(ModelRow.id).filter_by(label=new)):
        raise Conflict(f"There is already an entrant named {new!r}. Choose another label.")
    at_work = select(RunRow.id).where(RunRow.model_id == row.id, RunRow.active_until > time.time())
    if run_id := transaction.scalar(at_work.limit(1)):
        raise Conflict(f"Run {run_id} is being worked on under the old label. Let it end, or cancel it, and try again.")
    transaction.execute(update(ModelRow).filter_by(id=row.id).values(label=new, spec=row.spec | {"label": new}))


def past_entrants(runtime: Runtime, suite: Suite) -> list[ModelSpec]:
    """Every model that has run on a suite under its present conditions, and that can be called again."""
    ran = select(RunRow.model_id).where(RunRow.suite == suite.name, RunRow.conditions_hash == suite.conditions_hash)
    ran = ran.where(~col(RunRow.model_id).startswith(FROM_BUNDLE))
    with runtime.database.read() as session:
        rows = session.exec(
            select(ModelRow).where(col(ModelRow.id).in_(ran), ~_IS_OUTSIDE).order_by(ModelRow.label)
        ).all()
    return [stored_entrant(row, runtime.environ).spec for row in rows]


def stored_entrant(row: ModelRow, environ: Mapping[str, str]) -> Entrant:
    entrant = make_entrant(ModelSpec.model_validate(row.spec | {"label": None}), environ)
    if entrant.id != row.id:
        variable = f"{entrant.identity.provider.upper()}_BASE_URL"
        raise BadInput(f"{row.label} ran at its provider, but {variable} now points elsewhere. Unset it.")
    return entrant


def official_names(runtime: Runtime) -> list[str]:
    """The label and the name of every model that has run here, which no submission may take."""
    with runtime.database.read() as session:
        rows = session.exec(select(ModelRow).where(~_IS_OUTSIDE))
        return sorted({name for row in rows for name in (row.label, str(row.spec["model"]))})


def free_label(session: Session, wanted: str, also_taken: Collection[str] = ()) -> str:
    """Return `wanted` if no entrant has that label, and otherwise `wanted #2` and so on."""
    taken = {*session.exec(select(ModelRow.label)), *also_taken}
    numbered = (f"{wanted} #{number}" for number in count(2))
    return wanted if wanted not in taken else next(label for label in numbered if label not in taken)
