import csv
import io

import pytest

from cubemark_schema.errors import BadInput, TooLarge
from cubemark_schema.text.csv_text import write_csv
from cubemark_schema.text.reading import decode_text, read_text
from cubemark_schema.text.yaml_text import parse_yaml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(encoding, newline):
    assert decode_text(f"café{newline}two".encode(encoding), "a file") == "café\ntwo"


def test_a_binary_file_and_a_large_one_are_refused(tmp_path):
    (tmp_path / "picture").write_bytes(b"\x89PNG\0\0\0")

    with pytest.raises(BadInput, match="Save it as UTF-8"):
        read_text(tmp_path / "picture", 100)
    with pytest.raises(TooLarge):
        read_text(tmp_path / "picture", 5)


def _laughs():
    lines = ["a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    lines += [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a: 1\na: 2", "line 2.*given twice"),
        ("a:\n\t- b", "line 2"),
        ("- " * 5000, "nested too deeply"),
        ("a: &a [*a]", "expands"),
        (_laughs(), "expands"),
        ("!!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
    ids=["repeat", "tab", "deep", "cycle", "aliases", "tag"],
)
def test_bad_yaml_is_refused_with_its_cause(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        parse_yaml(text, "a file")


def test_csv_text_is_never_a_formula_and_numbers_stay_numbers():
    file = io.StringIO()

    write_csv(file, "abcde", [{"a": "=1+1", "b": -2, "c": None, "d": 'x,"y"\nz', "e": {"k": 1}}])

    assert list(csv.reader(io.StringIO(file.getvalue())))[1] == ["'=1+1", "-2", "", 'x,"y"\nz', '{"k": 1}']
