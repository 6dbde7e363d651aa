"""Entries with their models' names, for browsing outside the arena."""

from collections import defaultdict
from collections.abc import Set
from itertools import islice

from cubemark_schema.arena.entries import BuiltPrompt, BuiltPrompts, EntryQuery, NamedEntry
from cubemark_schema.errors import NotFound
from cubemark_voting.boards import Board
from cubemark_voting.entries import ArenaEntry


def withheld_entries(board: Board, blind_votes: int) -> set[ArenaEntry]:
    """The entries that may not yet be shown with their model's name. Whatever lists entries starts from here."""
    suite = board.suite.suite
    if suite.private:
        raise NotFound(f"{suite.name} is a private suite, so its builds are not shown. Name a public one.")
    if not blind_votes:
        return set()
    return {each for each in board.entries if not board.can_show_name(each.slot.model, each.build_id, blind_votes)}


def find_entries(board: Board, withheld: Set[ArenaEntry], query: EntryQuery) -> tuple[list[NamedEntry], int]:
    """One page of the entries that match, and how many match in all. Only the groups that reach the page are sorted."""
    tasks = {task.hash: task for task in board.suite.tasks}
    task_places = {task_hash: place for place, task_hash in enumerate(tasks)}
    model_places = {row.model: place for place, row in enumerate(board.leaderboard.rows)}
    words, present = query.search.casefold().split(), board.read_entries()

    def matches(entry: ArenaEntry) -> bool:
        task, model = tasks[entry.task_hash], entry.slot.model
        if entry in withheld or (query.task and query.task != task.id):
            return False
        return all(word in f"{task.id} {task.prompt} {model}".casefold() for word in words)

    def model_place(model: str) -> tuple[int, str]:
        return model_places.get(model, len(model_places)), model

    def place(entry: ArenaEntry) -> tuple[int, tuple[int, str], int]:
        return task_places[entry.task_hash], model_place(entry.slot.model), entry.slot.repeat

    if query.model:
        groups = [present.by_model.get(query.model, [])]
    elif query.order == "model" and not query.task:
        groups = [present.by_model[model] for model in sorted(present.by_model, key=model_place)]
    else:
        groups = [present.by_task[task.hash] for task in tasks.values() if not query.task or query.task == task.id]
    if query.build:
        groups = [[entry for entry in group if entry.build_id == query.build] for group in groups]
    if words or withheld or query.task:
        groups = [list(filter(matches, group)) for group in groups]
    in_order = (entry for group in groups for entry in sorted(group, key=place))
    page = [
        NamedEntry(
            task_id=tasks[entry.task_hash].id,
            prompt=tasks[entry.task_hash].prompt,
            model=entry.slot.model,
            repeat=entry.slot.repeat,
            provenance=entry.provenance,
            outcome=entry.outcome,
            attempts=entry.attempts,
            cost_usd=entry.cost_usd,
            build_id=entry.build_id,
            block_count=entry.block_count,
        )
        for entry in islice(in_order, query.offset, query.end)
    ]
    return page, sum(map(len, groups))


def built_prompts(board: Board, withheld: Set[ArenaEntry]) -> BuiltPrompts:
    by_task, hidden = board.read_entries().by_task, defaultdict(list)
    for entry in withheld:
        hidden[entry.task_hash].append(entry.slot.model)
    prompts = [
        BuiltPrompt(
            task_id=task.id,
            prompt=task.prompt,
            build_count=sum(1 for entry in by_task[task.hash] if entry.build_id) - len(hidden[task.hash]),
            withheld_models=sorted(set(hidden[task.hash])),
        )
        for task in board.suite.tasks
        if by_task[task.hash]
    ]
    return BuiltPrompts(prompts=prompts)
