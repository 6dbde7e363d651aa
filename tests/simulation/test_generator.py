import gzip
import hashlib
import json
from collections import Counter
from operator import eq
from statistics import mean

import pytest

from cubemark_simulation.design import Design
from cubemark_simulation.generator import Condition, generate, practice_trajectory, split_of
from cubemark_simulation.recipes import RECIPES
from cubemark_simulation.situations import Situation
from cubemark_tracks.draws import Draws
from cubemark_tracks.grid import plain
from cubemark_tracks.grid.families import FAMILIES
from cubemark_tracks.grid.instances import instances
from cubemark_tracks.grid.prompts import PROMPT_VERSION
from cubemark_tracks.grid.trajectories import Trajectory
from cubemark_tracks.grid.worlds import World
from tests.support.needs import ROOT

SHIPPED_FILE = ROOT / "services/cubemark_generation/tracks/grid/data/trajectories.jsonl.gz"
PUBLISHED_COPY_BASELINES = {0: 100, 1: 85.9, 8: 69.0, 16: 63.0, 32: 56.6, 64: 51.0}


@pytest.fixture(scope="module")
def shipped():
    return [Trajectory.from_json(json.loads(line)) for line in gzip.decompress(SHIPPED_FILE.read_bytes()).splitlines()]


def trajectories(**choices):
    return [trajectory for trajectory, _ in Design(**choices).trajectories()]


def copy_baselines(found):
    cuts = [cut for trajectory in found if "main" in trajectory.views for cut in instances(trajectory)]
    return {
        length: 100 * mean(mean(map(eq, c.trajectory.initial, c.final)) for c in cuts if c.history_length == length)
        for length in PUBLISHED_COPY_BASELINES
    }


def test_every_family_has_a_recipe():
    assert list(RECIPES) == list(FAMILIES)


def test_the_shipped_set_has_the_published_design_and_copy_baselines(shipped):
    assert Counter(t.views for t in shipped) == {("main",): 160, ("main", "workload"): 32, ("workload",): 56}
    assert len({trajectory.id for trajectory in shipped}) == len({trajectory.initial for trajectory in shipped}) == 248
    assert copy_baselines(shipped) == pytest.approx(PUBLISHED_COPY_BASELINES, abs=3)


def test_a_trajectory_is_the_same_whatever_else_is_generated(shipped):
    found = trajectories(shapes=((6, 6, 7),), repeats=1)

    assert found == [trajectory for trajectory in shipped if "/d3/" in trajectory.id and trajectory.id[-1] == "0"]


def test_the_prompts_change_only_with_their_version(shipped):
    text = "".join(cut.prompt for trajectory in shipped[::8] for cut in instances(trajectory, [8]))

    assert (PROMPT_VERSION, hashlib.sha256(text.encode()).hexdigest()[:16]) == (
        "cubemark-grid-prompt/1",
        "7e83dc8aa21d1c62",
    )


@pytest.mark.slow
def test_the_generator_reproduces_the_shipped_set(shipped):
    assert list(Design().trajectories()) == [(trajectory, []) for trajectory in shipped]


@pytest.mark.slow
def test_another_seed_gives_other_worlds_with_the_same_baselines(shipped):
    found = trajectories(seed=20260214)

    assert not {trajectory.initial for trajectory in found} & {trajectory.initial for trajectory in shipped}
    assert copy_baselines(found) == pytest.approx(PUBLISHED_COPY_BASELINES, abs=3)


def test_set_falls_on_its_schedule_and_the_first_event_changes_something(shipped):
    schedules = {"obstructed_motion": [4, 7, 10], "aggregating_compression": [2, 4, 6, 8, 10]}
    for trajectory in shipped:
        sets = [t for t, event in enumerate(trajectory.events[:10], 1) if event["op"] == "SET"]

        assert sets == schedules.get(trajectory.family, [5, 10])
        assert next(trajectory.steps()).changes


@pytest.mark.parametrize("family", ["component_relabel", "occluded_mix"])
def test_a_long_history_keeps_its_workload(family):
    history = generate(Condition.of(family, (8, 8)), "test", 0, 0, 1024)

    assert (len(history.events), history.faults) == (1024, [])


def test_a_world_too_small_for_the_filters_says_which_it_failed():
    assert generate(Condition.of("boundary_layer", (2, 2, 2)), "test", 0, 0, 64).faults


def test_splits_share_no_start_even_where_there_are_few_to_go_round():
    condition = Condition.of("aggregating_compression", (2, 4))
    starts = {
        split: {generate(condition, split, seed, 0, 0).initial for seed in range(40)}
        for split in ("test", "train", "practice")
    }

    assert len(set.union(*starts.values())) == sum(map(len, starts.values()))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("shape", [(9,), (1, 8), (5, 5), (3, 3, 3), (2, 2, 2, 2)])
def test_practice_is_valid_in_any_small_shape(family, shape):
    trajectory = practice_trajectory(family, shape, 3, 6)

    assert (len(trajectory.events), split_of(trajectory.initial)) == (6, "practice")
    assert trajectory.final() == plain.replay(shape, trajectory.world.values, trajectory.initial, trajectory.events)[0]
    assert trajectory == practice_trajectory(family, shape, 3, 6) != practice_trajectory(family, shape, 4, 6)


def test_a_return_to_a_recent_state_is_seen_as_by_comparing_whole_states():
    draws, states, verdicts = Draws("returns"), [[0] * 6], Counter()
    now = Situation(World((6,), (0, 1)), states[0], 1, draws)
    for _ in range(500):
        changes = {cell: 1 - now.cells[cell] for cell in range(6) if draws.chance(0.5)}
        after = [changes.get(cell, value) for cell, value in enumerate(now.cells)]
        distances = [6 - sum(map(eq, after, state)) for state in states[-9:-1]]
        expected = bool(changes) and min(distances, default=6) <= (len(changes) >= 4)

        assert now.would_return(changes) == expected
        verdicts[expected] += 1
        now.apply(changes)
        states.append(after)

    assert min(verdicts[True], verdicts[False]) > 50
