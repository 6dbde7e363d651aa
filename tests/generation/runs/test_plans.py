"""Which samples a command asks for, under which label, and what they are likely to cost."""

import pytest
from werkzeug.test import Client

from cubemark.entrant_changes import rename
from cubemark_generation.runs.estimates import estimate
from cubemark_generation.runs.run_states import cancel
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec
from tests.support.billing_server import MODEL, SUITE, right
from tests.support.fake_providers import Fault
from tests.support.labs import write_suite


def model(**changes):
    return ModelSpec(**MODEL | changes)


@pytest.fixture
def answering(fake):
    fake.default = right


def test_named_tasks_are_taken_from_whichever_suite_has_them(plan):
    found = plan(["voxel-64", SUITE], "mock/good", tasks=["castle", "astronaut"])

    assert sorted(sample.task.id for sample in found.samples) == ["astronaut", "castle"]
    assert [run.suite.name for run in found.runs] == ["voxel-64"]
    with pytest.raises(BadInput, match="Did you mean 'castle'"):
        plan("voxel-64", "mock/good", tasks=["castel"])


@pytest.mark.usefixtures("answering")
def test_repeating_a_fresh_command_that_stopped_early_buys_only_the_rest(run, runtime):
    models = model(revision="a"), model(revision="b")
    run(SUITE, *models, limit=1)

    stopped = run(SUITE, *models, limit=1, fresh=True, budget_usd=1)
    repeated = run(SUITE, *models, limit=1, fresh=True)
    anew = run(SUITE, *models, limit=1, fresh=True, budget_usd=1)
    cancel(runtime.database, anew.runs[0].id)
    after_cancelling = run(SUITE, models[0], limit=1, fresh=True)

    assert [report.calls for report in (stopped, repeated, anew, after_cancelling)] == [1, 1, 1, 1]
    assert stopped.runs[0].id == repeated.runs[0].id != anew.runs[0].id != after_cancelling.runs[0].id


@pytest.mark.usefixtures("answering")
def test_a_new_label_for_a_known_entrant_is_refused_before_any_call(run, fake):
    run(SUITE, model(label="step-1000"), limit=1)

    with pytest.raises(BadInput, match=r"--revision step-5000.*runs rename step-1000 step-5000"):
        run(SUITE, model(label="step-5000"), limit=1, fresh=True)
    with pytest.raises(BadInput, match="its own `revision`"):
        run(SUITE, model(label="a", temperature=1), model(label="b", temperature=1))

    assert len(fake.requests) == 1
    assert run(SUITE, model(label="step-5000", revision="5000"), limit=1).runs[0].model == "step-5000"
    assert run(SUITE, model(), limit=1).runs[0].model == "step-1000"


@pytest.mark.slow
def test_a_label_can_change_freely_until_there_is_a_reply(run, fake):
    fake.default = right
    fake.script(Fault(401))
    run(SUITE, model(label="tpyo"), limit=1)

    assert run(SUITE, model(label="typo"), limit=1).runs[0].model == "typo"


@pytest.mark.slow
def test_renaming_moves_an_entrant_on_every_board(run, platform, runtime, reports, tmp_path):
    run([write_suite(tmp_path, 1), SUITE], "mock/good", limit=1)
    run(SUITE, "mock/copy", limit=1)

    def names():
        grid = Client(platform).get(f"/api/v1/leaderboards/grid?suite={SUITE}").json["rows"]
        voxel = runtime.client(VotingClient).leaderboard("shapes").rows
        return {row["model"] for row in grid}, {row.model for row in voxel}, {run.model for run in reports.runs()}

    names()
    with pytest.raises(BadInput, match="already"):
        rename(platform, "mock/good", "mock/copy")
    rename(platform, "mock/good", "oracle")
    run(SUITE, all_entrants=True, limit=2)

    assert names() == ({"oracle", "mock/copy"}, {"oracle"}, {"oracle", "mock/copy"})


def test_the_likely_cost_comes_from_the_entrants_own_samples_or_else_from_others(run, plan, runtime, fake):
    def likely(spec):
        [found] = estimate(runtime, plan(SUITE, spec, limit=12)).runs
        return found.likely_usd, found.likely_from

    run(SUITE, "mock/good", limit=1)
    assert likely(model()) == (None, None)

    fake.script(lambda request: right(request, 100), lambda request: right(request, 300))
    run(SUITE, model(), limit=2)
    cheaper = model(model="openai/other", price={"input": 0, "output": 100})

    assert likely(model()) == (pytest.approx(10 * 0.2), "its own 2 earlier samples")
    assert likely(cheaper) == (pytest.approx(12 * 0.02), "other models' 2 earlier samples, at this model's price")
