"""Entries with their models' names, for browsing outside the arena."""

from collections import Counter
from collections.abc import Sequence

from cubemark_schema.arena.entries import BuiltPrompt, BuiltPrompts, EntryQuery, NamedEntry
from cubemark_schema.errors import NotFound
from cubemark_voting.boards import Board
from cubemark_voting.entries import ArenaEntry


def nameable_entries(board: Board, blind_votes: int) -> list[ArenaEntry]:
    """The entries that may be shown with their model's name. Whatever lists entries starts from here."""
    suite = board.suite.suite
    if suite.private:
        raise NotFound(f"{suite.name} is a private suite, so its builds are not shown. Name a public one.")
    return [each for each in board.entries if board.can_show_name(each.slot.model, each.build_id, blind_votes)]


def find_entries(board: Board, named: Sequence[ArenaEntry], query: EntryQuery) -> tuple[list[NamedEntry], int]:
    """One page of the entries that match, and how many match in all."""
    tasks = {task.hash: task for task in board.suite.tasks}
    words = query.search.casefold().split()

    def matches(entry: ArenaEntry) -> bool:
        task, model = tasks[entry.slot.task_hash], entry.slot.model
        wanted = ((query.task, task.id), (query.model, model), (query.build, entry.build_id))
        if any(asked and asked != actual for asked, actual in wanted):
            return False
        return all(word in f"{task.id} {task.prompt} {model}".casefold() for word in words)

    found = _in_order(board, list(filter(matches, named)), query.order == "model")
    page = [
        NamedEntry(
            task_id=tasks[entry.slot.task_hash].id,
            prompt=tasks[entry.slot.task_hash].prompt,
            model=entry.slot.model,
            repeat=entry.slot.repeat,
            provenance=entry.provenance,
            outcome=entry.outcome,
            attempts=entry.attempts,
            cost_usd=entry.cost_usd,
            build_id=entry.build_id,
            block_count=entry.block_count,
        )
        for entry in found[query.offset : query.offset + query.limit]
    ]
    return page, len(found)


def built_prompts(board: Board, named: Sequence[ArenaEntry]) -> BuiltPrompts:
    builds = Counter(entry.slot.task_hash for entry in named if entry.build_id)
    withheld: dict[str, set[str]] = {entry.slot.task_hash: set() for entry in board.entries}
    for entry in _withheld(board, named):
        withheld[entry.slot.task_hash].add(entry.slot.model)
    prompts = [
        BuiltPrompt(
            task_id=task.id,
            prompt=task.prompt,
            build_count=builds[task.hash],
            withheld_models=sorted(withheld[task.hash]),
        )
        for task in board.suite.tasks
        if task.hash in withheld
    ]
    return BuiltPrompts(prompts=prompts)


def is_withheld(board: Board, named: Sequence[ArenaEntry], build_id: str | None) -> bool:
    return build_id is not None and any(entry.build_id == build_id for entry in _withheld(board, named))


def _withheld(board: Board, named: Sequence[ArenaEntry]) -> set[ArenaEntry]:
    return set(board.entries).difference(named)


def _in_order(board: Board, entries: Sequence[ArenaEntry], models_first: bool) -> list[ArenaEntry]:
    task_places = {task.hash: place for place, task in enumerate(board.suite.tasks)}
    model_places = {row.model: place for place, row in enumerate(board.leaderboard.rows)}

    def place(entry: ArenaEntry) -> tuple[int, int, int]:
        task, model = task_places[entry.slot.task_hash], model_places.get(entry.slot.model, len(model_places))
        return (model, task, entry.slot.repeat) if models_first else (task, model, entry.slot.repeat)

    return sorted(entries, key=place)
