import traceback

import pytest

from cubemark_models.models_file import read_models_file
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec

KEY = "sk-proj-0123456789abcdefghijklmn"
EXPECTED = [
    ModelSpec(model="openai/gpt-5"),
    ModelSpec(model="openai/llama3:8b", revision="2026-01-31", temperature=0.001, price={"input": 0, "output": 0}),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "models:\r\n- openai/gpt-5\r\n\r\n- model: openai/llama3:8b\r\n  revision: 2026-01-31\r\n"
        "  temperature: 1e-3\r\n  price: 0\r\n  extra_body:\r\n",
        '[\n\t{"model": "openai/gpt-5"},\n\t{"model": "openai/llama3:8b", "revision": "2026-01-31", '
        '"temperature": 1e-3, "price": {"input": 0, "output": 0}}\n]',
    ],
)
def test_yaml_and_json_read_alike_however_they_were_saved(tmp_path, text, encoding):
    path = tmp_path / "models.txt"
    path.write_bytes(text.encode(encoding))

    assert read_models_file(path) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must hold a list"),
        ("model: openai/gpt-5", "must hold a list"),
        ("- openai/a\n- {model: openai/b, temprature: 1}", "entry 2: .*Did you mean 'temperature'"),
        ("- {model: openai/b, temperature: 9}", "temperature: Input should be less"),
        ("- {model: openai/b, price: {input: 1}}", "price.output"),
        ("- {model: openai/b, revision: 1.10}", "quotes"),
        ("- {model: openai/b, extra_body: {top_p: .nan}}", "extra_body"),
        ('[{"model": "openai/a", "model": "openai/b"}]', "twice"),
        ("- acme/b", "no provider 'acme'"),
        ("- " * 5000, "nested too deeply"),
        (f"- {{model: openai/b, api_key: {KEY}}}", "key does not belong"),
        (f"- {{model: openai/b, api_key:{KEY}}}", "a key lacks ': '"),
        (f"- {{model: openai/b, key_variable: {KEY}}}", "never the key"),
        (f"- {{model: openai/b, extra_body: {{auth: {KEY}}}}}", "seems to hold a key"),
        (f"- {KEY}", "A key or a URL"),
        (f"- model: openai/b\n   key: {KEY}", "not valid YAML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_and_a_pasted_key_is_not_repeated(tmp_path, text, message):
    path = tmp_path / "models.yaml"
    path.write_text(text)

    with pytest.raises(BadInput, match=message) as caught:
        read_models_file(path)

    assert KEY[8:20] not in "".join(traceback.format_exception(caught.value))


def test_values_are_taken_as_people_type_them(tmp_path):
    path = tmp_path / "models.yaml"
    path.write_text("- {model: openai/a, label: Zoë\u00a0👩\u200d🔬, reasoning_effort: High, price: '0'}", "utf-8")

    (spec,) = read_models_file(path)

    assert (spec.label, spec.reasoning_effort, spec.price.output) == ("Zoë\u00a0👩\u200d🔬", "high", 0)
