import pytest

from cubemark_generation.arena_judge.question import needs_cut_away, read_opinion
from cubemark_schema.models import Reply

ANSWER = '{"points": [{"point": "A roof", "a": "Yes", "b": false}], "reason": "A has one.", "winner": "A"}'


def reply(text, ending="complete"):
    return Reply(text=text, ending=ending, usage=None, cost_usd=0, seconds=0, sent={})


@pytest.mark.parametrize(
    "text", [ANSWER, f"```json\n{ANSWER}\n```", f'B spells {{"winner": "B"}}. So:\n{ANSWER}\nDone.']
)
@pytest.mark.parametrize(("first", "marks"), [("left", ("yes", "no")), ("right", ("no", "yes"))])
def test_an_answer_is_turned_back_from_the_order_in_which_it_was_asked(text, first, marks):
    opinion = read_opinion(reply(text), first)

    assert (opinion.choice, (opinion.points[0].left, opinion.points[0].right)) == (first, marks)


@pytest.mark.parametrize(
    "given",
    [
        reply(ANSWER, "cut_off"),
        reply("A"),
        reply('{"winner": "A"}'),
        reply(ANSWER.replace('"A"}', '"C"}')),
        reply('{"a":' * 9999),
    ],
)
def test_an_answer_that_is_not_whole_is_no_opinion(given):
    assert isinstance(read_opinion(given, "left"), str)


def test_only_a_build_with_an_interior_is_cut_away():
    prompts = ("A submarine, cut away", "A house with two bedrooms", "A ship in a bottle", "A knight")

    assert [needs_cut_away("build", prompt) for prompt in prompts] == [True, True, True, False]
    assert not needs_cut_away("scene", "A living room")
