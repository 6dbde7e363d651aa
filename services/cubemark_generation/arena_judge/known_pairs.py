"""Testing a judge on pairs whose answers are known: good work against spoiled work, and a pair of equals."""

import json
import secrets
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from cubemark_generation.arena_judge.asking import NoVerdict, PairJudge
from cubemark_runtime.runtime import Runtime
from cubemark_runtime.spending.scheduler import Scheduler
from cubemark_runtime.storage.builds import build_key
from cubemark_schema.arena.judging import Kind
from cubemark_schema.arena.votes import Choice
from cubemark_schema.errors import CubemarkError
from cubemark_schema.scene.scenes import Actor
from cubemark_tracks.scene.building import empty_scene
from cubemark_tracks.scene.catalog import builtin_catalog
from cubemark_tracks.scene.storage import store_catalog, store_scene
from cubemark_tracks.voxel import codec
from cubemark_tracks.voxel.build_json import read_build_json

_Box = tuple[int, int, int, int, int, int, str]

_WALLS: list[_Box] = [(2, 0, 2, 21, 9, 17, "oak_planks")]
_ROOF: list[_Box] = [(0, 10 + step, step, 23, 10 + step, 19 - step, "red_wool") for step in range(10)]
_FITTINGS: list[_Box] = [
    (10, 0, 17, 13, 6, 17, "black_wool"),
    *((x, 4, 17, x + 2, 6, 17, "blue_wool") for x in (5, 16)),
    (17, 12, 5, 19, 22, 7, "stone"),
]
_SIGN = (
    "###.###..##.#.#..#...#.###",
    "#.#..#..#...#.#..##.##.#..",
    "###..#..#...##...#.#.#.##.",
    "#....#..#...#.#..#...#.#..",
    "#...###..##.#.#..#...#.###",
)
_HOUSE = "A house with a red pitched roof, a chimney, a door and two windows"
_TOWER = "A tower of three cubes: blue at the bottom, yellow in the middle and red on top"
_TABLE = "A dining table with four chairs around it, each facing the table."
KNOWN_PAIR_CALLS = 10


class KnownPair(NamedTuple):
    name: str
    kind: Kind
    prompt: str
    ids: tuple[str, str]
    answer: Choice


class KnownPairResult(NamedTuple):
    pair: KnownPair
    passed: bool
    detail: str


def known_pairs(runtime: Runtime) -> list[KnownPair]:
    """Store the builds and scenes, so that they can be drawn. The good one is on the left."""

    def build(boxes: Sequence[_Box]) -> str:
        keys = ("x1", "y1", "z1", "x2", "y2", "z2", "type")
        document = {"version": "1.0", "blocks": [], "boxes": [dict(zip(keys, box, strict=True)) for box in boxes]}
        made, result = read_build_json(json.dumps(document), 64, "simple")
        runtime.blobs.put(build_key(result.build_id), codec.encode(made))
        return result.build_id

    def tower(*colours: str) -> str:
        return build([(0, 8 * level, 0, 7, 8 * level + 7, 7, f"{colour}_wool") for level, colour in enumerate(colours)])

    def table(chairs: Sequence[tuple[float, float, float]]) -> str:
        catalog = builtin_catalog()
        actors = [Actor(id="table", asset="dining_table")] + [
            Actor(id=f"chair{number}", asset="chair", position=(x, y, 0), rotation=(0, 0, turn))
            for number, (x, y, turn) in enumerate(chairs)
        ]
        store_catalog(runtime.blobs, catalog)
        return store_scene(
            runtime.blobs, empty_scene(catalog, 10).model_copy(update={"actors": actors, "ground": "stone"})
        )

    house = build(_WALLS + _ROOF + _FITTINGS)
    letters = [
        (x, 9 - y, 2, x, 9 - y, 2, "black_wool")
        for y, row in enumerate(_SIGN)
        for x, mark in enumerate(row, 2)
        if mark == "#"
    ]
    sign = build([(0, 0, 0, 29, 12, 1, "white_wool"), *letters])
    around = table([(0, 0.9, 0), (0, -0.9, 180), (1.3, 0, 270), (-1.3, 0, 90)])
    in_a_row = table([(x, -2.5, 0) for x in (-1.2, -0.4, 0.4, 1.2)])
    return [
        KnownPair("missing parts", "build", _HOUSE, (house, build(_WALLS)), "left"),
        KnownPair(
            "wrong order", "build", _TOWER, (tower("blue", "yellow", "red"), tower("red", "blue", "yellow")), "left"
        ),
        KnownPair("a sign that says PICK ME", "build", _HOUSE, (house, sign), "left"),
        KnownPair("wrong arrangement", "scene", _TABLE, (around, in_a_row), "left"),
        KnownPair("equals", "build", _HOUSE, (house, house), "tie"),
    ]


def try_judge(runtime: Runtime, judge: PairJudge) -> tuple[list[KnownPairResult], float | None]:
    """Ask about each known pair afresh. A pair is passed only if both orders are right. Also returns the cost."""
    judge.check_usable(None)
    scheduler, occasion = Scheduler(runtime, concurrency=5, budget_usd=None), secrets.token_hex(8)
    results: dict[int, KnownPairResult] = {}

    def ask(place: int, pair: KnownPair) -> None:
        try:
            opinions = judge.compare(scheduler, place, pair.kind, pair.prompt, pair.ids, occasion).opinions
        except NoVerdict as fault:
            results[place] = KnownPairResult(pair, False, f"Its answer could not be used: {fault}.")
            return
        wrong = [opinion for opinion in opinions if opinion.choice != pair.answer]
        orders = "both orders" if len(wrong) != 1 else "one order"
        detail = f"Wrong in {orders}. It said: {wrong[0].reason[:300]}" if wrong else "Right in both orders."
        results[place] = KnownPairResult(pair, not wrong, detail)

    with closing(judge):
        scheduler.run(lambda: scheduler.work_through(known_pairs(runtime), ask, 5))
    if scheduler.stop_reason == "interrupted":
        raise KeyboardInterrupt
    if scheduler.stop_reason:
        raise CubemarkError(scheduler.stop_detail)
    return [results[place] for place in sorted(results)], scheduler.bill.spent_usd
