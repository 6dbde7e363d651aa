import json
from itertools import pairwise

import pytest

from cubemark_generation.runs.estimates import estimate
from cubemark_generation.runs.rescoring import rescore
from cubemark_generation.tracks.scene import history as scene_history
from cubemark_generation.tracks.scene.fences import fenced_calls
from cubemark_schema.models import ModelSpec, Price
from cubemark_schema.scene.runs import SceneResult
from cubemark_tracks.scene.storage import find_scene
from tests.support.fake_providers import Answer, Fault
from tests.support.scene_labs import BARN, COWS, FINISH, SECRET, agent, calling, is_probe, write_scene_suite

PRICED = ModelSpec(model="openai/fake", price=Price(input=1000, output=0), max_tokens=100)
CALL_USD = 0.1
LOOK = ("list_catalog", {"search": "cows"})
FENCED = Answer(f'```js\n{BARN}\n```\n```json\n{{"tool": "finish"}}\n```')


@pytest.fixture
def work(run, fake, reports, tmp_path):
    """Runs one case, and gives its sample and result."""

    def work(answers, model="openai/fake", **keys):
        fake.default = answers
        (sample,) = reports.detail(run(write_scene_suite(tmp_path, **keys), model).runs[0].id).samples
        return sample, sample.result and SceneResult.model_validate(sample.result)

    return work


def told(fake):
    """What the tools answered, as of the last request."""
    return [message["content"] for message in fake.requests[-1].body["messages"] if message["role"] == "tool"]


def test_an_agent_builds_looks_and_mends_and_never_sees_a_requirement(work, fake, runtime):
    lifted = 'spawn("cow", [0, -8, 2], {id: "daisy"});'
    script = calling(LOOK), calling(BARN, lifted), calling(("measure", {}), ("screenshot", {"view": 2}))

    sample, result = work(agent(*script, calling('move("daisy", [0, -8, 0]);', FINISH)))

    listing, _, _, measurement, _ = told(fake)
    assert "\ncow | " in listing
    assert "barn" not in listing
    assert "daisy is 2 m above the ground" in measurement
    assert fake.requests[-1].user[-1]["image_url"]["url"].startswith("data:image/png;base64,iVBOR")
    assert (sample.outcome, result.ending) == ("succeeded", "finished")
    assert [step.actor_count for step in result.steps] == [0, 1, 2, 2, 2, 2, 2]
    heights = [find_scene(runtime.blobs, result.steps[n].scene_id).actors[1].position[2] for n in (2, -1)]
    assert heights == [2, 0]
    assert not any(SECRET in json.dumps(request.body) for request in fake.requests)


@pytest.mark.slow
def test_what_an_agent_is_sent_does_not_depend_on_the_requirements(run, fake, tmp_path):
    fake.default = agent(calling(LOOK, BARN, ("measure", {})), calling(FINISH))
    for name, asked in (("one", {"thing": "barn"}), ("other", {"thing": "pig", "count": 7})):
        case = {"id": "yard", "description": "A yard.", "requirements": [asked]}
        run(write_scene_suite(tmp_path, name=name, cases=[case]))

    bodies = [request.body for request in fake.requests if not is_probe(request)]

    assert len(bodies) == 4
    assert bodies[:2] == bodies[2:]


def test_a_bad_call_is_answered_with_its_fault_and_changes_nothing(work, fake):
    bad = ("run_code", '{"code": "spa'), ("run_code", {}), ("paint", {}), ("screenshot", {"view": 9}), f"{BARN} oops();"

    sample, result = work(agent(calling(*bad, FINISH), calling(FINISH)))

    faults = ["Invalid JSON", "needs `code`", "no tool 'paint'", "view:", "oops", "Not finished"]
    assert all(fault in text for fault, text in zip(faults, told(fake), strict=True))
    assert [step.failed for step in result.steps] == [True] * 6 + [False]
    assert (sample.outcome, sample.failure) == ("invalid", "empty_scene")


@pytest.mark.parametrize(
    ("budget", "answer", "ending", "steps"),
    [
        ({"tool calls": 3}, calling(LOOK, LOOK), "tool_calls", 3),
        ({"usd": 2.5 * CALL_USD}, calling(LOOK), "usd", 3),
        ({"minutes": 0.0005}, calling(LOOK, delay=0.04), "minutes", 1),
        ({}, Answer("Let me think."), "idle", 3),
    ],
)
def test_every_case_ends(work, budget, answer, ending, steps):
    _, result = work(agent(answer), PRICED, budget=budget)

    assert (result.ending, len(result.steps)) == (ending, steps)


def test_a_context_overflow_is_its_own_outcome_and_keeps_the_scene(work):
    sample, result = work(agent(calling(BARN), Fault(400, {"error": {"code": "context_length_exceeded"}})))

    assert (sample.outcome, result.ending) == ("context_overflow", "context_overflow")
    assert result.scene_id == result.steps[-1].scene_id
    assert result.steps[-1].actor_count == 1


@pytest.mark.slow
def test_a_long_history_starts_again_from_a_recap_and_is_never_edited(work, fake, monkeypatch):
    monkeypatch.setattr(scene_history, "MOST_CHARACTERS", 1000)
    monkeypatch.setattr(scene_history, "RECAP_CHARACTERS", 300)

    work(agent(calling(LOOK)), budget={"tool_calls": 12})

    sent = [request.body["messages"] for request in fake.requests if not is_probe(request)]
    restarts = [messages for messages in sent[1:] if len(messages) == 2]
    assert restarts
    assert all("Yard 0" in m[1]["content"] and "Result: " in m[1]["content"] for m in restarts)
    assert all(later[: len(earlier)] == earlier for earlier, later in pairwise(sent) if len(later) > 2)


def test_a_run_resumes_mid_case_with_the_very_request_that_it_was_about_to_send(work, fake, runtime, reports):
    stopped, _ = work(agent(calling(BARN), calling(COWS), Fault(401)), PRICED)
    refused, before = fake.requests[-1], len(fake.requests)

    sample, result = work(agent(calling(FINISH)), PRICED)

    (run,) = reports.runs()
    assert stopped.outcome is None
    assert [request.body for request in fake.requests[before:]] == [refused.body]
    assert (result.steps[-1].actor_count, sample.calls) == (3, 3)
    assert (run.calls, run.cost_usd) == (5, pytest.approx(5 * CALL_USD)), "two probes are counted, once"
    assert list(rescore(runtime, run.id)) == [False]
    assert len(fake.requests) == before + 1


def test_a_server_with_neither_tools_nor_vision_works_through_fenced_code(work, fake, reports):
    def plain_server(request):
        if "tools" in request.body:
            return Fault(500, {"error": {"message": "tools param requires --jinja flag"}})
        return Fault(400) if isinstance(request.user, list) else FENCED

    sample, result = work(plain_server)

    lacks = {"vision": False, "tool_calling": False}
    assert (sample.outcome, result.abilities.model_dump()) == ("succeeded", lacks)
    assert reports.runs()[0].settings.items() >= lacks.items()
    assert "screenshot" not in json.dumps(fake.requests[-1].body)


def test_a_model_that_misses_the_picture_is_offered_no_screenshot(work, fake):
    fake.script(calling(("report", {})), Answer("I see no picture."))

    work(agent(calling(FINISH)))

    offered = [tool["function"]["name"] for tool in fake.requests[-1].body["tools"]]
    assert offered == ["run_code", "list_catalog", "measure", "finish"]


def test_abilities_that_are_turned_off_are_not_probed(work, fake, reports):
    work(FENCED, ModelSpec(model="openai/fake", vision=False, tool_calling=False))

    assert len(fake.requests) == 1
    assert reports.runs()[0].model == "openai/fake (no vision, fenced code)"


def test_a_refused_setting_is_not_taken_for_a_lack_of_tools(work, reports):
    sample, _ = work(Fault(400, {"error": {"message": "temperature is not supported"}}))

    (run,) = reports.runs()
    assert (sample.outcome, run.stop_reason) == (None, "model_unusable")
    assert "tool_calling" not in run.settings


def test_a_dry_run_counts_probes_and_stops_at_the_budget_of_a_case(plan, runtime, fake, tmp_path):
    def estimated(**budget):
        return estimate(runtime, plan(write_scene_suite(tmp_path, 2, budget={"tool_calls": 10, **budget}), PRICED))

    free, capped = estimated(), estimated(usd=1)

    assert (free.calls, free.most_calls, free.judging.judge) == (2 + 2, 2 + 20, None)
    assert 0 < capped.least_usd < capped.most_usd < free.most_usd / 4
    assert not fake.requests


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("```javascript\na();\n```\nThen:\n```\nb();\n```", ["run_code", "run_code"]),
        ('```text\nA plan.\n```\n```js\n{"tool": "measure"}\n```', ["measure"]),
        ('<think>```js\ndraft();\n```</think>```json\n{ "tool": "finish" }\n```', ["finish"]),
        ("No code here.", []),
    ],
)
def test_fenced_blocks_are_calls(text, names):
    assert [call.name for call in fenced_calls(text)] == names
