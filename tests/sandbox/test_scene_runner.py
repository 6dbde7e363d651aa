import json

import numpy as np
import pytest

from cubemark_runtime.clients.sandbox import SandboxClient
from cubemark_sandbox import scene_runner
from cubemark_sandbox.confinement import Output, SandboxFault
from cubemark_schema.sandbox import ProgramFailed
from cubemark_tracks.scene.building import API_TEXT, edit_request
from cubemark_tracks.scene.placement import place
from tests.support.stages import CATALOG, put, scene_of


def edit(code, *actors, seed=1, seconds=30):
    return scene_runner.run_edit(edit_request(code, scene_of(*actors), CATALOG, seed), seconds)


def test_a_program_edits_the_scene_that_it_is_given():
    code = """
        const id = spawn("barn", [1, 2], {rotation: 450, tint: "#F00"});
        move("a0", {x: 5, y: 6}); scale("a0", [1, 2, 3]); tint("a0", "Blue"); face("a0", [9, 6]);
        rotate(spawn("pig", [0, 0, 1], {id: "babe"}), [10, 20, -30]);
        actors("sheep").forEach(remove);
        setGround("snow"); setLight("night");
        console.log(id, assetSize("crate"), PLATE_SIZE, {a: undefined}, undefined);
    """

    result = edit(code, put("cow", z=2), put("sheep"), put("barn", id="barn_1"))

    assert [actor.model_dump() for actor in result.scene.actors] == [
        put("cow", 5, 6, 2, 90, (1, 2, 3), id="a0", tint="#2c56b8"),
        put("barn", id="barn_1", tint=None),
        put("barn", 1, 2, 0, 90, id="barn_2", tint="#ff0000"),
        put("pig", z=1, id="babe", tint=None, rotation=(10, 20, -30)),
    ]
    assert (result.scene.ground, result.scene.light) == ("snow", "night")
    assert result.output == "barn_2 [0.8,0.8,0.8] 100 {} undefined\n"


def test_bounds_are_those_that_the_rules_see_and_a_seed_repeats():
    code = """
        const three = (scale) => [rng(), Math.random(), rng()].map((value) => 0.5 + value * scale);
        for (let i = 0; i < 9; i++) spawn("wall", three(9), {rotation: three(360), scale: three(2)});
        console.log(actors().map(({id}) => [bounds(id).min, bounds(id).max]));
    """

    first = edit(code, seed=None)

    assert np.allclose(json.loads(first.output), [(b.low, b.high) for b in place(first.scene, CATALOG)], atol=0.05)
    assert edit(code, seed=first.seed).scene.id == first.scene.id != edit(code, seed=first.seed + 1).scene.id


def test_a_mistake_is_explained_and_changes_nothing():
    mistakes = {
        "spawn('Oak Trees', [0, 0])": "Did you mean oak_tree",
        "spawn('__proto__', [0, 0])": "there is no asset",
        "spawn('cow', 1, 2)": "must be [x, y] or [x, y, z]",
        "spawn('cow', [0, NaN])": "position's y must be a finite number",
        "spawn('cow', [0, 0], {yaw: 1})": "rotation, scale, tint, id",
        "spawn('cow', [0, 0], {id: 'a0'})": "already an actor",
        "spawn('cow', [0, 0], {id: '<b>'})": "letters, digits",
        "scale('a0', 0)": "from 0.01 to 100",
        "move('a0', [1e9, 0])": "from -10000 to 10000",
        "tint('a0', 'constructor')": "must be one of black",
        "remove('a9')": "there is no actor",
        "setLight('noon')": "dawn, day",
    }
    code = "".join(f"try {{ {call} }} catch (error) {{ console.log(error.message) }}\n" for call in mistakes)

    result = edit(code, put("cow"))

    assert result.scene == scene_of(put("cow"))
    for line, expected in zip(result.output.splitlines(), mistakes.values(), strict=True):
        assert expected in line


def test_the_program_has_all_that_it_is_told_of_and_nothing_of_the_harness():
    names = [line.split("(")[0] for line in API_TEXT.split("\n\n")[2].splitlines()]
    code = f"""
        console.log([{", ".join(names)}].every((call) => call instanceof Function), typeof Deno);
        console.log(actors() instanceof Array, bounds("a0") instanceof Object, "\\u001b[2J\\ud800");
        for (let i = 0; i < 9999; i++) console.log(i);
    """

    output = edit(code, put("cow")).output

    assert output.startswith("true undefined\ntrue true  [2J\ufffd\n0\n")
    assert output.endswith("[cut at 4,000 characters]\n")


def test_through_the_service_a_failure_keeps_its_line(runtime):
    sandbox = runtime.client(SandboxClient)
    assert sandbox.edit_scene(edit_request("spawn('cow', [0, 0])", scene_of(), CATALOG)).scene.actors[0].id == "cow_1"

    with pytest.raises(ProgramFailed, match=r"on line 2.*at most 5000 actors") as failure:
        sandbox.edit_scene(edit_request("\nfor (;;) spawn('crate', [0, 0]);", scene_of(), CATALOG))

    assert (failure.value.name, failure.value.line) == ("runtime_error", 2)


@pytest.mark.parametrize("actors", [[put("dragon", id="a")], [put("cow", id="a")] * 2, [put("cow", 1e9, id="a")]])
def test_a_scene_that_no_program_can_make_is_discarded(monkeypatch, actors):
    left = json.dumps({"ground": "grass", "light": "day", "actors": actors, "output": "", "cut": False})
    monkeypatch.setattr(scene_runner, "run_confined", lambda *_: Output({}, memoryview(left.encode())))

    with pytest.raises(SandboxFault):
        edit("")
