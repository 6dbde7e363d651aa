"""A published score is its own submission's alone, whatever is approved or withdrawn around it."""

import random
import shutil
from pathlib import Path

import pytest
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError
from werkzeug.test import Client

from cubemark.platform import Platform
from cubemark_schema.submissions import PUBLICATION_CHANGED, SAMPLES_SUBMITTED
from cubemark_scoring.submissions.publishing import update_boards
from cubemark_voting import jobs as voting_jobs
from tests.support.grid_labs import run_models, write_grid_suite
from tests.support.labs import PROGRAM, write_suite
from tests.support.teams import SUBMISSIONS, add_suite, work
from tests.web.test_pages import text_of

ACME = "acme/m (by acme)"


@pytest.fixture
def part(platform, tmp_path):
    """The three tasks of `small` that make up its score."""
    return add_suite(platform, write_grid_suite(tmp_path, "part", private=False, history_lengths=[8]))


@pytest.fixture
def answers(right):
    """Answers to `part` and `small` that score `count` thirds."""
    return lambda count: [each | {"response": "no"} if n >= count else each for n, each in enumerate(right[2::3])]


def thirds(site, suite):
    """Each row's score, checked against the submission that the board names and against the answers that it shows."""
    board = site.get(f"/api/v1/leaderboards/grid?suite={suite}").json
    scores = {row["model"]: round(3 * row["score"]) for row in board["rows"]}
    assert scores == {entry["label"]: round(3 * entry["score"]) for entry in board["submitted"]}
    tasks = [task["id"] for task in site.get("/api/v1/suites/part/tasks").json["tasks"]]
    shown = [site.get("/api/v1/results/grid/answers", query_string={"suite": suite, "task": task}) for task in tasks]
    shown = [answer for each in shown for answer in each.json["answers"]]
    assert len(shown) == 3 * len(scores)
    assert scores == {model: sum(each["score"]["em"] for each in shown if each["model"] == model) for model in scores}
    return scores


@pytest.mark.slow
def test_any_order_of_decisions_leaves_each_suite_with_its_newest_published_submission(
    acme, operator, site, small, part, answers
):
    sent = [acme.finish(suite, answers(count)) for suite, count in ((small, 1), (part, 0), (small, 3), (part, 2))]
    for each in sent:
        acme.publish(each)
    published, draw = set(), random.Random(3)

    for number in [2, 0, 1, 2, 0, 1, *draw.choices(range(4), k=8)]:
        assert operator.review(sent[number], "withdraw" if number in published else "approve").status_code == 200
        published ^= {number}
        update_boards(acme.platform.runtime, draw.choice(sent)["id"])

        for suite in ("small", "part"):
            candidates = [sent[n] for n in sorted(published)]
            newest = ([each for each in candidates if each["suite"] == suite] or candidates)[-1:]
            assert thirds(site, suite) == {each["label"]: round(3 * each["score"]) for each in newest}


def test_a_withdrawal_is_private_again_and_leaves_a_record_that_cannot_be_changed(acme, operator, site, small, right):
    done = acme.finish(small, right)
    acme.publish(done)
    assert operator.review(done, "withdraw").status_code == 409
    operator.review(done, "approve")
    assert (acme.review(done, "withdraw").status_code, operator.review(done, "decline").status_code) == (403, 409)
    assert site.get(f"{SUBMISSIONS}/{done['id']}").json["decisions"] == []

    for _ in range(2):
        operator.review(done, "withdraw", note="It used tools.")

    mine = acme.publish(done).json
    assert mine["publication"] == "withdrawn"
    assert [(each["decision"], each["operator"], each["note"]) for each in mine["decisions"]] == [
        ("approve", "operator", None),
        ("withdraw", "operator", "It used tools."),
    ]
    assert site.get(f"{SUBMISSIONS}/{done['id']}").status_code == 404
    assert site.get("/api/v1/results/suites", query_string={"model": ACME}).json["suites"] == []
    with pytest.raises(IntegrityError), acme.platform.runtime.database.begin() as transaction:
        transaction.execute(text("DELETE FROM submission_decisions"))


@pytest.mark.slow
def test_the_review_page_says_what_a_decision_would_replace(acme, operator, site, small, part, answers):
    oldest, middle, newest, other = (
        acme.finish(suite, answers(count)) for suite, count in ((small, 1), (small, 2), (small, 3), (part, 0))
    )
    for each in (oldest, middle, newest, other):
        acme.publish(each)
    operator.review(middle, "approve")
    site.post("/sign-in", data={"key": operator.key})
    queue = site.get("/submissions/review").text

    def page(submission):
        return text_of(site.get(submission["page"]))

    assert queue.index(oldest["page"]) < queue.index(newest["page"])
    assert "(66.7%) is newer, and keeps its place" in page(oldest)
    assert "(66.7%) gives way to this one (100%)" in page(newest)
    assert "stay as they are: small (66.7%)" in page(other)
    operator.review(newest, "approve")
    assert "(66.7%) will return" in page(newest)
    after = site.post(f"{newest['page']}/review", data={"decision": "withdraw"}, follow_redirects=True)
    assert f"Withdrawn: {ACME}" in text_of(after)
    assert "Withdrawn by operator" in page(newest)


def arena_row(site, suite):
    rows = site.get(f"/api/v1/leaderboards/voxel?suite={suite}").json["rows"]
    return next(((row["failure_rate"], row["votes"]) for row in rows if row["model"] == ACME), None)


def builds(found, *programs):
    return [{"id": task.id, "response": program} for task, program in zip(found.tasks, programs, strict=True)]


@pytest.mark.slow
def test_in_the_arena_a_submission_has_its_own_builds_and_votes(platform, acme, operator, site, tmp_path):
    pair, single = (add_suite(platform, write_suite(tmp_path, n, name)) for n, name in ((2, "pair"), (1, "single")))
    run_models(platform, "pair", "mock/plain")
    first = acme.finish(pair, builds(pair, PROGRAM, PROGRAM))
    acme.publish(first, operator)
    token = site.get("/api/v1/arena/matchup?suite=pair").json["token"]
    site.post("/api/v1/arena/votes", json={"token": token, "choice": "left"})
    assert arena_row(site, "pair") == (0, 1)

    failing = acme.finish(single, builds(single, "oops("))
    acme.publish(failing, operator)
    assert (arena_row(site, "pair"), arena_row(site, "single")) == ((0, 1), (1, 0))

    second = acme.finish(pair, builds(pair, PROGRAM.replace("stone", "glass"), "oops("))
    acme.publish(second, operator)
    assert arena_row(site, "pair") == (0.5, 0)

    operator.review(second, "withdraw")
    assert arena_row(site, "pair") == (0, 1)
    for each in (first, failing):
        operator.review(each, "withdraw")
    assert arena_row(site, "pair") is arena_row(site, "single") is None


@pytest.mark.slow
def test_an_approval_that_reaches_the_arena_after_its_withdrawal_changes_nothing(
    platform, acme, operator, site, tmp_path
):
    single, queue = add_suite(platform, write_suite(tmp_path, 1, "single")), platform.runtime.queue
    done = acme.finish(single, builds(single, PROGRAM))
    acme.publish(done)
    operator.post(f"{SUBMISSIONS}/{done['id']}/review", json={"decision": "approve"})
    update_boards(platform.runtime, queue.claim([PUBLICATION_CHANGED]).payload["id"])
    late = queue.claim([SAMPLES_SUBMITTED])

    operator.review(done, "withdraw")
    voting_jobs.handlers(platform.runtime)[SAMPLES_SUBMITTED](late.payload)

    assert (len(late.payload["samples"]), arena_row(site, "single")) == (1, None)


@pytest.mark.sqlite
def test_scores_that_release_0_1_0_overwrote_come_back_and_the_rest_stay(tmp_path):
    """In that home `reordered` and `overlapping` showed 1/3 on both grid suites, and `builder` failed half of `shapes`.

    `queued` was approved, and its samples were still on their way to the arena.
    """
    shutil.unpack_archive(Path(__file__).with_name("overwritten-0.1.0.zip"), tmp_path)

    with Platform({"CUBEMARK_HOME": str(tmp_path / "home")}) as platform:
        site = Client(platform)
        work(platform)
        whole, part = (list(dict(sorted(thirds(site, suite).items())).values()) for suite in ("whole", "part"))
        failed = {
            (suite, row["model"].split()[0]): row["failure_rate"]
            for suite in ("shapes", "shape")
            for row in site.get(f"/api/v1/leaderboards/voxel?suite={suite}").json["rows"]
        }

    assert (whole, part) == ([2, 3, 3], [2, 1, 3]), "alone, overlapping, reordered"
    assert failed == {
        ("shapes", "builder"): 0,
        ("shape", "builder"): 1,
        ("shapes", "queued"): 0,
        ("shape", "queued"): 0,
    }
