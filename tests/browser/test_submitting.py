"""A team and an operator, each with only a browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import processes
from tests.support.grid_labs import small_instances
from tests.support.teams import SUBMISSIONS, lines

pytestmark = pytest.mark.slow

ANSWERS = lines({"id": instance.id, "response": instance.answer} for instance in small_instances())


@pytest.fixture(scope="module")
def key(served_home):
    return processes.cubemark(served_home, "keys", "create", "browsers").stdout.strip()


def cover(page, model):
    return {"suite": "small", "fingerprint": page.request.get("/api/v1/suites/small").json()["fingerprint"]} | {
        "model": model
    }


def scored(page, key, submission_id):
    for _ in range(600):
        found = page.request.get(f"{SUBMISSIONS}/{submission_id}", headers={"Authorization": f"Bearer {key}"}).json()
        if found["status"] in ("scored", "rejected"):
            break
        page.wait_for_timeout(100)
    return found


def test_the_api_pages_form_sends_only_what_was_typed(visit, key):
    with visit() as page:
        page.goto("/docs")
        expect(page.get_by_text("/publish. It joins the leaderboard")).to_be_visible()
        page.get_by_role("button", name="Authorize").first.click()
        page.locator("#auth-bearer-value").fill(key)
        page.locator(".auth-container", has=page.locator("#auth-bearer-value")).locator(".authorize").click()
        page.get_by_role("button", name="Close").first.click()
        page.get_by_text("Send results in", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_label("Request content type").select_option("multipart/form-data")
        page.locator("[type=file]").set_input_files({"name": "a.jsonl", "mimeType": "text/plain", "buffer": ANSWERS})
        for name, value in cover(page, "by form").items():
            page.locator(f"[data-property-name={name}] [type=text]").fill(value)
            # Swagger UI takes a field's text only after a pause.
            page.wait_for_timeout(500)
        with page.expect_response(f"**{SUBMISSIONS}*") as sent:
            page.get_by_role("button", name="Execute").click()

        assert sent.value.status == 202, sent.value.text()
        done = scored(page, key, json.loads(sent.value.text())["id"])
        assert (done["score"], done["totals"]["cost_usd"]) == (1, None)


def test_a_review_outlasts_a_lapsed_sign_in_and_is_confirmed(visit, key, stocked):
    with visit(failing_requests=True) as page:
        team = {"Authorization": f"Bearer {key}"}
        sent = page.request.post(SUBMISSIONS, params=cover(page, "to decline"), data=ANSWERS, headers=team).json()
        scored(page, key, sent["id"])
        page.request.post(f"{SUBMISSIONS}/{sent['id']}/publish", headers=team)
        page.goto(sent["page"])
        page.get_by_role("link", name="Operator sign-in").click()
        page.get_by_label("Admin key").fill(stocked["key"])
        page.keyboard.press("Enter")
        page.get_by_label("A note for the team").fill('Name the "checkpoint" & <b>date</b>.')

        page.context.clear_cookies()
        page.get_by_role("button", name="Decline").click()
        for attempt in ("mistyped", stocked["key"]):
            page.get_by_label("Admin key").fill(attempt)
            with page.expect_navigation():
                page.keyboard.press("Enter")

        assert "Declined: to decline (by browsers)" in page.get_by_role("status").inner_text()
        assert page.reload().ok
        assert scored(page, key, sent["id"])["review_note"] == 'Name the "checkpoint" & <b>date</b>.'
