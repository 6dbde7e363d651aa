"""A bundle gives another home the same leaderboards, says when it does not, and can change nothing else there."""

import json
import zipfile

import pytest
from werkzeug.test import Client

from cubemark import comparing, exporting
from cubemark.bundles.loading import load_bundle
from cubemark.bundles.writing import write_bundle
from cubemark.entrant_changes import withdraw_run
from cubemark.platform import Platform
from cubemark_generation.local import ArenaJudging, Reports, SuiteCatalog, past_entrants, rescore
from cubemark_schema.arena.judging import ArenaJudgeRequest
from cubemark_schema.errors import BadInput, Conflict
from cubemark_schema.models import ModelSpec
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.grid_labs import run_models, small_instances, write_grid_suite
from tests.support.labs import BROKEN, write_suite
from tests.support.processes import cubemark
from tests.support.scene_labs import BARN, BUILDER, JUDGE_PRICE, write_scene_suite
from tests.support.scenes import scripted_judge
from tests.support.teams import Team, add_suite

KEY = "sk-" + "7a" * 16
RIGHT = [{"id": instance.id, "response": instance.answer} for instance in small_instances()]


def export(platform, path, **options):
    return write_bundle(platform.runtime, exporting.select(platform.runtime, [], None, None), path, **options)


def rows(platform, suite, *ignored):
    found = comparing.leaderboard(platform, suite).rows
    return [
        row.model_dump(exclude={"provenance", *ignored}) | {"model": row.model.replace("(by", "(from")} for row in found
    ]


def contents(path):
    with zipfile.ZipFile(path) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def altered(path, folder, name, old, new):
    """A copy in which the first file whose name starts so has one change."""
    files = contents(path)
    name = next(each for each in files if each.startswith(name) and old in files[each])
    with zipfile.ZipFile(folder / "altered.zip", "w") as zipped:
        for each, data in (files | {name: files[name].replace(old, new, 1)}).items():
            zipped.writestr(each, data)
    return folder / "altered.zip"


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """A home, its bundle and its provider's address. A fresh draw has replaced one sample of `lab`."""
    folder = tmp_path_factory.mktemp("origin")
    with (
        FakeProvider(Answer(RIGHT[2]["response"])) as fake,
        Platform({"CUBEMARK_HOME": str(folder / "home"), "LAB_KEY": KEY}) as platform,
    ):
        small = add_suite(platform, write_grid_suite(folder, private=False))
        model = ModelSpec(
            model="openai/lab", label="lab", base_url=fake.url, key_variable="LAB_KEY", price={"input": 1, "output": 4}
        )
        run_models(platform, "small", model, repeats=2)
        fake.default = Answer(RIGHT[0]["response"], ending="cut_off")
        run_models(platform, "small", model, limit=1, fresh=True)
        run_models(platform, write_grid_suite(folder, "vault", "hidden"), "mock/copy", limit=1)
        team = Team(platform, "acme")
        team.publish(team.finish(small, RIGHT[:-1], cost_usd=2), Team(platform, "operator", "admin"))
        export(platform, folder / "paper.zip")
        yield platform, folder / "paper.zip", fake.url


def test_another_home_gets_the_same_board_never_as_official_and_only_once(origin, platform):
    source, path, _ = origin

    first, second = load_bundle(platform, path), load_bundle(platform, path)

    assert (first, first.agrees, first.samples) == (second, True, 18 + 1 + 9)
    assert rows(platform, "small") == rows(source, "small")
    assert [row.provenance for row in comparing.leaderboard(platform, "small").rows] == ["rescored"] * 2


def test_the_home_that_it_came_from_gains_nothing_and_still_checks_its_numbers(origin, tmp_path):
    source, path, _ = origin
    before = rows(source, "small")

    imported = load_bundle(source, path)
    changed = load_bundle(source, altered(path, tmp_path, "results", b'"score":0.0,', b'"score":1.0,'))

    assert (imported.agrees, imported.samples, imported.ids, len(imported.already_here)) == (True, 28, [], 3)
    assert (len(changed.disagreements), rows(source, "small")) == (1, before)


@pytest.mark.slow
def test_a_run_that_has_grown_is_recognised_but_other_replies_under_its_id_are_not(platform, tmp_path):
    run_models(platform, write_grid_suite(tmp_path, private=False), "mock/copy", limit=2)
    export(platform, tmp_path / "paper.zip")
    run_models(platform, "small", "mock/copy")

    same = load_bundle(platform, tmp_path / "paper.zip")
    other = load_bundle(platform, altered(tmp_path / "paper.zip", tmp_path, "replies", b"cells", b"calls"))

    assert (same.agrees, same.samples, same.models) == (True, 2, {"mock/copy": "mock/copy"})
    assert (other.agrees, other.models) == (False, {"mock/copy": "mock/copy #2"})


@pytest.mark.slow
def test_a_withdrawn_run_gives_way_to_what_it_replaced_until_it_is_imported_again(origin, platform):
    source, path, _ = origin
    first, fresh, _ = load_bundle(platform, path).ids
    reports = Reports(platform.runtime.database, operator=True)

    def lab():
        listed = Client(platform).get("/api/v1/results/samples?suite=small&model=lab")
        return [each["score"] for each in listed.json.get("samples", ())]

    replaced = lab()
    withdraw_run(platform, fresh, "A slip")
    withdraw_run(platform, fresh, "Again")
    assert (len(lab()), sum(lab())) == (18, sum(replaced) - 1)
    assert reports.detail(fresh).run.warnings == ["It was withdrawn from the leaderboards: A slip"]
    with pytest.raises(Conflict, match="was withdrawn"):
        list(rescore(platform.runtime, fresh))
    withdraw_run(platform, first, None)
    assert lab() == []

    load_bundle(platform, path)
    assert rows(platform, "small") == rows(source, "small")
    assert reports.detail(fresh).run.warnings == []


@pytest.mark.slow
def test_an_unzipped_bundle_whose_files_were_saved_again_is_the_same_bundle(origin, home, tmp_path):
    for name, data in contents(origin[1]).items():
        (path := tmp_path / "paper" / name).parent.mkdir(parents=True, exist_ok=True)
        encoding = "utf-8-sig" if name.startswith("replies/sub_") else "utf-16"
        path.write_text(data.decode().replace("\n", "\n\n"), encoding=encoding, newline="\r\n")

    imported = json.loads(cubemark(home, "runs", "import", "paper", "--json").stdout)

    assert imported["agrees"]
    with Platform({"CUBEMARK_HOME": str(home)}) as here:
        assert load_bundle(here, origin[1]).models["lab"] == "lab"


def test_a_run_that_was_made_here_cannot_be_withdrawn(origin):
    source = origin[0]

    with pytest.raises(BadInput, match="was made here"):
        withdraw_run(source, Reports(source.runtime.database, operator=True).runs("small")[0].id, None)


@pytest.mark.slow
def test_a_withdrawn_runs_builds_leave_the_arena_with_their_votes(platform, tmp_path):
    with Platform({"CUBEMARK_HOME": str(tmp_path / "origin")}) as source:
        run_models(source, write_suite(tmp_path, 1), "mock/good", "mock/plain")
        export(source, tmp_path / "paper.zip")
    gone, _ = load_bundle(platform, tmp_path / "paper.zip").ids
    visitor = Client(platform)
    matchup = visitor.get("/api/v1/arena/matchup?suite=shapes").json
    visitor.post("/api/v1/arena/votes", json={"token": matchup["token"], "choice": "left"})
    assert comparing.leaderboard(platform, "shapes").vote_count == 1

    withdraw_run(platform, gone, None)

    board = comparing.leaderboard(platform, "shapes")
    assert (len(board.rows), board.vote_count) == (1, 0)


def test_it_holds_no_key_or_address_and_private_tasks_only_on_request(origin, tmp_path):
    source, path, url = origin
    everything = b"".join(contents(path).values()).decode()

    [left_out] = export(source, tmp_path / "again.zip")
    export(source, tmp_path / "private.zip", private=True)

    assert [word for word in (KEY, "LAB_KEY", url.split("/")[2], "main:hidden", "cmk_") if word in everything] == []
    assert "--include-private" in left_out
    assert (tmp_path / "again.zip").read_bytes() == path.read_bytes()
    assert b"main:hidden" in contents(tmp_path / "private.zip")["suites/vault.json"]


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("results", b'"score":0.0,', b'"score":1.0,', "score is 1.0 there, and 0.0 here"),
        ("replies/sub_", b"cells", b"calls", "outcome is succeeded there, and invalid here"),
    ],
)
@pytest.mark.slow
def test_a_changed_score_or_reply_is_found(origin, platform, tmp_path, name, old, new, said):
    imported = load_bundle(platform, altered(origin[1], tmp_path, name, old, new))

    [disagreement] = imported.disagreements
    assert (imported.agrees, said in disagreement.differences) == (False, True)


@pytest.mark.slow
def test_a_malformed_bundle_stores_nothing(origin, platform, tmp_path):
    for name, old, new, said in [
        ("suites", b"Its own prompt", b"Another prompt", "fingerprint"),
        ("replies", b'"task_id":"main', b'"task_id":"other', "no such task"),
        ("replies/sub_", b'"id":"main', b'"id":"other', "no such task"),
        ("cubemark", b'"demo": false', b'"demo": false, "provenance": "official"', "unknown field"),
        ("cubemark", b'"name": "small"', b'"name": "../small"', "cannot be read"),
        ("cubemark", b'"settings": {', b'"settings": {"seed": NaN,', "cannot be read"),
        ("cubemark", b'"settings": {', b'"settings": {"seed": 1e999,', "cannot be read"),
        ("replies", b'"cost_usd":0', b'"cost_usd":-1', "cost_usd"),
        ("results", b"{", b"[", "Line 1 of results.jsonl"),
    ]:
        with pytest.raises(BadInput, match=said):
            load_bundle(platform, altered(origin[1], tmp_path, name, old, new))

    assert Team(platform, "reader").get("/api/v1/suites/small").status_code == 404


@pytest.mark.slow
def test_it_replaces_no_suite_and_no_entrant_of_this_home(origin, platform, tmp_path):
    add_suite(platform, write_grid_suite(tmp_path, private=False, history_lengths=[8]))
    with pytest.raises(Conflict, match="differs from the bundle's"):
        load_bundle(platform, origin[1])
    run_models(platform, write_grid_suite(tmp_path, private=False), ModelSpec(model="mock/good", label="lab"))
    [own] = rows(platform, "small", "rank", "best_rank", "worst_rank", "on_frontier")

    imported = load_bundle(platform, origin[1])

    assert imported.models == {"lab": "lab #2", "acme/m (by acme)": "acme/m (from acme)"}
    assert own in rows(platform, "small", "rank", "best_rank", "worst_rank", "on_frontier")
    assert [
        spec.model
        for spec in past_entrants(platform.runtime, SuiteCatalog(platform.runtime.database).describe("small"))
    ] == ["mock/good"]


@pytest.mark.slow
def test_builds_scenes_and_verdicts_travel_by_the_command(home, tmp_path):
    replies = iter([BROKEN, Answer("```js\nbox(0, 0, 0, 20, 10 + Math.floor(rng() * 40), 20, 'stone');\n```")])
    with FakeProvider(lambda _: next(replies)) as fake, FakeProvider(scripted_judge(rating=0.75)) as judge:
        judging = {"CUBEMARK_JUDGE_BASE_URL": judge.url, "CUBEMARK_JUDGE_SETTINGS": JUDGE_PRICE}
        with Platform({"CUBEMARK_HOME": str(tmp_path / "origin"), "OPENAI_BASE_URL": fake.url, **judging}) as source:
            run_models(source, write_suite(tmp_path, 1), "openai/lab")
            fake.default = BUILDER
            run_models(source, write_scene_suite(tmp_path, private=False), "openai/lab")
            team, yards = Team(source, "acme"), add_suite(source, tmp_path / "yards.yaml")
            team.publish(team.finish(yards, [{"id": "yard-0", "response": BARN}]), Team(source, "operator", "admin"))
            expected = {suite: rows(source, suite) for suite in ("shapes", "yards")}
            ArenaJudging(source.runtime, ArenaJudgeRequest(suite="yards", judge="mock/larger")).run()
            rated = comparing.leaderboard(source, "yards", "mock/larger")
    cubemark(tmp_path / "origin", "runs", "export", "-o", "paper.zip").check_returncode()

    done = cubemark(home, "runs", "import", "paper.zip")
    back = cubemark(tmp_path / "origin", "runs", "import", "paper.zip")

    assert (back.returncode, "already has all" in back.stdout, "verdict" in back.stdout) == (0, True, False), back
    files = contents(tmp_path / "paper.zip")
    assert {name.split("/")[0] for name in files} >= {"builds", "scenes", "packs"}
    assert judge.url.split("/")[2].encode() not in b"".join(files.values())
    assert (done.returncode, "Every number agrees" in done.stdout) == (0, True), done.stderr
    with Platform({"CUBEMARK_HOME": str(home)}) as here:
        for suite, then in expected.items():
            now = {row["model"]: row for row in rows(here, suite)}
            assert [now[row["model"]] for row in then] == then
        assert comparing.leaderboard(here, "yards").judge.name.endswith("(from a bundle)")
        rated_here = comparing.leaderboard(here, "yards", "mock/larger")
        assert (rated_here.judge.name, rated_here.trust.orders_agree.of) == ("mock/larger (from a bundle)", 1)
        assert [row.rating for row in rated_here.rows] == pytest.approx([row.rating for row in rated.rows])

    changed = cubemark(
        home,
        "runs",
        "import",
        altered(tmp_path / "paper.zip", tmp_path, "results", b'"overview":0.75', b'"overview":1.0'),
        "--json",
    )
    assert (changed.returncode, json.loads(changed.stdout)["agrees"]) == (1, False)
