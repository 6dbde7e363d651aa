"""Each kind of file that people write gives one result, however their editor or spreadsheet saved it."""

import json
from dataclasses import replace

import pytest

from cubemark.commands.grid.simulate import read_lines
from cubemark.voxel.building import build_file
from cubemark_generation.datasets import read_dataset
from cubemark_generation.suites.files import read_suite_file
from cubemark_models.models_file import read_models_file
from cubemark_runtime.settings import read_environment
from cubemark_schema.errors import BadInput
from cubemark_schema.text.reading import MEGABYTE, read_text
from cubemark_scoring.tracks.scene.files.archives import open_archive
from cubemark_scoring.tracks.scene.files.bundles import read_manifest, read_requirements, read_task
from cubemark_scoring.tracks.scene.files.items import read_case_list, read_items
from cubemark_scoring.tracks.scene.files.tasks import read_given_task
from cubemark_tracks.grid.predictions import read_predictions
from cubemark_tracks.voxel.sources import identify
from cubemark_voting.rating.ratings import fit_votes, rank
from cubemark_voting.rating.vote_files import read_votes
from tests.support.needs import ROOT
from tests.support.scenes import BUNDLE, TASK

GRID = ROOT / "tests" / "vectors" / "grid"
DEMO_TASK = replace(read_task(TASK), requirements_path="requirements.json")


def head(path):
    return "".join(path.read_text().splitlines(keepends=True)[:2])


def text(path):
    return read_text(path, MEGABYTE)


def program(path):
    return identify(text(path), script=path.suffix == ".js").code.split()


def scores(path):
    return [item for _, item in read_items([path], pytest.fail)]


def manifest(path):
    with open_archive(path.parent, path.name) as archive:
        return read_manifest(archive)


READERS = {
    "suite.yaml": ("grid: 64\npalette: simple\nprompts:\n  - A café.\n  - A barn.\n", read_suite_file),
    "models.yaml": ("models:\n  - model: mock/good\n    temperature: 0.5\n  - mock/bad\n", read_models_file),
    "saved.env": ("SAVED_A=café\nSAVED_B=two\n", lambda path: [read_environment(path)[f"SAVED_{n}"] for n in "AB"]),
    "program.js": ("// A café.\nblock(0, 0, 0, 'stone');\n", program),
    "reply.txt": ("A café:\n```js\nblock(0, 0, 0, 'stone');\n```\nDone.\n", program),
    "build.json": (
        json.dumps({"version": "1.0", "blocks": [{"x": 0, "y": 0, "z": 0, "type": "stone"}]}, indent=1),
        lambda path: build_file(path, grid=16)[1],
    ),
    "trajectories.jsonl": (head(GRID / "trajectories.jsonl"), lambda path: [line for _, line in read_lines(path)]),
    "benchmark.jsonl": (head(GRID / "dataset" / "data" / "benchmark.jsonl"), read_dataset),
    "answers.jsonl": (
        '{"public_id": "a", "response": "café"}\n{"public_id": "b", "response": ""}\n',
        lambda path: read_predictions(text(path), {"a", "b"}, path.name),
    ),
    "votes.csv": (
        "model_a,model_b,winner\ncafé,b,model_a\nb,café,tie\n",
        lambda path: rank(fit_votes(read_votes(text(path), path.name))),
    ),
    "scores.csv": ("model,case_id,score\ncafé,farm,0.5\ncafé,port,1\n", scores),
    "scores.txt": ("model\tcase_id\tscore\ncafé\tfarm\t0.5\n", scores),
    "scores.jsonl": ('{"case_id": "café", "score": 0.5}\n{"case_id": "port", "score": 1}\n', scores),
    "cases.txt": ("café\nport\n", read_case_list),
    "task.yaml": (TASK.read_text(), lambda path: read_task(path).prompt.split()),
    "case.yaml": ("id: farm\ndescription: A café.\npacks: [farm]\n", lambda path: read_given_task(path).case),
    "requirements.json": (
        next(TASK.parent.glob("requirements/*.json")).read_text(),
        lambda path: read_requirements(DEMO_TASK, path.parent),
    ),
    "bundle.json": ((BUNDLE / "bundle.json").read_text(), manifest),
}

SAVED = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "windows-1252 and cr": lambda text: text.replace("\n", "\r").encode("cp1252"),
    "blank rows": lambda text: f"\n{text}\n".replace("\n", "\n\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
SAVED_BY_KIND = {
    ".csv": {
        "semicolons": lambda text: text.replace(",", ";").encode(),
        "tabs": lambda text: text.replace(",", "\t").encode(),
        "a title, and rows of commas": lambda text: f"Results,,\n,,\n{text},,\n".encode(),
        "capital headings": lambda text: (text[: text.index("\n")].upper() + text[text.index("\n") :]).encode(),
    },
    ".jsonl": {"joined files": lambda text: b"".join(line.encode("utf-8-sig") for line in text.splitlines(True))},
}


@pytest.mark.parametrize("name", READERS)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, name):
    content, read = READERS[name]
    path = tmp_path / name
    path.write_bytes(content.encode())
    expected = read(path)

    assert expected
    for way, save in (SAVED | SAVED_BY_KIND.get(path.suffix, {})).items():
        path.write_bytes(save(content))
        assert read(path) == expected, way


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("suite.yaml", "Grid: 64\nPalette: Simple\nPrompts: [A café., A barn.]"),
        ("case.yaml", "ID: farm\nDescription: A café.\nPacks: [farm]"),
        ("cases.txt", '# Those that count\n"café",\n"port",\n'),
        ("cases.txt", "Case ID;\ncafé;\n;\nport;\n"),
    ],
)
def test_keys_and_lists_read_alike_however_they_were_typed(tmp_path, name, content):
    clean, read = READERS[name]
    path = tmp_path / name
    path.write_bytes(clean.encode())
    expected = read(path)

    path.write_bytes(content.encode())

    assert read(path) == expected


@pytest.mark.parametrize("typed", ["010", "1.10", "0x1f", "1_000", "12:30", "no", "On", "1e-3", "+1", "2026-01-31"])
def test_an_id_is_kept_as_it_was_typed(tmp_path, typed):
    (tmp_path / "suite.yaml").write_text(f"prompts:\n- id: {typed}\n  prompt: {typed}\n")
    (tmp_path / "case.yaml").write_text(f"id: {typed}\ndescription: A farm.\npacks: [farm]\n")

    [task] = read_suite_file(tmp_path / "suite.yaml").tasks

    assert (task.id, task.prompt, read_given_task(tmp_path / "case.yaml").case.id) == (typed, typed, typed)


def test_a_number_or_a_boolean_means_the_same_however_it_is_spelt(tmp_path):
    def entrant(settings):
        (tmp_path / "models.yaml").write_text(f"- {{model: openai/a, {settings}}}")
        return read_models_file(tmp_path / "models.yaml")[0].model_dump_json()

    assert entrant("max_tokens: 0100, vision: no, extra_body: {top_p: 0.90, min_p: 1e-3, think: off}") == entrant(
        "max_tokens: 100, vision: false, extra_body: {top_p: 0.9, min_p: 0.001, think: false}"
    )


@pytest.mark.parametrize(
    "line",
    [
        "A_BASE_URL: hidden",
        "set A_API_KEY=hidden",
        '$env:A_API_KEY="hidden"',
        "A_API_KEY=“hidden”",
        "cubemark_home=hidden",
    ],
)
def test_a_setting_that_would_be_lost_is_refused_without_showing_its_value(tmp_path, line):
    (tmp_path / ".env").write_text(f"another: program's line\n# B_API_KEY=\nC_API_KEY=\n{line}\n", encoding="utf-8")

    with pytest.raises(BadInput, match="line 4 does not set") as refusal:
        read_environment(tmp_path / ".env")

    assert "hidden" not in str(refusal.value)
