"""A scene leaderboard as tables."""

from cubemark.display.boards import board_table, failures, print_no_entrants
from cubemark.display.figures import UNKNOWN, score, usd
from cubemark.terminal import console, printable, table
from cubemark_schema.scene.boards import PublishedAgents, SceneLeaderboard, SceneRow


def print_scene_board(board: SceneLeaderboard) -> None:
    print(printable(f"{board.suite}: {board.description}" if board.description else board.suite))
    print(printable(f"Rules: {board.rule_set}. Judge: {board.judge.name if board.judge else 'none yet'}.\n"))
    if not board.rows:
        print_no_entrants(board.suite)
    else:
        _print_rows(board)
    if others := [f"{judge.name} ({judge.id})" for judge in board.judges if judge != board.judge]:
        print(printable(f"--judge shows the board of another judge: {', '.join(others)}."))
    _print_published(board.published)


def _print_rows(board: SceneLeaderboard) -> None:
    listing = board_table(">Rank", "Model", ">Score", ">Detail", ">Over-\nview", ">Safety", ">Cover", ">USD a\ncase")
    for row in board.rows:
        interval = "" if row.lower is None else f"\n{row.lower:.2f}–{row.upper:.2f}"
        listing.add_row(
            str(row.rank or UNKNOWN),
            printable(f"{row.model} ({row.provenance})"),
            "partial" if row.partial else score(row.score) + interval,
            *map(score, (row.structural if row.partial else row.detailed, row.overview, row.physical_safety)),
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
    remarks = failures(row.outcomes)
    if row.abilities and row.provenance != "demo":
        remarks += ["no screenshots"] * (not row.abilities.vision) + ["fenced code"] * (not row.abilities.tool_calling)
    return remarks


def _print_published(published: PublishedAgents) -> None:
    print(f"\n{published.title}, on its own cases, assets and judge ({published.credit}):\n")
    listing = table("Model", ">Score", ">USD a case")
    for row in published.rows:
        listing.add_row(row.model, score(row.score), f"${row.cost_per_task_usd:.2f}")
    console().print(listing)
