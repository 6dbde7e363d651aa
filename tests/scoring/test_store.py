from datetime import UTC, datetime
from itertools import permutations

from cubemark_schema.samples import SampleFinished
from cubemark_scoring.store import EntrantName, ResultStore


def a_sample(second, **changes):
    fields = {
        "sample_id": f"sample{second}",
        "track": "grid",
        "conditions_hash": "conditions",
        "task_hash": "task",
        "model": "test/model",
        "provenance": "official",
        "repeat": 0,
        "outcome": "succeeded",
        "failure": None,
        "attempts": 1,
        "result": {"second": second},
        "cost_usd": None,
        "finished_at": datetime.fromtimestamp(second, UTC),
    }
    return SampleFinished(**fields | changes)


def test_the_latest_sample_stands_in_whatever_order_they_arrive(runtime):
    store = ResultStore(runtime.database)
    for seconds in permutations([1, 2, 3]):
        for second in seconds:
            store.enter(a_sample(second, task_hash=str(seconds)))

        assert [found.result for found in store.of_tasks("conditions", [str(seconds)])] == [{"second": 3}]


def test_a_job_delivered_again_changes_nothing(runtime):
    store = ResultStore(runtime.database)
    for second in (1, 2, 2, 1):
        store.enter(a_sample(second))

    assert store.revisions("conditions") == {EntrantName("test/model", "official"): 2}


def test_other_provenances_and_conditions_replace_nothing(runtime):
    store = ResultStore(runtime.database)

    store.enter(a_sample(1))
    store.enter(a_sample(2, provenance="reported"))
    store.enter(a_sample(3, conditions_hash="others"))

    found = {result.entrant.provenance: result.result for result in store.of_tasks("conditions", ["task"])}
    assert found == {"official": {"second": 1}, "reported": {"second": 2}}
