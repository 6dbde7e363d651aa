import pytest

from tests.support.grid_labs import small_instances, write_grid_suite
from tests.support.teams import Team, add_suite


@pytest.fixture
def small(platform, tmp_path):
    """Three trajectories at T = 0, 1 and 8, so that three tasks make up the score."""
    return add_suite(platform, write_grid_suite(tmp_path, private=False))


@pytest.fixture
def right():
    return [{"id": instance.id, "response": instance.answer} for instance in small_instances()]


@pytest.fixture
def acme(platform):
    return Team(platform, "acme")


@pytest.fixture
def rival(platform):
    return Team(platform, "rival")


@pytest.fixture
def operator(platform):
    return Team(platform, "operator", "admin")
