import pytest


def entries(arena, **query):
    return arena.voter.get("/api/v1/arena/entries", query_string={"suite": "town", **query})


def listed(arena, **query):
    return [(entry["task_id"], entry["model"]) for entry in entries(arena, **query).json["entries"]]


@pytest.fixture
def town(arena):
    arena.enter(["ash", "birch"], ["tower"], blocks=700)
    arena.deliver(arena.sample("ash", "bridge"), arena.sample("birch", "bridge", outcome="invalid"))
    arena.vote_by_taste(["birch", "ash"], 3)
    return arena


def test_entries_follow_the_suite_and_the_leaderboard(town):
    assert listed(town) == [("tower", "birch"), ("tower", "ash"), ("bridge", "birch"), ("bridge", "ash")]
    assert listed(town, order="model") == [("tower", "birch"), ("bridge", "birch"), ("tower", "ash"), ("bridge", "ash")]


def test_an_entry_names_its_build_or_its_failure(town):
    built, failed = entries(town, model="birch").json["entries"]

    assert (town.authors[built["build_id"]], built["block_count"]) == ("birch", 700)
    assert (failed["outcome"], failed["build_id"]) == ("invalid", None)
    assert listed(town, build=built["build_id"]) == [("tower", "birch")]
    prompts = town.voter.get("/api/v1/arena/prompts").json["prompts"]
    assert [(prompt["task_id"], prompt["build_count"]) for prompt in prompts] == [("tower", 2), ("bridge", 1)]


def test_a_search_needs_every_word_in_any_case(town):
    assert listed(town, search=" ASH  bri") == [("bridge", "ash")]
    assert listed(town, search="%") == []
    assert listed(town, task="bridge", search="tower") == []


def test_following_next_gives_each_entry_once(town):
    first = entries(town, limit=3, order="model").json
    second = town.voter.get(first["next"]).json

    assert first["entries"] + second["entries"] == entries(town, order="model").json["entries"]
    assert (second["total"], second["next"]) == (4, None)


def test_a_retired_prompt_is_not_listed(town):
    town.define("town", ["bridge"])

    assert listed(town) == [("bridge", "birch"), ("bridge", "ash")]


def test_a_private_suite_shows_only_aggregates(town):
    town.define("town", ["tower", "bridge"], private=True)

    record = town.voter.get("/api/v1/arena/record?suite=town&model=ash")

    assert entries(town).status_code == town.voter.get("/api/v1/arena/prompts?suite=town").status_code == 404
    assert (record.json["by_prompt"], record.json["head_to_head"][0]["losses"]) == (None, 3)
    assert "tower" not in record.text


@pytest.mark.parametrize("settings", [{"CUBEMARK_BLIND_VOTES": "3"}])
def test_a_build_is_named_only_once_it_has_had_enough_votes(town):
    assert listed(town) == [("tower", "birch"), ("tower", "ash"), ("bridge", "birch")]
    town.enter(["ash"], ["tower"], blocks=4321)
    town.vote_by_taste(["birch", "ash"], 2)

    assert ("tower", "ash") not in listed(town)
    assert entries(town).json["withheld"] == 2
    assert "4321" not in town.voter.get("/api/v1/arena/votes.csv").text
    town.vote_by_taste(["birch", "ash"], 1)
    assert ("tower", "ash") in listed(town)
    assert "4321" in town.voter.get("/api/v1/arena/votes.csv").text
