import json

import pytest

from cubemark_schema.models import ModelSpec
from cubemark_scoring.tracks.grid import boards
from cubemark_scoring.tracks.grid.published import PUBLISHED
from tests.support.fake_providers import Answer
from tests.support.grid_labs import run_models, write_grid_suite
from tests.support.needs import ROOT


@pytest.fixture
def suite(tmp_path):
    return write_grid_suite(tmp_path, private=False)


def rows(site):
    return {row["model"]: row for row in site.get("/api/v1/leaderboards/grid?suite=small").json["rows"]}


def test_a_model_is_asked_once_with_the_sets_own_prompt_and_scored(platform, site, suite, fake):
    (run,) = run_models(platform, suite, ModelSpec(model="openai/fake", label="careless"))

    row = rows(site)["careless"]

    assert len(fake.requests) == 9
    assert all(len(request.body["messages"]) == 1 and "tools" not in request.body for request in fake.requests)
    assert run.outcomes == {"succeeded": 7, "invalid": 1, "empty": 1}
    assert (row["rank"], row["provenance"], row["coverage"], row["score"]) == (1, "official", 1, 2 / 3)
    assert row["lower"] < row["score"] < row["upper"]
    by_length = [(point["n_exact"], point["forgiving_em"]) for point in row["summary"]["by_history_length"]]
    assert by_length == [(3, 1), (1, 2 / 3), (2, 2 / 3)]
    assert row["summary"]["recovery"] == {"n_failed": 2, "n_recovered": 1, "rate": 0.5}


def test_the_board_has_the_figures_and_intervals_of_the_reference_vectors(platform, site, tmp_path, fake):
    vectors = ROOT / "tests" / "vectors" / "grid"
    instances, predictions = (
        [json.loads(line) for line in (vectors / name).read_bytes().splitlines() if line.strip()]
        for name in ("dataset/data/benchmark.jsonl", "predictions.jsonl")
    )
    responses = {line["public_id"]: line["response"] for line in predictions}
    replies = {line["prompt"]: responses.get(line["public_id"], "") for line in instances}
    fake.default = lambda request: Answer(replies[request.user])
    expected = json.loads((vectors / "expected.json").read_bytes())

    run_models(platform, write_grid_suite(tmp_path, data=str(vectors / "dataset")), "openai/fake")

    (row,) = rows(site).values()
    assert [row["score"], row["summary"]["pooled"]["lower"], row["summary"]["pooled"]["upper"]] == [
        expected["pooled_main"]["em"],
        *expected["pooled_main"]["ci95"],
    ]
    assert {
        str(point["history_length"]): [point["lower"], point["upper"]] for point in row["summary"]["by_history_length"]
    } == {length: interval["ci95"] for length, interval in expected["intervals_main"].items()}


def test_the_mocks_score_as_they_must_and_take_no_rank(platform, site, suite):
    run_models(platform, suite, "mock/copy", "mock/good")

    found = rows(site)

    assert [(model, row["score"], row["rank"]) for model, row in found.items()] == [
        ("mock/good", 1, None),
        ("mock/copy", 0, None),
    ]
    copied = found["mock/copy"]["summary"]["pooled"]
    assert (copied["cell_accuracy_valid_only"], copied["changed_cell_accuracy_valid_only"]) == (0.5, 0)


def test_a_model_that_answered_only_easy_tasks_stands_below_those_that_finished(platform, site, suite):
    run_models(platform, suite, ModelSpec(model="openai/a", label="lucky"), limit=3)
    run_models(platform, suite, ModelSpec(model="openai/b", label="started"), limit=1)
    run_models(platform, suite, *(ModelSpec(model=f"openai/{name}", label=name) for name in ("one", "two")))

    assert [(model, row["rank"], row["score"], row["coverage"]) for model, row in rows(site).items()] == [
        ("one", 1, 2 / 3, 1),
        ("two", 1, 2 / 3, 1),
        ("lucky", None, 1, 1 / 3),
        ("started", None, None, 1 / 9),
    ]


def test_repeating_some_tasks_gives_them_no_more_weight(platform, site, suite):
    model = ModelSpec(model="openai/fake", label="careless")
    run_models(platform, suite, model)
    run_models(platform, suite, model, limit=3, repeats=2)
    uneven = rows(site)["careless"]
    run_models(platform, suite, model, repeats=2)
    even = rows(site)["careless"]

    assert [(row["score"], row["samples"], row["repeats"]) for row in (uneven, even)] == [(2 / 3, 9, 1), (2 / 3, 18, 2)]


def test_a_fresh_run_replaces_the_old_and_cut_off_replies_count_as_wrong(platform, site, suite, fake):
    model = ModelSpec(model="openai/fake", label="careless")
    run_models(platform, suite, model)
    rows(site)
    fake.default = Answer("Let me think", ending="cut_off")

    run_models(platform, suite, model, fresh=True)

    row = rows(site)["careless"]
    assert (row["score"], row["outcomes"]["cut_off"], row["summary"]["overall"]["n_cut_off"]) == (0, 9, 9)


def test_a_row_is_worked_out_again_only_when_its_entrant_has_news(platform, site, suite, monkeypatch):
    summarised, summarise = [], boards.summarise
    monkeypatch.setattr(boards, "summarise", lambda scores: summarised.append(len(scores)) or summarise(scores))
    run_models(platform, suite, "mock/good")
    assert rows(site) == rows(site)

    run_models(platform, suite, "mock/copy", limit=2)
    rows(site)

    assert summarised == [9, 2]


def test_a_suite_with_none_of_the_pooled_lengths_pools_its_own(platform, site, tmp_path):
    run_models(platform, write_grid_suite(tmp_path, lengths=(1, 2)), "mock/good")

    board = site.get("/api/v1/leaderboards/grid?suite=small").json

    assert (board["pooled_lengths"], board["rows"][0]["score"]) == ([1, 2], 1)


def test_a_wrong_answer_is_served_with_its_diagnosis(platform, site, suite):
    run_models(platform, suite, ModelSpec(model="openai/fake", label="careless"), "mock/copy", "mock/good")

    found = site.get("/api/v1/results/grid/answers?suite=small&task=main:secret/3/t008").json["answers"]
    results = site.get("/api/v1/results/grid?suite=small&model=careless").json["results"]

    careless, copy, good = found
    assert careless["answer"] == [3, 3, 3, 0, 3, 3, 3, 3, 3, *[0] * 7]
    assert careless["diagnosis"]["skipped_events"] == [3]
    assert [cell["coordinate"] for cell in careless["diagnosis"]["wrong_cells"]] == [[0, 3]]
    assert (copy["diagnosis"]["earlier_prefixes"], good["diagnosis"]) == ([0], None)
    assert [result["task_id"][-6:] for result in results if not result["em"]] == ["2/t001", "3/t001", "3/t008"]


@pytest.mark.parametrize(
    "address",
    [
        "/api/v1/leaderboards/grid?suite=voxel-64",
        "/api/v1/leaderboards/grid?suite=../runs",
        "/api/v1/results/grid?suite=small&model=nobody",
        "/api/v1/results/grid/answers?suite=small&task=nothing",
    ],
)
def test_what_does_not_exist_is_a_404(platform, site, suite, address):
    run_models(platform, suite, "mock/good", limit=1)

    assert site.get(address).json["status"] == 404


def test_the_published_table_pools_to_the_published_figures():
    assert [row.score for row in PUBLISHED.rows] == [exact / 768 for exact in (314, 201, 57, 48, 28, 26)]
