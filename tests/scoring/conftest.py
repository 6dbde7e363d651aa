import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.grid_labs import WORLD, small_instances


def _careless(request):
    """Trajectory 1 is right throughout. 2 boxes its answer at T = 1. 3 skips event 3, and says nothing at T = 1."""
    instance = next(instance for instance in small_instances() if request.user.endswith(instance.id))
    match instance.trajectory.id[-1], instance.history_length:
        case "2", 1:
            return Answer(f"\\boxed{{{instance.answer}}}")
        case "3", 1:
            return Answer("")
        case "3", 8:
            return Answer(WORLD.state_text([*instance.final[:3], 0, *instance.final[4:]]))
    return Answer(instance.answer)


@pytest.fixture
def fake():
    with FakeProvider(_careless) as provider:
        yield provider


@pytest.fixture
def platform(home, fake):
    with Platform({"CUBEMARK_HOME": str(home), "OPENAI_BASE_URL": fake.url}) as opened:
        yield opened


@pytest.fixture
def site(platform):
    return Client(platform)
