"""The providers' own libraries as a second opinion on the fake, and on what the client sends to it."""

from tests.support.fake_providers import Answer

ANSWER = Answer("A hut.", reasoning="Walls first.", usage=(1000, 400, 30, 50))


def assert_same_request(fake):
    theirs, ours = fake.requests
    assert (ours.path, ours.body) == (theirs.path, theirs.body)


def test_openai_s_library_agrees_on_chat_completions(fake, caller):
    import openai

    fake.default = ANSWER
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Build a hut."}]
    with openai.OpenAI(base_url=fake.url, api_key="k", _strict_response_validation=True) as library:
        options = {"include_usage": True}
        chunks = list(
            library.chat.completions.create(
                model="local-model", messages=messages, stream=True, stream_options=options, reasoning_effort="low"
            )
        )

    reply = caller("chat", reasoning_effort="low").ask()

    assert reply.text == "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)
    assert reply.usage.cached == chunks[-1].usage.prompt_tokens_details.cached_tokens
    assert_same_request(fake)


def test_openai_s_library_agrees_on_responses(fake, caller):
    import openai

    fake.default = ANSWER
    with openai.OpenAI(base_url=fake.url, api_key="k") as library:
        *_, last = library.responses.create(
            model="gpt-5",
            instructions="Be brief.",
            input=[{"role": "user", "content": "Build a hut."}],
            reasoning={"effort": "low"},
            max_output_tokens=99,
            store=False,
            stream=True,
        )

    reply = caller("responses", reasoning_effort="low", max_tokens=99).ask()

    assert reply.text == last.response.output_text
    assert reply.usage.reasoning == last.response.usage.output_tokens_details.reasoning_tokens
    assert_same_request(fake)


def test_anthropic_s_library_agrees(fake, caller):
    import anthropic

    fake.default = ANSWER
    with (
        anthropic.Anthropic(base_url=fake.origin, api_key="k") as library,
        library.messages.stream(
            model="claude-sonnet-4-6",
            system="Be brief.",
            messages=[{"role": "user", "content": "Build a hut."}],
            max_tokens=99,
            thinking={"type": "adaptive"},
            output_config={"effort": "low"},
        ) as stream,
    ):
        message = stream.get_final_message()

    reply = caller("anthropic", reasoning_effort="low", max_tokens=99).ask()

    assert (reply.reasoning, reply.text) == (message.content[0].thinking, message.content[1].text)
    assert reply.usage.input == message.usage.input_tokens + message.usage.cache_read_input_tokens
    assert reply.usage.output == message.usage.output_tokens
    assert_same_request(fake)


def test_google_s_library_agrees(fake, caller):
    from google import genai

    fake.default = ANSWER
    config = {"max_output_tokens": 99, "temperature": 0.5, "automatic_function_calling": {"disable": True}}
    options = {"base_url": fake.origin, "api_version": "v1beta"}
    with genai.Client(api_key="k", vertexai=False, http_options=options) as library:
        chunks = list(
            library.models.generate_content_stream(model="gemini-3-pro-preview", contents="Build a hut.", config=config)
        )

    reply = caller("google", max_tokens=99, temperature=0.5).ask(system=None)

    usage = chunks[-1].usage_metadata
    assert reply.text == "".join(chunk.text or "" for chunk in chunks)
    assert reply.usage.output == usage.total_token_count - usage.prompt_token_count
    assert_same_request(fake)
