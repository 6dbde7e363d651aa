import pytest

from cubemark_generation.suites.catalog import SuiteCatalog
from cubemark_generation.suites.files import read_suite_file
from cubemark_generation.suites.making import stratified
from cubemark_schema.errors import BadInput, Conflict, NotFound
from tests.support.labs import write_suite

CLEAN = "grid: 64\npalette: advanced\nblock_limit: 900\nprompts:\n  - A café\n  - A bridge\n"


def read(tmp_path, content, name="mine.yaml"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_suite_file(path)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        "Grid: '64'\nPalette: Advanced\nBlock-Limit: 900\n\nPROMPTS:\n  -\n  - Prompt: ' A café '\n\n  - A bridge",
    ],
)
def test_a_suite_file_reads_alike_however_it_was_saved(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not a suite"),
        ("grid: 64", "prompts"),
        ("prompts: []", "prompts"),
        ("prompts: [a]\ngird: 64", "gird: unknown field"),
        ("prompts: [a]\ngrid: 9000", "grid"),
        ("prompts: [a]\nblock_limit: 5", "at least 500"),
        ("prompts: [a, a]", "twice"),
        ("prompts: [{id: x, prompt: a}, {id: x, prompt: b}]", "id 'x'"),
        ("prompts: [a]\nname: ../up", "name"),
        ("prompts: [a]\ntrack: chess", "choose from voxel"),
        ("prompts:\n  - A sign: open", "quotes"),
    ],
)
def test_a_bad_suite_file_is_refused_with_its_cause(tmp_path, text, complaint):
    with pytest.raises(BadInput, match=complaint):
        read(tmp_path, text)


def test_the_fingerprint_follows_tasks_and_conditions_but_not_their_order(tmp_path):
    base = read(tmp_path, "prompts: [a, b]").suite
    reordered = read(tmp_path, "prompts: [b, a]\ndescription: Other words.").suite
    longer = read(tmp_path, "prompts: [a, b, c]").suite
    reworded = read(tmp_path, "prompts: [a, b]\ninstructions: Build well.").suite

    assert base.fingerprint == reordered.fingerprint
    assert len({base.fingerprint, longer.fingerprint, reworded.fingerprint}) == 3
    assert base.conditions_hash == longer.conditions_hash != reworded.conditions_hash


def test_the_first_tasks_of_a_built_in_suite_cover_every_stratum(runtime):
    tasks = SuiteCatalog(runtime.database).get("voxel-256").tasks
    strata = {task.stratum for task in tasks}

    assert {task.stratum for task in stratified(tasks)[: len(strata)]} == strata
    assert sorted(task.id for task in stratified(tasks)) == sorted(task.id for task in tasks)


def test_a_saved_suite_comes_back_whole_and_can_be_replaced(runtime, tmp_path):
    catalog = SuiteCatalog(runtime.database)

    for count in (3, 2):
        found = read_suite_file(write_suite(tmp_path, count))
        catalog.save(found)
        assert catalog.get("shapes") == found


@pytest.mark.parametrize("name", ["voxel-64", "demo"])
def test_a_built_in_name_cannot_be_taken(runtime, tmp_path, name):
    with pytest.raises(Conflict):
        SuiteCatalog(runtime.database).save(read_suite_file(write_suite(tmp_path, 1, name)))


def test_a_mistyped_name_gets_a_suggestion(runtime):
    with pytest.raises(NotFound, match="Did you mean voxel-256"):
        SuiteCatalog(runtime.database).get("voxel256")
