"""Instances as chat examples for fine-tuning."""

from itertools import islice
from typing import Any

from cubemark_tracks.grid.instances import Instance
from cubemark_tracks.grid.prompts import prompt


def chat_example(instance: Instance, *, intermediate_states: bool = False) -> dict[str, Any]:
    """The prompt and a perfect reply. It has no key but `messages`, since a fine-tuning service may refuse others."""
    trajectory, world = instance.trajectory, instance.trajectory.world
    shown = instance.history_length if intermediate_states else 0
    working = [
        f"After event {number}: {world.state_text(step.state)}\n"
        for number, step in enumerate(islice(trajectory.steps(), shown), 1)
    ]
    question = prompt(trajectory.family, world, trajectory.initial, instance.events, steps=bool(working))
    reply = "".join(working) + instance.answer
    return {"messages": [{"role": "user", "content": question}, {"role": "assistant", "content": reply}]}
