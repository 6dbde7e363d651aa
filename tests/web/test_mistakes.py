import html
import re

import pytest
from werkzeug.test import Client

from cubemark.platform import Platform
from tests.support.fake_providers import Answer, FakeProvider
from tests.support.grid_labs import run_models, small_instances, write_grid_suite
from tests.web.test_pages import text_of


def link(page, text):
    found = re.search(rf'href="([^"]*)"[^>]*>\s*{text}\s*<', page.text)
    return found and html.unescape(found[1])


def walk(site, suite):
    """From the leaderboard to the first row's wrong answers, and through them all."""
    listing = site.get(link(site.get(f"/leaderboard?suite={suite}"), "wrong answers"))
    address, pages = link(listing, "Step through them"), []
    while address:
        pages.append(site.get(address))
        address = link(pages[-1], "Next wrong answer")
    return text_of(listing), [text_of(page) for page in pages]


def test_a_grid_board_leads_through_every_wrong_answer_invalid_ones_included(home, tmp_path):
    wrong = {"1/t008": '{"cells": []}', "2/t001": "No idea.", "3/t008": ""}

    def answer(request):
        instance = next(each for each in small_instances() if request.user.endswith(each.id))
        return Answer(wrong.get(instance.id[-6:], instance.answer))

    with FakeProvider(answer) as fake, Platform({"CUBEMARK_HOME": str(home), "OPENAI_BASE_URL": fake.url}) as platform:
        run_models(platform, write_grid_suite(tmp_path, private=False), "openai/fake")
        listing, pages = walk(Client(platform), "small")

    assert "got 3 of its 9 answers on small wrong. Of those, 2 could not be read" in listing
    assert [re.search(r"(\d) of 3 wrong answers", page)[1] for page in pages] == ["1", "2", "3"]
    assert [task in page for task, page in zip(wrong, pages, strict=True)] == [True] * 3
    assert ["It gave no grid" in page for page in pages] == [False, True, True]


@pytest.mark.slow
def test_so_does_a_puzzle_board(home):
    with (
        FakeProvider(Answer("?")) as fake,
        Platform({"CUBEMARK_HOME": str(home), "OPENAI_BASE_URL": fake.url}) as platform,
    ):
        run_models(platform, "puzzle-quick", "openai/fake", limit=2)
        _, pages = walk(Client(platform), "puzzle-quick")

    assert ["2 of 2 wrong answers" in page for page in pages] == [False, True]


def test_a_private_suites_wrong_answers_are_not_shown(platform, tmp_path):
    run_models(platform, write_grid_suite(tmp_path), "mock/copy")
    site = Client(platform)
    board = site.get("/leaderboard?suite=small")

    assert (link(board, "wrong answers"), link(board, "Replay")) == (None, "/grid/replay")
    assert site.get("/mistakes?suite=small&model=mock/copy").status_code == 401
