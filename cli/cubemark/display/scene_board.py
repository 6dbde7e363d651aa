"""A scene leaderboard as tables, and what became of judging."""

from cubemark.display.ratings import UNKNOWN
from cubemark.display.runs import usd
from cubemark.terminal import console, note, printable, table
from cubemark_schema.runs import JudgeSpending
from cubemark_schema.scene_boards import PublishedAgents, SceneLeaderboard, SceneRow

NO_JUDGE = (
    "No judge is set, so scores are partial. Set CUBEMARK_JUDGE_MODEL and CUBEMARK_JUDGE_BASE_URL; "
    "`cubemark scene judge SUITE` then judges the saved scenes."
)


def note_judging(judging: JudgeSpending, cure: str) -> None:
    if not judging.judge:
        note(NO_JUDGE)
        return
    calls = f"{judging.calls} {'call' if judging.calls == 1 else 'calls'}"
    note(f"The judge, {judging.judge}, took {calls}, cost {usd(judging.spent_usd)}.")
    if judging.unresolved:
        note(f"Scenes left unjudged: {judging.unresolved}. They have no score yet; {cure} to try them again.")


def print_scene_board(board: SceneLeaderboard) -> None:
    print(printable(f"{board.suite}: {board.description}" if board.description else board.suite))
    print(printable(f"Rules: {board.rule_set}. Judge: {board.judge.name if board.judge else 'none yet'}.\n"))
    if not board.rows:
        print(f"It has no entrants yet. Enter one with `cubemark run {board.suite} --model PROVIDER/NAME`.")
    else:
        _print_rows(board)
    if others := [f"{judge.name} ({judge.id})" for judge in board.judges if judge != board.judge]:
        print(printable(f"--judge shows the board of another judge: {', '.join(others)}."))
    _print_published(board.published)


def _print_rows(board: SceneLeaderboard) -> None:
    listing = table(">Rank", "Model", ">Score", ">Detail", ">Over-\nview", ">Safety", ">Cover", ">USD a\ncase")
    for column in listing.columns:
        column.no_wrap = column.justify == "right"
    for row in board.rows:
        interval = "" if row.lower is None else f"\n{row.lower:.2f}–{row.upper:.2f}"
        listing.add_row(
            str(row.rank or UNKNOWN),
            printable(f"{row.model} ({row.provenance})"),
            "partial" if row.partial else _unit(row.score) + interval,
            *map(_unit, (row.structural if row.partial else row.detailed, row.overview, row.physical_safety)),
            f"{row.coverage:.0%}",
            "*" * row.on_frontier + usd(row.cost_per_task_usd),
        )
    console().print(listing)
    print("\nScore = 0.2 Detailed + 0.6 Overview + 0.2 Physical Safety; under it is any 95% interval.")
    if any(row.on_frontier for row in board.rows):
        print("* is on the frontier of score against cost.")
    if any(row.partial for row in board.rows):
        print("A partial row shows what geometry alone decides.", end=" ")
        print(f"`cubemark scene judge {board.suite}` completes it.")
    if any(row.rank is None and not row.partial for row in board.rows):
        print("A rank needs every case, and real assets; demo entrants have none.")
    for row in board.rows:
        if remarks := _remarks(row):
            print(printable(f"{row.model}: {', '.join(remarks)}."))


def _remarks(row: SceneRow) -> list[str]:
    remarks = [
        f"{n:,} {outcome.replace('_', ' ')}" for outcome, n in row.outcomes.items() if n and outcome != "succeeded"
    ]
    if row.abilities and row.provenance != "demo":
        remarks += ["no screenshots"] * (not row.abilities.vision) + ["fenced code"] * (not row.abilities.tool_calling)
    return remarks


def _print_published(published: PublishedAgents) -> None:
    print(f"\n{published.title}, on its own cases, assets and judge ({published.credit}):\n")
    listing = table("Model", ">Score", ">USD a case")
    for row in published.rows:
        listing.add_row(row.model, _unit(row.score), f"${row.cost_per_task_usd:.2f}")
    console().print(listing)


def _unit(score: float | None) -> str:
    return UNKNOWN if score is None else f"{score:.3f}"
