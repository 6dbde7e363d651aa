"""Services of different releases can read each other's replies, jobs and stored data."""

import inspect
import json
from pathlib import Path
from typing import Literal

import httpx
import pytest
from pydantic import Field, RootModel, ValidationError, create_model
from pydantic.json_schema import models_json_schema
from werkzeug.test import Client

from cubemark_runtime.clients.base import INTERNAL_PREFIX
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.topology import SERVICES
from cubemark_schema.base import Message
from cubemark_schema.catalog import FOLDER
from cubemark_schema.runs import RUN_REQUESTED, RunRequested
from tests.release.compatibility import breaks, merged
from tests.support.grid_labs import run_models

STORED_BY_0_1_0 = {
    *("SampleFinished", "RunRequested", "RefitRequested", "ExportRequest", "ImportExpired", "SubmissionJob"),
    *("VoxelResult", "GridResult", "SceneResult", "GridReference", "SceneReference", "SceneScore", "Scene", "PackData"),
    *("Suite", "Task", "Reply", "ModelSpec", "Receipt", "VoxelConditions", "SceneConditions"),
}
"""That release refuses unknown fields in replies, so its services are all replaced at once."""
RETIRED_WITH_0_1_0 = ("JudgeRequest", "JudgeReport")
"""They were never stored, and the internal route that carried them is gone."""


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("schemas").iterdir()), ids=lambda path: path.stem)
def test_no_shape_has_changed_in_a_way_that_a_release_could_not_take(path):
    stored_only, retired = (STORED_BY_0_1_0, RETIRED_WITH_0_1_0) if path.stem == "0.1.0" else (None, ())
    then = {name: shape for name, shape in json.loads(path.read_text())["$defs"].items() if name not in retired}

    assert breaks(then, merged(FOLDER), stored_only=stored_only) == []


def definitions(name="Row", **changes):
    fields = {"id": (str, ...), "state": (Literal["open", "shut"], "open"), "count": (int, Field(0, le=9))} | changes
    row = create_model(name, **{key: field for key, field in fields.items() if field})
    return models_json_schema([(create_model("Page", rows=(list[row] | None, None)), "validation")])[1]["$defs"]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"note": (str, "")}, None),
        ({"name": "Line"}, None),
        ({"note": (str, ...)}, "Page.rows[].note may be missing"),
        ({"count": None}, "Page.rows[].count is gone"),
        ({"id": (int, ...)}, "Page.rows[].id has another type"),
        ({"count": (int, Field(0, le=5))}, "Page.rows[].count: maximum is narrower"),
        ({"id": (str | None, ...)}, "Page.rows[].id has another type, for the earlier reader"),
        ({"id": (str, "")}, "Page.rows[].id may be missing, for the earlier reader"),
        ({"state": (Literal["open"], "open")}, "Page.rows[].state: the choice of values is narrower"),
        (
            {"state": (Literal["open", "shut", "ajar"], "open")},
            "Page.rows[].state: the choice of values is narrower, for the earlier reader",
        ),
    ],
)
def test_only_an_optional_field_or_a_new_name_is_a_safe_change(change, fault):
    assert breaks(definitions(), definitions(**change))[:1] == [fault] * bool(fault)


def with_additions(value):
    """As a later release might write it. Free-form maps, whose keys are data, are left alone."""
    if isinstance(value, list):
        return list(map(with_additions, value))
    if not isinstance(value, dict):
        return value
    free = {"conditions", "settings", "failures", "outcomes", "result"}
    return {key: each if key in free else with_additions(each) for key, each in value.items()} | {"added_later": 1}


def test_a_reply_with_new_fields_is_read(platform):
    def later_service(request):
        return httpx.Response(200, json=with_additions(Client(platform).get(request.url.raw_path.decode()).json))

    run_models(platform, "grid-quick", "mock/good", limit=1)
    present, later = platform.runtime.client(GenerationClient), GenerationClient(httpx.MockTransport(later_service), "")

    assert later.suites() == present.suites() != []
    assert later.runs() == present.runs()


def test_every_request_between_services_may_gain_fields(platform):
    bodies = [
        inspect.signature(app.view_functions[rule.endpoint]).parameters.get("body")
        for app in map(platform.app, SERVICES)
        for rule in app.url_map.iter_rules()
        if rule.rule.startswith(INTERNAL_PREFIX)
    ]

    assert {issubclass(body.annotation, Message) for body in bodies if body} == {True}


def test_a_job_with_new_fields_reaches_the_leaderboard(platform, monkeypatch):
    queue = platform.runtime.queue
    enqueue = queue.enqueue

    def from_a_later_release(transaction, kind, job, *rest):
        payload = with_additions(job.model_dump(mode="json"))
        payload["result"]["score"]["added_later"] = 1
        enqueue(transaction, kind, RootModel[dict](payload), *rest)

    monkeypatch.setattr(queue, "enqueue", from_a_later_release)
    run_models(platform, "grid-quick", "mock/good", limit=1)

    [row] = Client(platform).get("/api/v1/leaderboards/grid?suite=grid-quick").json["rows"]
    assert (row["model"], row["samples"]) == ("mock/good", 1)


def test_a_worker_never_drops_a_models_setting_that_it_does_not_know():
    job = {"batch_id": "b", "request": {"suites": ["s"], "models": [{"model": "a/b"}]}, "added_later": 1}
    RunRequested.model_validate(job)
    job["request"]["models"][0]["added_later"] = 1

    with pytest.raises(ValidationError, match="added_later"):
        RunRequested.model_validate(job)


def test_runs_are_listed_while_a_later_releases_job_waits(platform):
    job = {"batch_id": "b", "request": {"suites": ["s"], "models": ["a/b"], "added_later": 1}}
    with platform.runtime.database.begin() as transaction:
        platform.runtime.queue.enqueue(transaction, RUN_REQUESTED, RootModel[dict](job))

    assert platform.runtime.client(GenerationClient).runs().runs == []
