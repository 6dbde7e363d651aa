import pytest
from sqlalchemy.exc import IntegrityError

from cubemark_runtime.auth.keys import Keys
from cubemark_voting.rating.ratings import fit_votes, rank
from cubemark_voting.rating.vote_files import read_votes

VOTERS = "/api/v1/arena/voters"
EXPORT = "/api/v1/arena/votes.csv"
PROMPTS = ["tower", "bridge", "well", "mill", "barn", "gate", "pier"]


@pytest.fixture
def town(arena):
    arena.enter(["ash", "=birch, jr", "cedar"], ["tower", "bridge"])
    arena.vote_by_taste(["ash", "=birch, jr", "cedar"], 6)
    return arena


def suspects(arena):
    return {suspect["kind"]: suspect for suspect in arena.voter.get(VOTERS, headers=arena.admin).json["suspects"]}


def test_excluding_a_suspect_undoes_their_votes_and_restoring_brings_them_back(town):
    town.define("town", PROMPTS)
    town.enter(["ash", "=birch, jr", "cedar"], PROMPTS[2:])
    honest, bot = town.leaderboard().rows, town.visitor()
    for _ in range(20):
        town.cast(bot, "right")
    skewed, log = town.leaderboard().rows, town.sql("SELECT * FROM votes")
    suspect = suspects(town)["voter"]

    assert {finding["reason"] for finding in suspect["findings"]} == {"too_fast", "one_side"}
    assert town.rule("voter", suspect["id"].upper()).json["operator"] == "warden"
    board = town.leaderboard()
    assert (board.rows, board.vote_count, board.excluded_votes) == (honest, 26, 20)
    assert suspects(town) == {}

    town.rule("voter", suspect["id"], barred=False)
    assert town.leaderboard().rows == skewed != honest
    assert town.sql("SELECT * FROM votes") == log
    with pytest.raises(IntegrityError, match="append-only"):
        town.sql("DELETE FROM rulings")


def test_one_who_drops_the_cookie_is_found_and_excluded_by_address(town):
    honest = town.leaderboard().rows
    for _ in range(12):
        town.cast(town.visitor())
    [(kind, suspect)] = suspects(town).items()

    town.rule("address", suspect["id"])

    assert (kind, suspect["voters"], suspect["addresses"]) == ("address", 12, 1)
    assert town.cast(town.visitor()).status_code == 201
    assert (town.leaderboard().rows, town.leaderboard().excluded_votes) == (honest, 13)


def test_a_retired_model_leaves_the_arena_and_keeps_its_place(town):
    before = town.rows()["ash"]

    first, repeat = town.rule("model", "ash"), town.rule("model", "ash")

    def shown():
        return {town.authors[town.build_on(town.matchup(), "left")] for _ in range(30)}

    assert first.json == repeat.json
    assert town.rows()["ash"] == before.model_copy(update={"retired": True})
    assert shown() == {"=birch, jr", "cedar"}
    assert town.voter.get("/api/v1/arena/suites").json["suites"][0]["pair_count"] == 2
    town.rule("model", "ash", barred=False)
    assert "ash" in shown()


def test_rulings_need_an_admin_key_and_a_subject_that_makes_sense(town):
    team = {"Authorization": f"Bearer {Keys(town.runtime.database).create('team', 'submit')[0]}"}
    ruling = {"kind": "model", "subject": "ash"}

    for headers, status in (({}, 401), (team, 403)):
        assert town.voter.get(VOTERS, headers=headers).status_code == status
        assert town.voter.post("/api/v1/arena/rulings", json=ruling, headers=headers).status_code == status
    wrong = [("model", "oak"), ("address", "192.0.2.1"), ("voter", "f" * 16), ("voter", "f" * 15, False)]
    assert [town.rule(*arguments).status_code for arguments in wrong] == [404, 422, 422, 404]
    assert town.sql("SELECT * FROM rulings") == []


def test_the_export_reproduces_the_board_and_names_no_voter(town):
    for number, times in enumerate([1, 2, 3, 25, 4]):
        voter = town.visitor(f"192.0.2.{number // 2}")
        for turn in range(times):
            town.cast(voter, ["left", "right", "tie", "both_bad"][turn % 4])
    [(last,)] = town.sql("SELECT voter FROM votes ORDER BY id DESC LIMIT 1")
    town.rule("voter", f"{last:015x}")

    text = town.voter.get(EXPORT).text
    again = rank(fit_votes(read_votes(text, "export"))).rows

    assert [(row.rating, row.lower, row.votes) for row in again] == [
        (row.rating, row.lower, row.votes) for row in town.leaderboard().rows
    ]
    assert {line.split(",")[-4] for line in text.splitlines()} == {"voter_id", *"12345"}
    town.define("town", ["tower", "bridge"], private=True)
    assert town.voter.get(EXPORT).status_code == 404


def test_a_voter_who_is_not_suspicious_is_listed_and_can_be_excluded(town):
    report = town.voter.get(VOTERS, headers=town.admin).json
    voter, address = report["busiest"]

    town.rule("voter", voter["id"])

    assert (report["suspects"], voter["kind"], voter["votes"], address["kind"]) == ([], "voter", 6, "address")
    assert (town.leaderboard().excluded_votes, town.rows()["ash"].rating) == (6, None)


def test_a_withdrawn_archive_leaves_with_every_vote_on_it_and_can_come_back(town):
    before = town.leaderboard()
    town.enter(["oak (from old-site)"], ["tower"], provenance="reported")
    for _ in range(3):
        town.cast(town.voter)
    with_archive, listed = town.leaderboard(), town.voter.get(VOTERS, headers=town.admin).json

    assert town.rule("archive", "new-site").json["detail"].endswith("The sources are: old-site.")
    ruling = town.rule("archive", "Old-Site").json

    assert (listed["archives"], with_archive.vote_count) == (["old-site"], 9)
    assert (town.leaderboard().rows, town.leaderboard().vote_count) == (before.rows, 6)
    assert "oak" not in town.voter.get("/api/v1/arena/entries").text + town.voter.get(EXPORT).text
    assert town.voter.get("/api/v1/arena/suites").json["suites"][0]["pair_count"] == 6
    assert town.voter.get(VOTERS, headers=town.admin).json["rulings"] == [ruling]
    town.rule("archive", "old-site", barred=False)
    assert town.leaderboard().rows == with_archive.rows
