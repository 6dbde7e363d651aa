import re
import shlex
from importlib import import_module

import pytest
import typer

from cubemark.main import COMMANDS
from tests.support.needs import ROOT
from tests.support.processes import COMMAND, cubemark


def walk(words, command):
    yield words, command
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from walk(f"{words} {name}", subcommand)


EVERY = dict(
    found
    for name in COMMANDS
    for found in walk(f"cubemark {name}", typer.main.get_command(import_module(f"cubemark.commands.{name}").app))
)


@pytest.mark.parametrize("words", EVERY)
def test_help_has_an_example_that_the_command_would_accept(words):
    examples = re.findall(rf"`(?:\w+=\S+ )?({words}\b[^`>]*)", EVERY[words].help.partition("Example")[2])

    assert examples
    for example in examples:
        called = max((known for known in EVERY if f"{example} ".startswith(f"{known} ")), key=len)
        EVERY[called].make_context(called, shlex.split(example.removeprefix(called)))


def test_the_manual_gives_each_command_only_flags_that_it_has():
    manual = "".join(page.read_text(encoding="utf-8") for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
    examples = re.findall(r"(?:^|`|\$ )(cubemark [a-z][^`#>|\n]*)", manual, re.MULTILINE)

    assert len(examples) > 100
    for example in examples:
        called = max((known for known in EVERY if f"{example} ".startswith(f"{known} ")), key=len)
        flags = {flag for each in EVERY[called].params for flag in each.opts + each.secondary_opts}
        assert set(re.findall(r"(?<= )--?[a-z][\w-]*", example)) <= flags | {"--help"}, example


def test_every_argument_and_option_is_explained():
    assert [(words, each.name) for words in EVERY for each in EVERY[words].params if not each.help] == []


def test_an_output_is_named_by_the_same_flags_everywhere():
    flags = {"--out", "--output", "-o"}
    spellings = [set(each.opts) for command in EVERY.values() for each in command.params if flags & set(each.opts)]

    assert len(spellings) > 10
    assert all(spelling == flags for spelling in spellings)


def test_the_overview_groups_the_commands_by_what_people_do(tmp_path):
    shown = cubemark(tmp_path, "--help").stdout

    assert re.search(r"Evaluate models.* run .*Read the results.* report .*Run a server.* backup ", shown, re.DOTALL)
    assert "<bool>" not in shown


def test_help_gives_an_option_one_name_and_a_switch_no_type(tmp_path):
    shown = cubemark(tmp_path, "scene", "score", "--help").stdout

    assert {"--out", "-o", "--judge-model", "--overview-only"} <= set(shown.split())
    assert not re.search("--output|vlm|<bool>", shown)


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_loads_in_a_new_interpreter(tmp_path, name):
    """Most tests fork the command from a process that has imported much already, which could hide an import cycle."""
    done = cubemark(tmp_path, name, "--help", command=COMMAND)

    assert (done.returncode, done.stderr) == (0, "")
