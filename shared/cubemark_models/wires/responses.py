"""OpenAI's Responses API."""

from cubemark_models.wires.base import Draft, Event, Wire, counted, parts_of, present
from cubemark_schema.base import JsonObject
from cubemark_schema.models import Prompt


class Responses(Wire):
    reserved = (
        "instructions",
        "background",
        "conversation",
        "previous_response_id",
        "prompt",
        "temperature",
        "max_tokens",
        "max_output_tokens",
        "reasoning.effort",
    )

    def route(self, base_path: str) -> str:
        return "/responses"

    def own_body(self, prompt: Prompt) -> JsonObject:
        spec = self.spec
        parts = parts_of(
            prompt,
            lambda text: {"type": "input_text", "text": text},
            lambda picture: {"type": "input_image", "image_url": picture.url, "detail": "auto"},
        )
        return present(
            {
                "model": self.name,
                "instructions": prompt.system,
                "input": [{"role": "user", "content": parts if prompt.pictures else prompt.user}],
                "stream": True,
                # Unless told otherwise, OpenAI keeps the exchange, and a suite may be private.
                "store": None if "store" in spec.extra_body else False,
                "max_output_tokens": spec.max_tokens,
                "temperature": spec.temperature,
                "reasoning": {"effort": spec.reasoning_effort} if spec.reasoning_effort else None,
            }
        )

    def read(self, event: Event, draft: Draft) -> None:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                draft.add(event["delta"])
            case "response.completed" | "response.incomplete" | "response.failed":
                _read_response(event["response"], draft)
            case None if "output" in event:
                _read_response(event, draft)


def _read_response(response: Event, draft: Draft) -> None:
    draft.closed = True
    draft.served_by = response.get("model")
    if usage := response.get("usage"):
        cache = usage.get("input_tokens_details") or {}
        draft.usage = counted(
            given=usage.get("input_tokens"),
            cached=cache.get("cached_tokens"),
            written=cache.get("cache_write_tokens"),
            reasoning=(usage.get("output_tokens_details") or {}).get("reasoning_tokens"),
            output=usage.get("output_tokens"),
        )
    if response.get("status") not in ("completed", "incomplete"):
        draft.error = response.get("error") or "the response failed"
        return
    if response.get("output"):
        # The last event repeats all that the deltas held.
        draft.text, draft.characters = [], 0
    for item in response.get("output") or []:
        for part in item.get("summary") or []:
            draft.add(part.get("text"), thought=True)
        for part in item.get("content") or []:
            draft.add(part.get("text") or part.get("refusal"), thought=item.get("type") == "reasoning")
            draft.refused |= part.get("type") == "refusal"
    draft.refused |= (response.get("incomplete_details") or {}).get("reason") == "content_filter"
    draft.ending = "complete" if response["status"] == "completed" else "cut_off"
