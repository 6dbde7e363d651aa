import pytest

from cubemark.platform import Platform
from cubemark.running import carry_out, plan_runs
from cubemark_generation.runs.reports import Reports
from cubemark_generation.runs.runner import Runner, Watcher
from cubemark_schema.runs import RunOptions
from tests.support.fake_providers import FakeProvider
from tests.support.labs import GOOD


@pytest.fixture
def fake():
    with FakeProvider(GOOD) as provider:
        yield provider


@pytest.fixture
def platform(home, fake):
    environ = {"OPENAI_BASE_URL": fake.url, "OPENAI_API_KEY": "sk-test-0123456789abcdef", "CUBEMARK_RETRY_SECONDS": "1"}
    with Platform({"CUBEMARK_HOME": str(home), **environ}) as opened:
        yield opened


@pytest.fixture
def plan(runtime):
    def plan(suites, *models, all_entrants=False, **options):
        suites = suites if isinstance(suites, list) else [suites]
        models = models or ([] if all_entrants else ["openai/fake"])
        return plan_runs(runtime, suites, models, RunOptions(**options), all_entrants=all_entrants)

    return plan


@pytest.fixture
def run(platform, plan):
    return lambda *given, **options: carry_out(
        platform, Runner(platform.runtime, plan(*given, **options)), Watcher(), 1
    )


@pytest.fixture
def reports(runtime):
    return Reports(runtime.database, operator=True)
