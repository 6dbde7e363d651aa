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


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("- {id: flag, prompt: A red, white and blue flag}", "comma"),
        ("- {prompt: A wall of 1,000 bricks, id: wall}", "comma"),
        ("- {thing: sheep, cow, count: 5}", "comma"),
        ("- [A red, white and blue flag, A barn]", "comma"),
        ("- [a wall of 1,000 bricks]", "comma"),
        ("- A locomotive with #7 on its side", "#"),
        ("- prompt: A sign saying #winning", "#"),
        ("- label: run #2", "#"),
        ("- colour: #ff0000", "#"),
        ("- #1 fan's banner", "#"),
        ("- A key with a # on it", "#"),
        ("- A barn\n  - A tower", "dashes"),
        ("- prompt:\xa0A barn", "no-break spaces"),
    ],
)
def test_yaml_that_would_lose_text_is_refused_with_its_line_and_cure(line, cure):
    with pytest.raises(BadInput, match=f"a file, line 2: .*{cure}"):
        parse_yaml(f"- First\n{line}\n", "a file")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a: A barn # easy", "A barn"),
        ("a: simple #default", "simple"),
        ("a: 64 #2 was too small", 64),
        ("a: Room#7, in C#", "Room#7, in C#"),
        ("a: 'A red, white #7' #quoted", "A red, white #7"),
        ("a: [A barn, A tower, 'with a flag']", ["A barn", "A tower", "with a flag"]),
        ("a: [oak tree, elm]", ["oak tree", "elm"]),
        ("a: {on: cart, 010: x, b: }", {"on": "cart", "010": "x", "b": None}),
        ("a: [no, Off, 12:30, 2026-01-31, =, true]", ["no", "Off", "12:30", "2026-01-31", "=", True]),
        ("a: [010, 1.10, 1_000, 1e-3]", [10, 1.1, 1000, 0.001]),
        ("b: &b {c: 1}\na: {<<: *b, d: 2}", {"c": 1, "d": 2}),
    ],
)
def test_yaml_that_is_clear_is_read_as_it_was_meant(text, value):
    assert parse_yaml(text, "a file")["a"] == value


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("Каменный мост", "cp1251"),
        ("дом", "koi8-r"),
        ("Πέτρινη γέφυρα", "cp1253"),
        ("Biały zamek", "cp1250"),
        ("Kamenný most", "cp1250"),
        ("Taş köprü", "cp1254"),
        ("一座石桥", "gbk"),
        ("石の橋とタワー", "shift_jis"),
        ("돌다리", "euc-kr"),
    ],
)
def test_another_legacy_encoding_is_refused_and_not_read_as_western(words, encoding):
    with pytest.raises(BadInput, match=r"a file, line 2, .*Save it as UTF-8"):
        decode_text(f"prompts:\r\n- {words}\r\n".encode(encoding), "a file")


def test_western_text_in_its_legacy_encoding_is_read():
    text = "Une forêt créée « à l’été », eine große Brücke, uma estação, jäätelö, ¿un niño? 20 m³ for £5 – “É”…"

    assert decode_text(text.encode("cp1252"), "a file") == text


def test_csv_holds_nothing_that_a_terminal_would_obey():
    file = io.StringIO()

    write_csv(file, "ab", [{"a": "\x1b[2Jred\rover", "b": ["\x9b2J"]}])

    assert list(csv.reader(io.StringIO(file.getvalue())))[1] == ["\ufffd[2Jred\ufffdover", '["\ufffd2J"]']


def test_csv_text_is_never_a_formula_and_numbers_stay_numbers():
    file = io.StringIO()

    write_csv(file, "abcde", [{"a": "=1+1", "b": -2, "c": None, "d": 'x,"y"\nz', "e": {"k": 1}}])

    assert list(csv.reader(io.StringIO(file.getvalue())))[1] == ["'=1+1", "-2", "", 'x,"y"\nz', '{"k": 1}']
