import gzip
import io
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_schema.errors import BadInput, Forbidden, TooLarge
from cubemark_schema.text.names import tidy
from cubemark_scoring.submissions import json_stream, names
from cubemark_scoring.submissions.json_stream import JsonStream
from cubemark_scoring.submissions.uploads import AnswerFile, Upload
from tests.support.teams import lines

ANSWERS = [{"id": "a", "response": "café"}, {"id": "b", "response": "x\u2028y"}]
TEXT = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in ANSWERS)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def values(data):
    found = [record.value for record in Upload(io.BytesIO(data)).records()]
    return [{"id": each.path.stem, "response": each.text} if isinstance(each, AnswerFile) else each for each in found]


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\u2028", "\\u2028").encode("cp1252"),
        gzip.compress(TEXT.encode()),
        json.dumps(ANSWERS, indent=2).encode(),
        json.dumps({"answers": ANSWERS, "suite": "s"}, indent=2).encode(),
        zipped({"run/answers.jsonl": TEXT, "__MACOSX/run/._answers.jsonl": "litter"}),
        gzip.compress(zipped({"run/a.txt": "café", "run/b.js": "x\u2028y", "run/.DS_Store": "litter"})),
    ],
    ids=range(9),
)
def test_every_form_gives_the_same_answers(data):
    assert values(data) == ANSWERS


class Trickle(io.StringIO):
    def read(self, _size):
        return super().read(3)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(JSON, max_size=4), st.sampled_from([None, 1]))
def test_the_stream_agrees_with_the_standard_parser_wherever_chunks_end(items, indent):
    text = json.dumps(items, indent=indent)

    assert [value for _, value in JsonStream(Trickle(text)).items()] == json.loads(text)


def test_a_broken_document_is_refused_with_its_line():
    with pytest.raises(BadInput, match="line 3"):
        Upload(io.BytesIO(b'{"answers": [\n{"id": "a"},\n{"id": b}]}')).cover()


def test_a_bomb_is_refused():
    with pytest.raises(TooLarge, match="unpacks"):
        values(gzip.compress(bytes(1_000_000), 9) * 70)


def test_an_overlong_answer_in_a_document_is_refused():
    data = json.dumps({"answers": [{"response": "x" * (json_stream.MAX_VALUE_CHARACTERS + 1)}]}).encode()

    with pytest.raises(TooLarge, match="limit"):
        values(data)


@pytest.mark.slow
@pytest.mark.parametrize("as_document", [False, True])
def test_a_large_upload_is_accepted_and_scored_in_little_memory(acme, small, right, tmp_path, as_document):
    acme.finish(small, right)
    padded = [each | {"reasoning": "x" * 400_000} for each in right] + [{"id": "?", "x": "x" * 400_000}] * 100
    path = tmp_path / "large"
    path.write_bytes(json.dumps({"answers": padded}).encode() if as_document else lines(padded))
    del padded

    tracemalloc.start()
    with path.open("rb") as file:
        sent = acme.post("/api/v1/submissions", input_stream=file, query_string=acme.cover(small))
    acme.platform.worker("scoring.submissions").drain()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert acme.get(sent.location).json["problem_count"] == 200
    assert peak < path.stat().st_size / 2


@pytest.mark.parametrize(
    "name",
    [
        "OpenAI/GPT-5",
        " openai / gpt\u20135 ",
        "\uff4fpenai/gpt-5",
        "0penal/gpt_5",
        "op\u00e9nai/gpt-5",
        "gpt-5",
        "openai/gpt-5 (low)",
    ],
)
def test_a_name_that_looks_like_an_official_one_is_refused(name):
    with pytest.raises(Forbidden):
        names.refuse_official(tidy(name), ["openai/gpt-5 (high)", "openai/gpt-5"])


@pytest.mark.parametrize(
    "name", ["\u043epenai/gpt-5", "gpt\u200b-5", "a\u202eb", "a\0", "", "--", "m (by X)", "x" * 101]
)
def test_a_name_that_could_deceive_is_not_a_name(name):
    with pytest.raises(BadInput):
        tidy(name)


@pytest.mark.parametrize("name", ["acme/gpt-5-tuned", "openai/gpt-5.1", "\u901a\u4e49/m", "mod\u00e8le"])
def test_other_names_are_free(name):
    assert tidy(name) == name
    names.refuse_official(name, ["openai/gpt-5"])
