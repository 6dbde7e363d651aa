import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, scrolls_sideways
from tests.support.showroom import MARKUP

MATCHUPS, VOTES, BUILDS = "**/api/v1/arena/matchup*", "**/api/v1/arena/votes", "**/api/v1/builds/*"
ARENA = "/arena?suite=voxel-64"


def button(page, name):
    return page.get_by_role("button", name=name)


def wait_until_open(page):
    expect(button(page, "Tie")).to_be_enabled()


def vote_count(page):
    return page.request.get("/api/v1/leaderboards/voxel?suite=voxel-64").json()["vote_count"]


def test_a_run_leads_through_a_vote_to_the_leaderboard(visit):
    with visit() as page:
        before, held = vote_count(page), []
        page.route(BUILDS, lambda route: (held.append(route), page.evaluate(f"window.held = {len(held)}")))
        page.goto(ARENA)
        expect(button(page, "Skip")).to_be_enabled()
        page.wait_for_function("() => window.held === 2")
        with page.expect_response(BUILDS):
            held[0].continue_()
        expect(button(page, "Left is better")).to_be_disabled()

        with page.expect_request(MATCHUPS):  # the next pair, fetched ahead
            held[1].continue_()
            page.unroute(BUILDS)
            wait_until_open(page)
        assert "mock/" not in page.content()
        button(page, "Left is better").click()

        expect(page.locator("#left.chosen .model")).to_contain_text("mock/")
        assert set(page.locator(".model").all_inner_texts()) == {"mock/good", "mock/plain"}
        expect(page.locator("[data-choice]:enabled")).to_have_count(0)
        page.goto("/leaderboard?suite=voxel-64")
        expect(page.get_by_text(f"{before + 1} vote")).to_be_visible()
        for model in ("mock/good", "mock/plain"):
            expect(page.get_by_role("row").filter(has_text=model).get_by_role("img")).to_be_visible()


@pytest.mark.slow
def test_keys_vote_once_skip_and_go_on(visit):
    with visit() as page:
        sent = []
        page.on("request", lambda request: request.post_data and sent.append(request.post_data_json))
        page.goto(ARENA)
        wait_until_open(page)
        page.keyboard.press("s")

        for key in ("a", "d", "t", "b"):
            if len(sent) == 2:
                button(page, "Keep looking").click()
            wait_until_open(page)
            page.keyboard.press(key)
            page.keyboard.press("a")
            expect(button(page, "Next pair")).to_be_focused()
            page.keyboard.press("n")

        assert [vote["choice"] for vote in sent] == ["left", "right", "tie", "both_bad"]
        assert len({vote["token"] for vote in sent}) == 4


@pytest.mark.slow
def test_a_voter_recovers_from_a_failed_load_a_lost_answer_and_an_expired_matchup(visit):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    with visit(failing_requests=True) as page:
        before = vote_count(page)
        page.route(BUILDS, lambda route: route.abort(), times=1)
        page.goto(ARENA)
        expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
        button(page, "Get another pair").click()

        page.route(VOTES, lose_the_answer, times=1)
        button(page, "Tie").click()
        expect(page.get_by_role("status")).to_contain_text("Vote again")
        button(page, "Both bad").click()
        expect(page.locator("[data-choice].chosen")).to_contain_text("Tie")
        button(page, "Next pair").click()

        page.route(VOTES, lambda route: route.fulfill(status=410, json={"detail": "It has expired."}), times=1)
        button(page, "Tie").click()
        expect(page.get_by_role("alert")).to_contain_text("It has expired.")
        button(page, "Get another pair").click()
        wait_until_open(page)
        assert vote_count(page) == before + 1


@pytest.mark.slow
def test_a_phone_shows_both_builds_and_the_buttons_together_and_markup_as_text(visit):
    def with_markup(route):
        answer = route.fetch().json()
        if "prompt" in answer:
            answer["prompt"] = f"{MARKUP} {'and a very long prompt ' * 30}"
        else:
            answer["left"]["model"] = MARKUP
        route.fulfill(json=answer)

    with visit(PHONE) as page:
        page.route("**/api/v1/arena/*", with_markup)
        page.goto(ARENA)
        wait_until_open(page)
        for part in (*page.locator("canvas, [data-choice]").all(), button(page, "Skip")):
            expect(part).to_be_in_viewport(ratio=0.99)
        button(page, "Top").tap()

        expect(page.locator("#left .model")).to_have_text(MARKUP)
        expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
        expect(page.locator("canvas")).to_have_count(2)
        assert not scrolls_sideways(page)


def test_without_webgl_the_arena_says_so_and_takes_no_vote(visit):
    with visit() as page:
        page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        page.goto(ARENA)

        expect(page.get_by_role("alert")).to_contain_text("The arena needs WebGL")
        expect(page.locator("button:visible:enabled")).to_have_count(0)


@pytest.mark.slow
@pytest.mark.parametrize("width", [DESKTOP["viewport"]["width"], 500])
def test_arrows_turn_a_clicked_build_and_only_a_key_that_is_shown_votes(visit, width):
    with visit({"viewport": {"width": width, "height": 500}}) as page:
        page.goto(ARENA)
        wait_until_open(page)
        canvas = page.locator("#left canvas")
        page.keyboard.press("ArrowLeft")
        canvas.click()
        before = canvas.screenshot()

        page.keyboard.press("ArrowRight")

        assert canvas.screenshot() != before
        assert button(page, "Tie").is_enabled()
        page.keyboard.press("t")
        assert button(page, "Tie").is_enabled() == page.locator("[data-choice=tie] kbd").is_hidden() == (width == 500)


@pytest.mark.slow
def test_a_voter_who_has_seen_every_pair_is_told_and_further_votes_do_not_count(visit):
    with visit() as page:
        page.goto(ARENA)
        prompts = set()
        for _ in range(2):
            wait_until_open(page)
            prompts.add(page.inner_text("#prompt"))
            button(page, "Tie").click()
            button(page, "Next pair").click()

        expect(page.get_by_role("heading", name="You have seen every pair")).to_be_visible()
        button(page, "Keep looking").click()
        button(page, "Tie").click()

        expect(page.get_by_role("status")).to_contain_text("does not count")
        assert len(prompts) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height"), [(320, 568), (568, 320)])
def test_a_small_phone_keeps_every_button_in_view_and_can_enlarge_a_build(visit, width, height):
    def area(side):
        box = page.locator(f"#{side} canvas").bounding_box()
        return box["width"] * box["height"]

    with visit(PHONE | {"viewport": {"width": width, "height": height}}) as page:
        page.goto(ARENA)
        wait_until_open(page)
        for part in page.locator("canvas, .arena button:visible").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        halved = area("right")

        button(page, "Enlarge").first.tap()
        button(page, "Show the other").tap()

        expect(page.locator("#left canvas")).to_be_hidden()
        assert area("right") > 2 * halved > 0.4 * width * height
        expect(button(page, "Tie")).to_be_in_viewport(ratio=0.99)


@pytest.mark.slow
def test_scenes_are_voted_on_blind_and_a_revealed_name_leads_to_its_model(visit):
    with visit() as page:
        page.goto("/arena?track=scene")
        wait_until_open(page)
        expect(page.get_by_role("application", name="A scene in 3D")).to_have_count(2)
        assert "demo/" not in page.content()

        button(page, "Tie").click()
        with page.expect_popup() as opened:
            page.get_by_role("link", name="demo/detailed").click()

        expect(opened.value.get_by_role("heading", level=1)).to_have_text("demo/detailed")
