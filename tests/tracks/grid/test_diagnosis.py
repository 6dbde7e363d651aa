import math
from pathlib import Path

from cubemark_generation.datasets import read_dataset
from cubemark_tracks.grid import plain
from cubemark_tracks.grid.diagnosis import diagnose
from cubemark_tracks.grid.evaluation import diagnose_rows
from cubemark_tracks.grid.summaries import compare, summarise
from cubemark_tracks.grid.worlds import World

ROWS = read_dataset(Path(__file__).parents[2] / "vectors" / "grid" / "dataset")


def test_the_search_finds_what_the_plain_simulator_does():
    for row in [row for row in ROWS if len(row.events) == 8]:
        start, events = (row.world.shape, row.world.values, row.initial), list(row.events)
        prefixes = [plain.replay(*start, events[:n])[0] for n in range(8)]
        skips = [plain.replay(*start, events[:n] + events[n + 1 :])[0] for n in range(8)]

        for answer in {*prefixes, *skips} - {row.reference}:
            found = diagnose(row.family, row.world, row.initial, events, answer)

            assert found.earlier_prefixes == [n for n, state in enumerate(prefixes) if state == answer]
            assert found.skipped_events == [n for n, state in enumerate(skips, 1) if state == answer]


def test_prefixes_share_a_search_without_changing_what_it_finds():
    rows, answers, expected = [], {}, {}
    for row in sorted(ROWS, key=lambda row: len(row.events)):
        start, events = (row.world.shape, row.world.values, row.initial), list(row.events)
        skips = [plain.replay(*start, events[:n] + events[n + 1 :])[0] for n in range(len(events) % 32)]
        if answer := next((state for state in skips if state != row.reference), None):
            rows.append(row)
            answers[row.public_id] = answer
            expected[row.public_id] = [n for n, state in enumerate(skips, 1) if state == answer]

    assert {row.public_id: found.skipped_events for row, found in diagnose_rows(rows, answers, math.inf)} == expected
    assert {len(row.events) for row in rows} == {1, 8, 16}


def test_an_earlier_world_is_recognised_with_no_budget_at_all():
    row = next(row for row in ROWS if len(row.events) == 64)

    [miss] = diagnose_rows([row], {row.public_id: row.initial}, 0)

    assert miss.diagnosis.cause == "earlier_prefix"


def test_a_skip_that_makes_the_history_invalid_explains_nothing():
    events = [{"op": "SET", "p": [0], "v": 1}, {"op": "COMPRESS", "axis": 0, "direction": -1}]

    found = diagnose("aggregating_compression", World((2,), (0, 1, 2)), (2, 2), events, (1, 0))

    assert found.cause == "unexplained"
    assert [dict(cell) for cell in found.wrong_cells] == [
        {"coordinate": [1], "initial": 2, "expected": 2, "answered": 0}
    ]


def scored(outcomes):
    """A mark for each row: + is right, - is wrong, and ? is missing."""
    return [
        row.score({"+": row.world.state_text(row.reference), "-": "no", "?": None}[mark])[0]
        for row, mark in zip(ROWS, outcomes.replace(" ", ""), strict=False)
    ]


def test_recovery_counts_trajectories_solved_after_a_failure():
    recovery = summarise(scored("++-+-- ++---- +++++- +?++++")).recovery

    assert (recovery.n_failed, recovery.n_recovered, recovery.rate) == (2, 1, 0.5)


def test_a_comparison_pairs_by_id_on_shared_instances():
    overall = compare(scored("++++-- ++++++"), scored("+---+-")[::-1]).overall

    assert (overall.n_instances, overall.n_only_first, overall.n_only_second, overall.difference) == (6, 3, 1, 2 / 6)
