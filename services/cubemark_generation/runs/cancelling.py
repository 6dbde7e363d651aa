"""Winding up the batches of a cancelled run: they are cancelled at the provider, and what they finished is kept."""

from contextlib import closing

from sqlalchemy import Connection

from cubemark_generation.runs.entrant_clients import EntrantClients
from cubemark_generation.runs.entrants import stored_entrant
from cubemark_generation.runs.ledger import Ledger
from cubemark_generation.runs.rescoring import finish_answered
from cubemark_generation.runs.run_states import find_run
from cubemark_generation.tables import ModelRow
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.batch_collector import BatchCollector
from cubemark_runtime.spending.batch_store import BatchLine, BatchStore
from cubemark_runtime.spending.meters import SpendingWatcher
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_schema.errors import CubemarkError, Interrupted
from cubemark_schema.models import Reply


def wind_up_batches(runtime: Runtime, run_id: str, watcher: SpendingWatcher | None = None) -> None:
    """It needs the provider's key, and may wait some minutes. Raises Interrupted if it is stopped meanwhile."""
    with runtime.database.read() as session:
        run = find_run(session, run_id)
        model = session.get_one(ModelRow, run.model_id)
    # The run may have been started again since it was cancelled.
    own = [batch for batch in BatchStore(runtime).all() if batch.owner == run_id]
    if not (names := [batch.name for batch in own if batch.recorded_at <= (run.cancelled_at or 0)]):
        return
    scheduler, ledger = Scheduler(runtime, concurrency=1, budget_usd=None), Ledger(runtime)

    def store(transaction: Connection, line: BatchLine, reply: Reply, charged_usd: float) -> None:
        ledger.keep(line.subject, line.number, scheduler.budget.id, line.prompt, reply, transaction, charged_usd)

    with closing(EntrantClients([stored_entrant(model, runtime.environ)], runtime.environ)) as clients:
        collector = BatchCollector(runtime, scheduler, lambda model_id: clients.batch_api(model_id, scheduler), store)
        scheduler.run(lambda: collector.cancel(names), watcher)
    if scheduler.stop_reason == "interrupted":
        raise Interrupted
    finish_answered(runtime, run_id)
    if any(batch.name in names for batch in BatchStore(runtime).all()):
        raise CubemarkError(scheduler.stop_detail)
