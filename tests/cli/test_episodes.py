import io
import json
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest
from PIL import Image

from cubemark.episodes import open_episode
from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.tracks.scene.suites import load_suite
from cubemark_generation.tracks.scene.track import first_prompt
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ToolCall
from tests.support.scene_labs import BARN, COWS, SECRET, write_scene_suite
from tests.support.stages import EXAMPLES


def episode_of(found, **options):
    return open_episode(found.suite.conditions, found.tasks[0], **options)


def yard(folder, **keys):
    return read_suite_file(folder / write_scene_suite(folder, **keys))


def play(name):
    with episode_of(load_suite("scene-quick")) as episode:
        episode.call("run_code", code=(EXAMPLES / name).read_text())
        return episode.finish().score


def test_an_episode_opens_as_a_run_does():
    found = load_suite("scene-quick")
    episode, prompt = episode_of(found), first_prompt(found.suite.conditions, found.tasks[0])

    assert [message["content"] for message in episode.messages] == [prompt.system, prompt.user]
    assert [tool["function"] for tool in episode.tools] == [tool.model_dump() for tool in prompt.tools]
    assert len(episode_of(found, vision=False).tools) == len(episode.tools) - 1 == 4


def test_every_tool_works_and_none_shows_a_requirement_or_a_score(tmp_path):
    with episode_of(yard(tmp_path)) as episode:
        seen = [episode.call("run_code", code=BARN + COWS)]
        seen += [episode.call(tool) for tool in ("list_catalog", "measure", "screenshot", "finish")]
        result = episode.finish()

    assert not any(each.failed for each in seen)
    assert Image.open(io.BytesIO(seen[3].pictures[0])).size == (768, 432)
    assert seen[4].text == "The scene is handed in."
    assert SECRET not in json.dumps([episode.messages, episode.tools, *(each.text for each in seen)])
    assert (result.score, result.reason, set(result.measures.values())) == (1, None, {1})


def test_mistakes_use_up_calls_and_nothing_changes_once_the_budget_has_ended(tmp_path):
    episode = episode_of(yard(tmp_path, budget={"tool_calls": 3}))

    mistakes = [episode.call("paint"), episode.call("run_code", code=object), episode.call("screenshot", view=9)]
    late = episode.call("run_code", code=BARN)

    assert all(each.failed for each in (*mistakes, late))
    assert "2 tool calls" in mistakes[0].text
    assert "ends the case" in mistakes[2].text
    assert (episode.ending, len(episode.steps), episode.finish().score) == ("tool_calls", 3, 0)


def test_a_harness_that_times_its_model_is_held_to_the_minutes_of_a_run(tmp_path):
    episode = episode_of(yard(tmp_path, budget={"minutes": 2}))
    answer = partial(episode.answer, [ToolCall(name="measure", arguments="")], seconds=70)

    assert "1 minutes" in answer()[0].text
    answer()

    assert episode.ending == "minutes"
    with pytest.raises(BadInput, match="has ended"):
        answer()


def test_calls_that_arrive_at_once_cannot_overdraw_the_budget(tmp_path):
    episode = episode_of(yard(tmp_path, budget={"tool_calls": 5}))

    with ThreadPoolExecutor(8) as pool:
        seen = list(pool.map(episode.call, ["measure"] * 16))

    assert (len(episode.steps), sum(not each.failed for each in seen)) == (5, 5)


def test_a_case_that_only_a_judge_can_decide_says_why_it_has_no_score(tmp_path):
    case = {"id": "a", "description": "A yard.", "requirements": [{"judge": "It is a yard.", "family": "identity"}]}

    with pytest.raises(BadInput, match="no layout score"):
        episode_of(yard(tmp_path, cases=[case])).finish()


@pytest.mark.slow
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, partial(ProcessPoolExecutor, mp_context=get_context("spawn"))])
def test_episodes_run_side_by_side(pool):
    with pool(2) as workers:
        scores = list(workers.map(play, ["careful.js", "lazy.js"] * 2))

    assert scores == [1, pytest.approx(0.114, abs=1e-3)] * 2
