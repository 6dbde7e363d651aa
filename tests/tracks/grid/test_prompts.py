import pytest

from cubemark_tracks.grid import plain
from cubemark_tracks.grid.families import FAMILIES
from cubemark_tracks.grid.prompts import prompt, worked_example
from cubemark_tracks.grid.worlds import World


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_a_rules_wording_names_every_key_and_its_example_is_right(family):
    example = worked_example(family.id, (0, 1, 2, 3, 4))
    words = family.rule_text(example.world).replace(",", " ").replace(".", " ").split()

    assert {family.operation.name, *family.operation.keys} <= set(words)
    assert example.after != example.before
    assert example.after == plain.replay(example.world.shape, example.world.values, example.before, [example.event])[0]


def test_the_modulus_is_filled_in():
    world = World.of([2], list(range(6)))

    assert "becomes s mod 6." in prompt("local_stencil", world, (0, 1), [])
    assert "becomes 1 + (s mod 5)." in prompt("occluded_mix", world, (0, 1), [])


def test_an_example_that_the_values_cannot_hold_is_left_out():
    assert "An example" in prompt("aggregating_compression", World.of([2], [0, 1, 2, 4]), (0, 1), [])
    assert "An example" not in prompt("aggregating_compression", World.of([2], [0, 1, 2]), (0, 1), [])
