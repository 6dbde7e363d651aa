from collections import Counter

import pytest

from cubemark_schema.arena.judging import ArenaJudge, Opinion, PairOpinions
from cubemark_voting.entries import ArenaEntry, Slot
from cubemark_voting.judged.schedule import Schedule
from cubemark_voting.judged.trust import maker_of, measure_trust
from cubemark_voting.rating.ratings import rank
from tests.support.studies.judging import study


def entries(made):
    """`made` has a letter for each model's task: its build, or - for a failure. Later models have more blocks."""
    slots = [(model, task, build) for model, builds in made.items() for task, build in enumerate(builds)]
    return [
        ArenaEntry(Slot(str(task), model, 0), "demo", "invalid", 1, None, None)
        if build == "-"
        else ArenaEntry(Slot(str(task), model, 0), "demo", "succeeded", 1, None, number, build, number)
        for number, (model, task, build) in enumerate(slots, 1)
    ]


def test_failures_and_equal_builds_are_decided_with_no_call():
    schedule = Schedule(entries({"ash": "ab-c", "birch": "a---"}), {})

    ash, _ = rank(schedule.fitted()).rows

    assert schedule.choose(schedule.open_games(), 8) == []
    assert (ash.model, ash.wins, ash.losses, ash.ties, ash.both_bad) == ("ash", 2, 0, 1, 1)


def test_forfeits_keep_their_share_of_the_games_while_few_are_judged():
    made, verdicts = entries({"ash": "a" * 1000, "birch": "bbb-" * 250}), {}
    [waiting] = Schedule(made, verdicts).open_games().values()

    played = Schedule(made, {game.ids: "tie" for game in waiting[:150]}).played

    assert sum(choice != "tie" for _, choice in played) / len(played) == pytest.approx(0.25, abs=0.08)


def test_trust_figures_match_a_count_by_hand():
    def verdict(*choices):
        sides = zip(("left", "right"), choices, strict=True)
        opinions = [Opinion(shown_first=side, choice=choice, points=[], reason="") for side, choice in sides]
        return PairOpinions(opinions=opinions, pictures=("", ""), covered=(0, 0))

    verdicts = {
        (1, 6): verdict("right", "right"),
        (2, 7): verdict("left", "right"),
        (3, 8): verdict("left", "left"),
        (4, 9): verdict("right", "right"),
    }
    made = entries({"azure/gpt-4o (high)": "abcde", "lab/birch": "fghi-"})
    schedule = Schedule(made, {ids: each.choice for ids, each in verdicts.items()})
    people = {(1, 6): Counter(right=3, left=1), (2, 7): Counter(neither=1), (50, 51): Counter(left=9)}

    judge = ArenaJudge(id="j", name="j", model="openai/o3")
    trust = measure_trust(judge, schedule, verdicts, people, {(3, 8): Counter(right=1)})

    assert trust.model_dump() == {
        "orders_agree": {"share": 3 / 4, "of": 4},
        "prefers_first": {"share": 5 / 8, "of": 8},
        "prefers_larger": {"share": 2 / 3, "of": 3},
        "same_maker": ["azure/gpt-4o (high)"],
        "agrees_with_people": {"share": 4 / 5, "of": 5},
        "agrees_with_blind_pass": {"share": 0, "of": 1},
        "people_agree": {"share": 3 / 6, "of": 6},
        "forfeits": 1,
    }


def test_a_host_is_not_taken_for_the_maker_of_a_known_model():
    names = ("openai/Qwen3-VL", "bedrock/us.anthropic.claude-opus", "openrouter/acme/neo3", "plain")

    assert list(map(maker_of, names)) == ["alibaba", "anthropic", "acme", None]


@pytest.mark.slow
def test_ten_entrants_are_ranked_with_under_half_of_all_pairs():
    mean, most = study(3)

    assert most < 0.5
    assert mean.correlation > 0.95
