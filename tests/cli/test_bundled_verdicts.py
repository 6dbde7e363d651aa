"""An arena judge's verdicts travel in a bundle, and stay apart from all that the other home has."""

import io
import json

import pytest
from werkzeug.test import Client

from cubemark import comparing
from cubemark.bundles.loading import load_bundle
from cubemark.platform import Platform
from cubemark_export import view_sheets
from cubemark_generation.arena_judge.judging import ArenaJudging
from cubemark_schema.arena.judging import ArenaJudgeRequest, ViewSheet
from cubemark_schema.errors import BadInput
from cubemark_scoring.local import import_answers
from cubemark_voting.entrant_changes import rename_entrant
from cubemark_voting.judged import schedule
from tests.cli.test_bundles import altered, export
from tests.support.duels import add_suite, enter_towers

pytestmark = pytest.mark.slow

TASKS = 8
HEIGHTS = {"tall": [9, 9, None, 9, 5, 9, 9, 9], "low": [5, None, 5, None, 9, 5, None, 5]}
JUDGE = "mock/larger (from a bundle)"


@pytest.fixture(scope="module", autouse=True)
def _quick_judge():
    """It draws nothing, and stops early, so that the order of the games decides which forfeits count."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            view_sheets, "build_sheet", lambda b, _: ViewSheet(png_base64="AAAA", covered=b.block_count / 1e4)
        )
        patch.setattr(schedule, "MIN_GAMES", 2)
        patch.setattr(schedule, "GAMES_PER_TASK", 0)
        yield


def judge(platform):
    ArenaJudging(platform.runtime, ArenaJudgeRequest(suite="shapes", judge="mock/larger", concurrency=2)).run()


def board(platform, judge):
    return comparing.leaderboard(platform, "shapes", judge)


def figures(platform, judge):
    found = board(platform, judge)
    rows = [(row.model.removesuffix(" #2"), row.wins, row.votes, round(row.rating, 6)) for row in found.rows]
    return rows, found.trust.model_dump(exclude={"same_maker"})


def verdicts(platform, judge):
    """Each side's name, what the judge said when it saw that side first, and its picture."""
    listed = Client(platform).get("/api/v1/arena/verdicts", query_string={"suite": "shapes", "judge": judge}).json
    return {
        (each["task_id"], each[side]["model"].removesuffix(" #2")): (
            each["winner"] == side,
            [(said["reason"], said["choice"] == side) for said in each["opinions"] if said["shown_first"] == side],
            each["pictures"][place],
            each["covered"][place],
        )
        for each in listed["verdicts"]
        for place, side in enumerate(("left", "right"))
    }


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judged")
    with Platform({"CUBEMARK_HOME": str(folder / "home")}) as platform:
        found = add_suite(platform.runtime, folder, TASKS)
        for model, heights in HEIGHTS.items():
            answers = [
                {"id": task.id, "response": f"```js\nbox(0, 0, 0, 20, {2 * h}, 20, 'stone');\n```"}
                for task, h in zip(found.tasks, heights, strict=True)
                if h
            ]
            import_answers(platform.runtime, io.BytesIO(json.dumps(answers).encode()), found.suite, model)
        board(platform, None)
        judge(platform)
        export(platform, folder / "paper.zip")
        yield platform, folder / "paper.zip"


def test_another_home_gets_the_judges_board_apart_from_its_own_judge_and_its_people(origin, platform, tmp_path):
    source, path = origin
    found = add_suite(platform.runtime, tmp_path, TASKS)
    enter_towers(platform.runtime, found, "low", [3] * TASKS)
    enter_towers(platform.runtime, found, "broken", [4] + [None] * (TASKS - 1))
    judge(platform)
    own = verdicts(platform, "mock/larger")

    first, second = load_bundle(platform, path), load_bundle(platform, path)

    assert (first, first.models["low"], first.arena_judges) == (second, "low #2", {"shapes": [JUDGE]})
    assert 0 < board(source, "mock/larger").vote_count < TASKS
    assert figures(platform, JUDGE) == figures(source, "mock/larger")
    assert verdicts(platform, JUDGE) == verdicts(source, "mock/larger") != {}
    assert {row.provenance for row in board(platform, JUDGE).rows} == {"rescored"}
    assert verdicts(platform, "mock/larger") == own
    assert board(platform, None).vote_count == 0


def test_they_travel_on_from_a_second_home_to_a_third(origin, platform, tmp_path):
    enter_towers(platform.runtime, add_suite(platform.runtime, tmp_path, TASKS), "low", [3])
    load_bundle(platform, origin[1])
    export(platform, tmp_path / "onward.zip")

    with Platform({"CUBEMARK_HOME": str(tmp_path / "third")}) as third:
        load_bundle(third, tmp_path / "onward.zip")

        assert figures(third, JUDGE) == figures(origin[0], "mock/larger")


def test_a_verdict_on_what_the_bundle_did_not_make_is_left_out_and_a_malformed_one_refused(origin, platform, tmp_path):
    with pytest.raises(BadInput, match=r"Line 1 of pairs\.jsonl"):
        load_bundle(platform, altered(origin[1], tmp_path, "pairs", b'"choice":"', b'"choice":"not '))

    fewer = load_bundle(platform, altered(origin[1], tmp_path, "pairs", b'"model":"low"', b'"model":"other"'))
    whole = load_bundle(platform, origin[1])

    assert (fewer.verdicts + 1, fewer.ids) == (whole.verdicts, whole.ids)
    assert figures(platform, JUDGE) == figures(origin[0], "mock/larger")


def test_renaming_an_entrant_keeps_its_judged_rating(platform, tmp_path):
    found = add_suite(platform.runtime, tmp_path, TASKS)
    for model, heights in HEIGHTS.items():
        enter_towers(platform.runtime, found, model, heights)
    judge(platform)
    before = figures(platform, "mock/larger")

    with platform.runtime.database.begin() as transaction:
        rename_entrant(transaction, "low", "low #2")

    assert figures(platform, "mock/larger") == before
