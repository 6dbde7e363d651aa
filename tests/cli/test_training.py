import json
import os
import pickle
import random
from itertools import islice, product

import pytest

import cubemark
from cubemark import training
from cubemark_generation.tracks import generation_part
from cubemark_simulation.generator import split_of
from cubemark_tracks.draws import digest
from cubemark_tracks.grid.families import FAMILIES
from cubemark_tracks.puzzle.families import FAMILIES as PUZZLE_FAMILIES
from cubemark_tracks.puzzle.track import puzzle_of
from tests.support.harnesses import EXAMPLES, run_program


def first(stream, count):
    return [stream.stored_task(task.id) for task in islice(stream, count)]


@pytest.mark.parametrize(("track", "facet"), [("grid", "history_length"), ("puzzle", "level")])
def test_a_seed_gives_the_same_fresh_tasks_which_any_process_can_reward(track, facet):
    stream = cubemark.training_stream(track, 3, seed=5)
    rows, tasks = list(islice(stream.rows(), 10)), first(stream, 10)
    right = [[{"role": "assistant", "content": generation_part(track).mock_reply("good", {}, task)}] for task in tasks]
    given = {"task_id": [row["task_id"] for row in rows], "prompts": [row["prompt"] for row in rows]}
    reward = pickle.loads(pickle.dumps(cubemark.training_stream(track, 1, seed=6).reward))
    training._task_named.cache_clear()

    assert reward(completions=right, **given) == [1] * 10
    assert stream.partial_reward(completions=["<think>{"] * 10, **given) == [0] * 10
    assert first(stream, 10) == tasks
    assert [row["prompt"] for row in rows] == [[{"role": "user", "content": task.prompt}] for task in tasks]
    assert len({task.hash for task in tasks + first(cubemark.training_stream(track, 3, seed=6), 10)}) == 20
    assert {task.facets[facet] for task in islice(stream, 10)} == {3}


def test_a_grid_reward_is_the_score_or_partial_credit_of_the_full_check():
    stream, draws = cubemark.training_stream("grid", 2), random.Random(0)
    wrappings = ("{}", "<think>{{</think>{}", "<think>{}", "So:\n```json\n{}\n```", "{} or {{")
    seen = set()
    for task in first(stream, 8):
        cells = json.loads(generation_part("grid").mock_reply("good", {}, task))["cells"]
        for wrapping, listed in product(wrappings, (cells, draws.sample(cells, len(cells) - 1), cells + cells[:1], [])):
            reply = wrapping.format(json.dumps({"cells": listed}))
            full = stream.score(task.id, reply)
            assert stream.reward([reply], [task.id]) == [full.score]
            assert stream.partial_reward([reply], [task.id]) == [full.measures["partial"]]
            seen.add(full.measures["partial"])

    assert seen > {0, 1}


def test_a_grid_stream_and_the_built_in_suites_start_from_states_of_different_splits():
    suite = cubemark.load_suite("grid-all")
    tested = {tuple(suite.stored_task(task.id).reference["initial"]) for task in suite}
    trained = [task.reference for task in first(cubemark.training_stream("grid", 1), 3 * len(FAMILIES))]

    assert set(map(split_of, tested)) == {"test"}
    assert {split_of(each["initial"]) for each in trained} == {"train"}
    assert len({(each["family"], len(each["shape"])) for each in trained}) == len(trained)


def test_a_puzzle_stream_and_the_built_in_suites_have_shapes_from_different_halves():
    def halves(tasks):
        return {digest(each.family, PUZZLE_FAMILIES[each.family].identity(each)) % 2 for each in map(puzzle_of, tasks)}

    assert halves(first(cubemark.load_suite("puzzle-quick"), 12)) == {0}
    assert halves(first(cubemark.training_stream("puzzle", 1, families=[*PUZZLE_FAMILIES]), 30)) == {1}


@pytest.mark.parametrize(
    ("mistake", "says"),
    [
        (lambda: cubemark.training_stream("voxel", 1), "Choose from grid, puzzle"),
        (lambda: cubemark.training_stream("grid", 1.5), "whole numbers"),
        (lambda: cubemark.training_stream("grid", 5000), "0 to 4,096 events"),
        (lambda: cubemark.training_stream("puzzle", 0), "no level 0"),
        (lambda: cubemark.training_stream("puzzle", 1, families="pipe"), "Choose from pack, pipes, copy"),
        (lambda: cubemark.training_stream("grid", 1).reward(["{}"], ["train/pack/1/0/0"]), "no task of a grid stream"),
    ],
)
def test_a_mistake_is_explained(mistake, says):
    with pytest.raises(cubemark.BadInput, match=says):
        mistake()


@pytest.mark.slow
def test_trls_grpo_trainer_takes_two_steps_on_a_stream(home):
    if not (python := os.environ.get("CUBEMARK_TEST_TRL_PYTHON")):
        pytest.skip(
            "it needs PyTorch and minutes of training, so CI leaves it out: set CUBEMARK_TEST_TRL_PYTHON to run it"
        )

    run_program(home, python, EXAMPLES / "trl_grpo.py")

    state = json.loads((home.parent / "grpo/checkpoint-2/trainer_state.json").read_text())
    assert [step["step"] for step in state["log_history"]] == [1, 2]
    for step in state["log_history"]:
        assert 0 <= step["rewards/reward/mean"] <= step["rewards/partial_reward/mean"] <= 1
