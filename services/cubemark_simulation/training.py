"""Instances to train on: fresh ones for a stream, and chat examples for fine-tuning."""

from itertools import islice
from typing import Any

from cubemark_simulation.generator import Condition, single_trajectory
from cubemark_simulation.recipes import STANDARD_SHAPES
from cubemark_tracks.grid.instances import Instance, instances
from cubemark_tracks.grid.prompts import prompt


def training_instance(family: str, events: int, seed: int, number: int) -> Instance:
    """An instance of the training split. The standard shapes take turns."""
    condition = Condition.of(family, STANDARD_SHAPES[number % len(STANDARD_SHAPES)])
    return next(instances(single_trajectory(condition, "train", seed, number, events), [events]))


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
