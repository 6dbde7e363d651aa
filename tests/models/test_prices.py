import pytest
from hypothesis import given
from hypothesis import strategies as st

from cubemark_models.prices import OUTPUT_CEILING, price_of
from cubemark_schema.models import ModelSpec, Prompt, Usage

PROXY = {"OPENAI_BASE_URL": "http://localhost:4000/v1"}


def pricing(model, environ=None, **settings):
    return price_of(ModelSpec(model=model, **settings), environ or {})


@pytest.mark.parametrize(
    ("model", "environ"), [("openai/gpt-5", {}), ("openai/gpt-5", PROXY), ("openrouter/openai/gpt-5", {})]
)
def test_a_catalogue_model_costs_its_list_price(model, environ):
    usage = Usage(input=100_000, cached=20_000, reasoning=5_000, output=10_000)

    assert pricing(model, environ).cost(usage) == pytest.approx(0.08 * 1.25 + 0.02 * 0.125 + 0.01 * 10)


@pytest.mark.parametrize(
    ("model", "base_url", "usd"),
    [("openai/own", None, 1), ("together/own", None, 2), ("openai/own", "https://api.together.xyz/v1", 2)],
)
def test_a_batch_is_half_price_only_where_the_seller_is_known_to_halve_it(model, base_url, usd):
    spec = ModelSpec(model=model, base_url=base_url, max_tokens=10, price={"input": 2, "output": 2})

    assert price_of(spec, {}, batch=True).cost(Usage(input=1_000_000)) == usd


def test_writing_to_the_cache_and_a_dearer_service_tier_are_charged():
    usage = Usage(input=100_000, cache_written=100_000)

    assert pricing("anthropic/claude-haiku-4-5").cost(usage) == pytest.approx(0.125)
    assert pricing("openai/claude-haiku-4-5", PROXY, price={"input": 1, "output": 5}).cost(usage) == pytest.approx(
        0.125
    )
    assert pricing("openai/gpt-5", extra_body={"service_tier": "priority"}).cost(Usage(output=10**6)) == 20


@pytest.mark.parametrize("model", ["openai/my-fine-tune", "openai/deepseek-chat", "google/gemma-3"])
def test_an_unknown_price_is_none_and_not_zero(model):
    assert pricing(model, PROXY) is None


def test_a_given_price_overrides_the_catalogue_even_at_zero():
    assert pricing("openai/gpt-5", price={"input": 0, "output": 0}).worst_case(Prompt(user="Hi")) == 0


@pytest.mark.parametrize(
    ("model", "max_tokens", "tokens"),
    [
        ("openai/gpt-5", 500, 500),
        ("openai/gpt-5", None, 128_000),
        ("openai/gpt-6-astra", None, 128_000),
        ("openai/gpt-5-pro", None, 272_000),
        ("openrouter/anthropic/claude-opus-4.5", None, 64_000),
        ("openrouter/anthropic/claude-opus-4.6", None, 128_000),
        ("anthropic/claude-sonnet-4-6", None, 128_000),
        ("anthropic/claude-fable-5-1", None, 128_000),
        ("anthropic/claude-sonnet-4-20250514", None, 64_000),
        ("anthropic/claude-opus-4-20250514", None, 32_000),
        ("anthropic/unheard-of", None, 64_000),
        ("google/gemini-3.1-pro-preview", None, 65_536),
        ("openai/unheard-of", None, OUTPUT_CEILING),
        ("anthropic/claude-sonnet-4-5", None, 64_000),
        ("anthropic/claude-opus-4-1-20250805", None, 32_000),
    ],
)
def test_the_worst_case_counts_the_limit_that_is_sent_or_else_a_ceiling(model, max_tokens, tokens):
    priced = pricing(model, max_tokens=max_tokens, price={"input": 0, "output": 1e6})

    assert priced.worst_case(Prompt(user="Hi")) == tokens


@given(
    st.sampled_from(["openai/gpt-5", "anthropic/claude-sonnet-4-5", "google/gemini-3-pro-preview"]),
    st.integers(0, 150_000),
    st.lists(st.floats(0, 1), min_size=5, max_size=5),
)
def test_no_call_costs_more_than_its_worst_case(model, characters, shares):
    priced, prompt = pricing(model, max_tokens=8000), Prompt(user="語" * characters)
    tokens, output = int(3 * characters * shares[0]), int(8000 * shares[1])
    cached = int(tokens * shares[2])
    written, reasoning = int((tokens - cached) * shares[3]), int(output * shares[4])
    usage = Usage(input=tokens, cached=cached, cache_written=written, output=output, reasoning=reasoning)

    assert max(priced.cost(usage), priced.least(prompt)) <= priced.worst_case(prompt)
