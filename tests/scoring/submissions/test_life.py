import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from cubemark_scoring.submissions.jobs import handlers
from tests.support.grid_labs import run_models, write_grid_suite
from tests.support.teams import SUBMISSIONS, Team, add_suite, lines, work

BOARD = "/api/v1/leaderboards/grid?suite=small"


def test_missing_and_wrong_answers_count_as_failures(acme, small, right):
    right[2]["response"] = "no idea"

    sent = acme.send(small, right[:-1], cost_usd=2)
    work(acme.platform)
    done = acme.get(sent.location).json

    assert (sent.status_code, sent.json["status"]) == (202, "accepted")
    assert (done["status"], done["provenance"], done["score"]) == ("scored", "rescored", pytest.approx(1 / 3))
    assert [done["totals"][key] for key in ("succeeded", "failed", "missing", "cost_usd")] == [7, 2, 1, 2]


def test_a_form_and_grid_benchs_ids_are_taken(acme, small, right):
    file = io.BytesIO(lines({"public_id": each["id"], "response": each["response"], "model": "x"} for each in right))

    sent = acme.post(SUBMISSIONS, data=acme.cover(small, file=(file, "answers.jsonl")))
    work(acme.platform)

    assert acme.get(sent.location).json["score"] == 1


def test_a_forms_empty_fields_are_not_given(acme, small, right):
    form = acme.cover(small, file=(io.BytesIO(lines(right)), "a.jsonl"), score="", cost_usd=" ", schema_version="")

    sent = acme.post(SUBMISSIONS, data=form | {"suite": ""}, query_string={"suite": "small", "score": ""})
    work(acme.platform)

    done = acme.get(sent.location).json
    assert (done["score"], done["totals"]["cost_usd"]) == (1, None)


def test_asking_again_does_not_undo_a_refusal(acme, operator, small, right):
    done = acme.finish(small, right)
    acme.publish(done)
    operator.review(done, "decline", note="Name the checkpoint.")

    again = acme.publish(done).json

    assert (again["publication"], again["review_note"]) == ("declined", "Name the checkpoint.")
    assert operator.get(f"{SUBMISSIONS}?publication=in_review").json["submissions"] == []


def test_every_problem_is_listed_with_its_line_and_a_dry_run_keeps_nothing(acme, small, right):
    deep = b'{"x":' + b"[" * 40 + b"]" * 40 + b"}\n"
    body = (
        b"{oops\n\n" + lines([right[0], right[0], {"id": "\ud800", "response": ""}, {"id": right[1]["id"]}, []]) + deep
    )

    dry = acme.send(small, body, dry_run="true")
    assert acme.get(SUBMISSIONS).json["submissions"] == []
    assert acme.platform.runtime.blobs.keys("submissions/") == []
    done = acme.finish(small, body)

    assert (dry.status_code, dry.json["valid"], done["status"]) == (200, False, "rejected")
    assert done["problems"] == dry.json["problems"]
    assert [problem["line"] for problem in done["problems"]] == [1, 4, 5, 6, 7, 8]
    assert done["problems"][1]["task_id"] == right[0]["id"]
    assert acme.publish(done).status_code == 409


def test_what_is_wrong_with_the_cover_is_refused_at_once_with_its_cure(acme, small, right):
    for change, cure in [
        ({"fingerprint": "stale"}, small.suite.fingerprint),
        ({"suite": "smal"}, "Did you mean small"),
        ({"schema_version": 2}, "Send 1"),
        ({"team": "rival"}, "team: unknown field"),
        ({"provenance": "official"}, "provenance: unknown field"),
        ({"cost_usd": float("nan")}, "cost_usd"),
        ({"model": "\ud800"}, "model"),
    ]:
        refused = acme.send(small, right, **change)
        assert (refused.status_code, cure in refused.json["detail"]) == (422, True), change
    assert acme.send(small, lines(right), dryrun="true").status_code == 422
    assert acme.post(SUBMISSIONS, data=b"\xff\0").status_code == 422


def test_one_idempotency_key_gives_one_submission_even_at_once(acme, rival, small, right):
    once = {"Idempotency-Key": "k"}

    with ThreadPoolExecutor(8) as pool:
        sent = list(pool.map(lambda _: acme.send(small, right, once), range(8)))

    assert {(each.status_code, each.json["id"]) for each in sent} == {(202, sent[0].json["id"])}
    assert len(acme.platform.runtime.blobs.keys("submissions/")) == 1
    assert acme.send(small, right[:1], once).status_code == 409
    assert rival.send(small, right, once).json["id"] != sent[0].json["id"]


def test_it_is_private_until_the_team_publishes_and_the_operator_approves(acme, rival, operator, site, small, right):
    acme.finish(small, right[:1])
    done = acme.finish(small, right[:-1], cost_usd=9)
    own = f"{SUBMISSIONS}/{done['id']}"

    assert operator.review(done, "approve").status_code == 409
    assert (rival.publish(done).status_code, operator.publish(done).status_code) == (404, 403)
    assert acme.publish(done).json["publication"] == "in_review"
    assert acme.review(done, "approve").status_code == 403
    for reader in (rival, site):
        assert {reader.get(path).status_code for path in (own, f"{own}/receipt", done["page"])} == {404}
        assert reader.get(SUBMISSIONS).json["submissions"] == []
    assert site.get(BOARD).json["rows"] == site.get(BOARD).json["submitted"] == []

    assert operator.review(done, "approve", note="Thanks.").json["publication"] == "published"
    for handler in handlers(acme.platform.runtime).values():
        handler({"id": done["id"]})

    board = site.get(BOARD).json
    [row], [entry] = board["rows"], board["submitted"]
    assert (row["model"], row["provenance"], row["coverage"], row["rank"]) == ("acme/m (by acme)", "rescored", 1, 1)
    assert (row["score"], row["cost_per_task_usd"]) == (pytest.approx(done["score"]), 1)
    assert (entry["team_submissions"], entry["review_note"]) == (2, None)
    assert site.get(f"{own}/receipt").json["tasks_sha256"] == acme.receipt(done)["tasks_sha256"]


def test_reported_scores_are_listed_but_never_ranked_and_the_board_filters(acme, rival, operator, site, small, right):
    run_models(acme.platform, "small", "openai/careless")
    by_task = acme.finish(small, lines({"id": each["id"], "score": 1, "cost_usd": 0.5} for each in right[:-1]))
    total = rival.finish(small, None, score=0.9, cost_usd=3)
    for team, done in ((acme, by_task), (rival, total), (acme, acme.finish(small, right))):
        team.publish(done, operator)

    def shown(provenance):
        board = site.get(f"{BOARD}&provenance={provenance}").json
        return [row["model"] for row in board["rows"]], [entry["score"] for entry in board["submitted"]]

    assert by_task["totals"]["cost_usd"] == 4
    assert shown("official") == (["openai/careless"], [])
    assert shown("rescored") == (["acme/m (by acme)"], [1])
    assert shown("reported") == ([], [0.9, pytest.approx(2 / 3)])
    page = site.get("/leaderboard?suite=small&provenance=reported").text
    assert (total["page"] in page, "openai/<wbr>careless" in page) == (True, False)


def test_scores_cannot_hide_among_answers(acme, small, right):
    assert acme.finish(small, [right[0], {"id": right[1]["id"], "score": 1}])["status"] == "rejected"
    assert acme.finish(small, right[:1], score=1)["status"] == "rejected"
    assert acme.finish(small, None, score=1.5)["status"] == "rejected"
    assert acme.finish(small, [right[2] | {"response": "no", "score": 1}])["score"] == 0


def test_a_name_belongs_to_its_team_and_an_official_run_that_comes_later_stands_apart(
    acme, rival, operator, site, small, right
):
    first, second = (acme.finish(small, right, model="openai/careless") for _ in range(2))
    acme.publish(first, operator)
    acme.publish(second)
    assert rival.send(small, right, model="OpenAI/Care less").status_code == 403
    assert rival.send(small, right, model="ACME/other").status_code == 403

    run_models(acme.platform, "small", "openai/careless")

    assert acme.send(small, right, model="openai/careless").status_code == 403
    assert operator.review(second, "approve").status_code == 403
    assert {row["model"]: row["provenance"] for row in site.get(BOARD).json["rows"]} == {
        "openai/careless (by acme)": "rescored",
        "openai/careless": "official",
    }


def test_a_private_suite_is_for_allowed_keys_and_gives_only_totals(platform, rival, operator, site, right, tmp_path):
    hidden = add_suite(platform, write_grid_suite(tmp_path, "hidden", private=True))
    team, tasks = Team(platform, "insider", private_suites=["hidden"]), "/api/v1/suites/hidden/tasks"

    assert [each.get(tasks).status_code for each in (site, rival, team)] == [401, 403, 200]
    assert set(team.get(tasks).json["tasks"][0]) == {"id", "prompt"}
    assert rival.send(hidden, right).status_code == rival.send(hidden, lines(right), dry_run="1").status_code == 403
    done = team.finish(hidden, right)
    team.publish(done, operator)

    assert team.receipt(done)["tasks"] is team.receipt(done)["tasks_sha256"] is None
    assert right[0]["id"] not in site.get(done["page"]).text
    assert len(operator.receipt(done)["tasks"]) == 9
    assert [team.send(hidden, right).status_code for _ in range(10)] == [202] * 9 + [429]


def test_a_quota_refuses_new_submissions_but_not_repeats(platform, small, right):
    team, once = Team(platform, "thrifty", daily_submissions=1), {"Idempotency-Key": "k"}
    team.send(small, right, once)

    refused = team.send(small, right)

    assert (refused.status_code, refused.json["code"]) == (429, "quota_reached")
    assert int(refused.headers["Retry-After"]) > 86_000
    assert team.send(small, right, once).status_code == 202
    assert len(platform.runtime.blobs.keys("submissions/")) == 1


def test_a_suite_that_changes_before_scoring_rejects_the_submission(acme, small, right, tmp_path):
    sent = acme.send(small, right)
    add_suite(acme.platform, write_grid_suite(tmp_path, private=False, history_lengths=[8]))
    work(acme.platform)

    assert "Fetch the tasks again" in acme.get(sent.location).json["problems"][0]["message"]


def test_the_operator_reviews_on_a_page_and_a_team_opens_its_own(acme, rival, operator, site, small, right):
    done = acme.finish(small, right, model="<b>bold</b>")
    acme.publish(done)

    assert site.post(done["page"], data={"key": rival.key}).status_code == 404
    assert "&lt;b&gt;bold" in site.post(done["page"], data={"key": acme.key}).text
    assert site.post(f"{done['page']}/review", data={"decision": "approve"}).status_code == 401
    site.post("/sign-in", data={"key": operator.key})
    assert done["page"] in site.get("/submissions/review").text
    site.post(f"{done['page']}/review", data={"decision": "decline", "note": "Name the checkpoint."})

    [mine] = acme.get(SUBMISSIONS).json["submissions"]
    assert (mine["publication"], mine["review_note"]) == ("declined", "Name the checkpoint.")
    assert "Nothing waits" in site.get("/submissions/review").text


def test_a_rejected_submissions_page_lists_its_problems_briefly_and_counts_the_rest(acme, site, small):
    done = acme.finish(small, lines({"id": f"lost-{number}", "response": "{}"} for number in range(1500)))

    page = site.post(done["page"], data={"key": acme.key}).text

    assert "1,500 problems" in page
    assert page.count("lost-") == 1
    assert "lost-0 (and 999 like it)" in page
    assert "and 500 more" in page


def test_a_form_field_with_no_name_is_refused(acme):
    parts = [f"--x\r\nContent-Disposition: form-data{part}\r\n\r\n1\r\n" for part in ("", "; name=file; filename=a")]

    sent = acme.post(
        "/api/v1/submissions", data="".join(parts) + "--x--", content_type="multipart/form-data; boundary=x"
    )

    assert (sent.status_code, "no name" in sent.json["detail"]) == (422, True)
