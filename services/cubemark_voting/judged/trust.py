"""How far to trust a judge: its consistency, its biases, and its agreement with people."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from cubemark_schema.arena.judging import ArenaJudge, JudgeTrust, PairOpinions, Proportion
from cubemark_schema.arena.votes import Choice
from cubemark_voting.judged.schedule import Game, Schedule
from cubemark_voting.rating.pairing import PairIds

VoteCounts = Mapping[PairIds, Counter[str]]
"""People's votes on each pair, by `outcome`. The left side is the contender with the lower id."""

_MAKERS = {
    "openai": r"gpt|o\d\b|codex",
    "anthropic": "claude",
    "google": "gemini|gemma",
    "meta": "llama",
    "alibaba": "qwen|qwq|qvq",
    "deepseek": "deepseek",
    "xai": "grok",
    "mistral": "mistral|mixtral|pixtral|magistral|codestral|devstral",
    "moonshot": "kimi",
    "zhipu": "glm",
}


def measure_trust(
    judge: ArenaJudge,
    schedule: Schedule,
    verdicts: Mapping[PairIds, PairOpinions],
    people: VoteCounts,
    blind_pass: VoteCounts,
) -> JudgeTrust:
    judged = [(game, verdicts[game.ids]) for game, _ in schedule.played if not game.forfeit]
    opinions = [opinion for _, verdict in judged for opinion in verdict.opinions]
    larger = [(_larger_side(game, verdict), outcome(verdict.choice)) for game, verdict in judged]
    voted = [people[game.ids] for game, _ in judged if game.ids in people]

    def agreement(votes: VoteCounts) -> Proportion:
        shared = [(votes[game.ids], outcome(verdict.choice)) for game, verdict in judged if game.ids in votes]
        return _proportion(sum(counts[own] for counts, own in shared), sum(counts.total() for counts, _ in shared))

    return JudgeTrust(
        orders_agree=_share(len({outcome(each.choice) for each in verdict.opinions}) == 1 for _, verdict in judged),
        prefers_first=_share(each.choice == each.shown_first for each in opinions if outcome(each.choice) != "neither"),
        prefers_larger=_share(side == chosen for side, chosen in larger if "neither" not in (side, chosen)),
        same_maker=[
            model for model in schedule.models if (maker := maker_of(model)) and maker == maker_of(judge.model)
        ],
        agrees_with_people=agreement(people),
        agrees_with_blind_pass=agreement(blind_pass),
        people_agree=_proportion(
            sum(math.comb(count, 2) for counts in voted for count in counts.values()),
            sum(math.comb(counts.total(), 2) for counts in voted),
        ),
        forfeits=len(schedule.played) - len(judged),
    )


def outcome(choice: Choice) -> str:
    return choice if choice in ("left", "right") else "neither"


def swap_sides(choice: Choice) -> Choice:
    return "right" if choice == "left" else "left" if choice == "right" else choice


def maker_of(name: str) -> str | None:
    """Guess who made a model from its family's name, or else from what stands before the last slash."""
    *owners, model = name.lower().partition(" (")[0].split("/")
    known = (maker for maker, family in _MAKERS.items() if re.search(rf"(?<![a-z])({family})", model))
    return next(known, owners[-1] if owners else None)


def _larger_side(game: Game, verdict: PairOpinions) -> str:
    sizes: Sequence[float] = [entry.block_count or 0 for entry in game]
    left, right = sizes if all(sizes) else verdict.covered
    return "neither" if left == right else "left" if left > right else "right"


def _share(cases: Iterable[bool]) -> Proportion:
    counts = Counter(cases)
    return _proportion(counts[True], counts.total())


def _proportion(count: int, of: int) -> Proportion:
    return Proportion(share=count / of if of else None, of=of)
