import json
import pickle

import pytest

import cubemark
from cubemark_generation.tracks import generation_part
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.grid_labs import write_grid_suite
from tests.support.scene_labs import BARN, COWS, SECRET, write_scene_suite
from tests.support.teams import Team, add_suite


@pytest.fixture(autouse=True)
def _notebook(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEMARK_HOME", str(home))
    monkeypatch.chdir(tmp_path)


def answer_to(suite, task_id):
    return generation_part(suite.track).mock_reply("good", {}, suite.stored_task(task_id))


def test_a_built_in_suite_needs_no_home(home):
    suite = cubemark.load_suite("grid-quick")
    task = next(task for task in suite if task.counted)

    right, wrong, useless = (suite.score(task.id, reply) for reply in (answer_to(suite, task.id), '{"cells": []}', "?"))

    assert (len(suite), suite[task.id], task.facets["history_length"]) == (144, task, 8)
    assert (right.score, right.reason, right.measures["partial"]) == (1, None, 1)
    assert (wrong.score, useless.score) == (0, 0)
    assert wrong.reason.startswith("Wrong cells")
    assert "JSON" in useless.reason
    assert not home.exists()


def test_its_messages_and_scores_are_those_of_a_run(tmp_path, monkeypatch):
    path = write_grid_suite(tmp_path)
    suite = cubemark.load_suite(path)
    wrappings = ("{}", "<think>an open {{ brace</think>{}", "<think>never closed {}", "\\boxed{{{}}}", "")
    replies = {task.id: wrappings[at % 5].format(answer_to(suite, task.id)) for at, task in enumerate(suite)}
    by_prompt = {task.messages[0]["content"]: replies[task.id] for task in suite}

    with FakeProvider(lambda request: Answer(by_prompt[request.user])) as fake:
        monkeypatch.setenv("OPENAI_BASE_URL", fake.url)
        cubemark.run(path, "openai/fake", quiet=True)

    sent = sorted(json.dumps(request.body["messages"]) for request in fake.requests)
    assert sent == sorted(json.dumps(task.messages) for task in suite)
    scores = {task_id: suite.score(task_id, reply).score for task_id, reply in replies.items()}
    assert list(scores.values())[:5] == [1, 1, 0, 0, 0]
    assert {each.task_id: each.score for each in cubemark.load_results()} == scores


def test_a_reward_takes_what_trl_passes(tmp_path):
    suite = pickle.loads(pickle.dumps(cubemark.load_suite(write_grid_suite(tmp_path))))
    task = list(suite)[-1]
    right = answer_to(suite, task.id)
    nearly = json.dumps({"cells": json.loads(right)["cells"][:-1]})
    parts = [{"type": "thinking", "text": "{"}, {"type": "text", "text": right}]
    completions = [
        right,
        [{"role": "assistant", "content": right}],
        [{"role": "assistant", "content": parts}],
        nearly,
        [],
    ]
    given = {"completions": completions, "task_id": [task.id] * 5, "prompts": [None] * 5, "trainer_state": object()}

    assert suite.reward(**given) == [1, 1, 1, 0, 0]
    assert suite.partial_reward(**given) == [1, 1, 1, 7 / 8, 0]
    with pytest.raises(cubemark.BadInput, match="same length"):
        suite.reward(completions, [task.id])


def test_a_scenes_reply_is_a_whole_program_and_its_score_is_layout(platform, tmp_path):
    found = add_suite(platform, write_scene_suite(tmp_path))
    suite = cubemark.load_suite("yards")
    reply = f"<think>```js\nthrow 1\n```</think>Here:\n```js\n{BARN}{COWS}\n```"

    whole, part, broken = (suite.score("yard-0", each) for each in (reply, BARN, "spawn("))
    with suite.episode("yard-0") as episode:
        episode.call("run_code", code=BARN)

    assert (whole.score, broken.score) == (1, 0)
    assert 0 < part.score == episode.finish().score < 1
    assert "SyntaxError" in broken.reason
    assert suite["yard-0"].messages == episode.messages
    assert SECRET not in json.dumps(episode.messages)
    assert Team(platform, "lab").finish(found, [{"id": "yard-0", "response": reply}])["totals"]["succeeded"] == 1


@pytest.mark.parametrize(
    ("mistake", "says"),
    [
        (lambda: cubemark.load_suite("grid-quik"), "Did you mean grid-quick"),
        (lambda: cubemark.load_suite("missing.yaml"), "missing.yaml"),
        (lambda: cubemark.load_suite("voxel-64").score("nothing", ""), "has no task 'nothing'"),
        (lambda: (suite := cubemark.load_suite("voxel-64")).score(next(iter(suite)).id, ""), "ranked by comparison"),
        (lambda: cubemark.load_suite("voxel-64").episode("castle"), "has no tools"),
    ],
)
def test_a_mistake_is_explained(mistake, says):
    with pytest.raises(cubemark.BadInput, match=says):
        mistake()
