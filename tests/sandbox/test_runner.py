import pytest

from cubemark_schema.sandbox import MAX_CODE_CHARACTERS, ProgramFailed
from tests.support.programs import blocks_of, run

STONE = "block(0, 0, 0, 'stone');"


def failure_of(code, **options):
    with pytest.raises(ProgramFailed) as caught:
        run(code, **options)
    return caught.value


@pytest.mark.parametrize(
    ("code", "name", "line", "words"),
    [
        ("let a;\n\nlet b = (;\nlet c;", "syntax_error", 3, "Unexpected token ';'"),
        ("return 1", "syntax_error", 1, "Illegal return"),
        ("\nimport fs from 'node:fs';", "syntax_error", 2, "import"),
        ("\nawait 1;", "syntax_error", 2, "await"),
        ("function f() {\n  tower();\n}\nf();", "runtime_error", 2, "ReferenceError: tower is not defined"),
        ("\n\n[1].forEach(() => box(0, NaN, 0, 1, 1, 1, 'stone'));", "runtime_error", 3, "box's y1 must be a finite"),
        ("\nblock(0, 0, 0, PALETTE[99]);", "runtime_error", 2, "but is undefined"),
        ("throw 'no room';", "runtime_error", None, "no room"),
        ("\nconst f = () => f() + 1;\nf();", "too_deep", 2, "nest too deeply"),
        ("const f = (n) => { block(n, 0, 0, 'stone'); f(n + 1); }; f(0);", "too_deep", 1, "nest too deeply"),
        ("\nbox(-1e15, -1e15, -1e15, 1e15, 1e15, 1e15, 'stone');", "over_budget", 2, "524,288"),
        ("line(-1e308, 0, 0, 1e308, 0, 0, 'stone');", "over_budget", 1, "524,288"),
        ("for (;;) try { block(0, 0, 0, 'air'); } catch {}", "over_budget", 1, "524,288"),
        ("\nnew Uint8Array(4e9);", "out_of_memory", 2, "memory"),
        ("for (let text = 'x'; ; ) text += text;", "out_of_memory", 1, "memory"),
        ("block(0, 0, 0, 'marble');", "no_blocks", None, "'marble'"),
        ("", "no_blocks", None, "Place some"),
    ],
)
def test_a_failure_has_a_name_and_the_programs_own_line(code, name, line, words):
    failure = failure_of(code)

    assert (failure.name, failure.line) == (name, line)
    assert words in str(failure)
    assert (f"on line {line}" in str(failure)) == (line is not None)


@pytest.mark.parametrize(
    "code",
    [
        "for (;;);",
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);",
        "throw { get message() { for (;;); } };",
    ],
)
def test_a_program_that_never_ends_times_out(code):
    assert failure_of(code, seconds=0.25).name == "timeout"


@pytest.mark.parametrize("item", ["new Array(1e6).fill(0.5)", "new Uint8Array(1e8)"])
def test_a_memory_bomb_runs_out_of_memory_and_the_next_build_works(item):
    assert failure_of(f"const kept = []; for (;;) kept.push({item});").name == "out_of_memory"
    assert run(STONE)[1].block_count == 1


def test_an_overlong_program_is_a_failure_of_the_program():
    assert failure_of(" " * (MAX_CODE_CHARACTERS + 1)).name == "too_long"


def test_the_longest_program_arrives_whole():
    code = f"if ('{'é' * (MAX_CODE_CHARACTERS - 100)}'.length === {MAX_CODE_CHARACTERS - 100}) {STONE}"

    assert run(code)[1].block_count == 1


@pytest.mark.parametrize(
    "thrown",
    [
        "new Error('x'.repeat(5e7))",
        "'\\x1b[2J\\n\\ud800\\u202e'",
        "new Proxy({}, { get() { throw 1; } })",
        "{ message: 'm', name: Symbol(), get stack() { throw this; } }",
        "{ toJSON: () => undefined }",
        "null",
    ],
)
def test_whatever_is_thrown_gives_a_short_printable_message(thrown):
    failure = failure_of(f"throw {thrown};")

    assert failure.name == "runtime_error"
    assert len(str(failure)) < 600
    assert str(failure).isprintable()


def test_hostile_type_names_give_short_printable_warnings():
    _, result = run(STONE + "for (let i = 0; i < 9; i++) block(0, 0, 0, i + '\\x1b\\ud800'.repeat(1e5));")

    assert len(result.warnings) == 6
    assert all(len(warning) < 400 and warning.isprintable() for warning in result.warnings)


def test_changing_the_built_ins_does_not_change_the_rules():
    drawing = "box(0, 0, 0, 2.5, 1, 1, ' Stone'); line({x: 0, y: 0, z: 0}, {x: 9, y: 4, z: '2'}, 'log');"
    sabotage = """
        const broken = () => { throw 1; };
        Math.trunc = Math.round = Number.isFinite = Array.isArray = String.prototype.trim = broken;
        Map.prototype.get = Function.prototype.call = Array.prototype[Symbol.iterator] = broken;
        Object.prototype.toJSON = Object.prototype.then = JSON.stringify = Number = broken;
    """

    assert run(sabotage + drawing) == run(drawing)


def test_only_calls_made_before_the_script_ends_count():
    late = "Promise.resolve().then(() => { block(1, 1, 1, 'dirt'); for (;;); }); Promise.reject(1);"

    assert blocks_of(run(late + STONE)[0]) == {(0, 0, 0): "stone"}


def test_a_box_whose_size_overflows_is_skipped_for_nothing():
    _, result = run(STONE + "box(0, 0, 0, 1e200, 1e200, 1, 'dirt');")

    assert (result.counts, result.warnings) == ({"stone": 1}, [])


def test_a_refused_call_throws_what_minebench_throws():
    code = f"try {{ block(); }} catch (error) {{ if (error.message && !(error instanceof Error)) {STONE} }}"

    assert run(code)[1].block_count == 1


def test_the_last_block_of_the_palette_survives_in_the_last_cell_of_the_largest_grid():
    build, _ = run("block(511, 511, 511, 'ancient_debris');", grid=512, palette="advanced")

    assert blocks_of(build) == {(511, 511, 511): "ancient_debris"}


def test_the_reported_seed_reproduces_a_build_that_uses_chance_and_the_clock():
    code = """
        for (const started = Date.now(); new Date() - started < 3;);
        for (let i = 0; i < 50; i++) block(rng() * 64, Math.random() * 64, Date.now() % 64, 'stone');
    """

    build, result = run(code, seed=None)

    assert run(code, seed=result.seed)[0] == build
    assert {y for _, y, _ in blocks_of(run(code, seed=result.seed + 1)[0])} != {y for _, y, _ in blocks_of(build)}
