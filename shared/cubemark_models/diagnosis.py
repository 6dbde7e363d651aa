"""A few tiny real calls that show what works with a model: its key, wire, settings, usage, tools and context."""

import ipaddress
import math
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Literal, NamedTuple

from cubemark_models.abilities import PLAIN, PROBES, Probe, describe_reply
from cubemark_models.client import ModelClient, connect
from cubemark_models.errors import ModelUnusable, ProviderDown, RequestRefused
from cubemark_models.prices import price_of
from cubemark_models.providers import PROVIDERS, route_of
from cubemark_schema.errors import BadInput
from cubemark_schema.models import ModelSpec, Prompt, Reply

ROOMY_CONTEXT = 16_384
"""Enough for the quick suites' prompts and a reply. A scene agent may need several times as much."""

_SHORT_REPLY = 32
_PROBE_REPLY = 512
_THINKING_REPLY = 2_560
"""Room for the thinking budget that older Claude models are given at low effort."""

_TRIED_SETTINGS = {"temperature": 0.5, "reasoning_effort": "low"}
_MOST_HALVINGS = 5
_IMPATIENT = {"CUBEMARK_RETRY_SECONDS": "0", "CUBEMARK_IDLE_SECONDS": "120"}
_WIRE_TITLES = {"chat": "Chat Completions", "responses": "Responses", "messages": "Messages", "gemini": "Gemini"}
_ABILITY_TITLES = {"tool_calling": "tools", "vision": "pictures"}


class CheckResult(NamedTuple):
    status: Literal["ok", "unset", "warning", "failed"]
    """`unset` is for something optional, and like `warning` is no failure."""
    detail: str
    fix: str | None = None


class ServerDiagnosis:
    """Creating it checks the model's settings and that its key is present, and sends nothing."""

    def __init__(self, spec: ModelSpec, environ: Mapping[str, str], *, thorough: bool = True) -> None:
        self._spec = spec
        self._environ = {**environ, **_IMPATIENT}
        self._route = route_of(spec, environ)
        self._thorough = thorough
        self._replies: list[Reply] = []
        with closing(connect(spec, environ)) as client:
            self.access = f"{self._route.address}, with {client.credentials}"

    def quote(self) -> str:
        """What `findings` will send, and the most that it can cost."""
        calls = [(self._first_spec, PLAIN)]
        if self._thorough:
            calls += [(spec, PLAIN) for spec in self._setting_trials().values()]
            calls += [(self._limited(_PROBE_REPLY), probe.prompt()) for probe in PROBES]
        count = f"{len(calls)} short {'calls' if len(calls) > 1 else 'call'}"
        if self._thorough and self._is_local:
            count += ", and long ones if its server does not tell the size of its context"
            calls += [(self._limited(_SHORT_REPLY), _filler(ROOMY_CONTEXT >> step)) for step in range(_MOST_HALVINGS)]
        worst = [pricing.worst_case(prompt) for spec, prompt in calls if (pricing := price_of(spec, self._environ))]
        cost = f"at most ${math.ceil(sum(worst) * 100) / 100:.2f}" if worst else "an unknown price"
        return f"{self._spec.model} will be sent {count}, for {cost}."

    def findings(self) -> Iterator[tuple[str, CheckResult]]:
        """Yield each check with its title. The first is untitled: it says that the model answered, or it raises."""
        with closing(connect(self._first_spec, self._environ)) as client:
            reply = self._ask(client, PLAIN)
            answered = f"It answered at {self.access}, in {reply.seconds:.1f} s."
            yield "", CheckResult("warning" if reply.warnings else "ok", " ".join([answered, *reply.warnings]))
            if not self._thorough:
                return
            yield "wire", CheckResult("ok", f"It speaks {_WIRE_TITLES[self._route.wire_name]}.")
            yield "streaming", _streaming(client)
            yield "usage", _usage(reply)
            yield from ((name, self._setting(name, spec)) for name, spec in self._setting_trials().items())
            yield from ((_ABILITY_TITLES[probe.ability], self._ability(probe)) for probe in PROBES)
            if self._is_local:
                yield "context", self._context(client)
        yield "price", self._price()

    @property
    def _first_spec(self) -> ModelSpec:
        """The first call carries every setting of the model's own, so that it fails as a run would."""
        return self._spec if self._spec.max_tokens else self._limited(_SHORT_REPLY)

    @property
    def _is_local(self) -> bool:
        host = self._route.address.host
        try:
            return ipaddress.ip_address(host).is_private
        except ValueError:
            named_locally = "." not in host or host.endswith((".local", ".internal"))
            return named_locally or PROVIDERS[self._route.provider].is_self_hosted

    def _limited(self, tokens: int, **settings: object) -> ModelSpec:
        """Return the model with these settings and this token limit, or a higher limit if its thinking needs one."""
        for limit in (tokens, _THINKING_REPLY):
            spec = self._spec.model_copy(update={"max_tokens": limit, **settings})
            try:
                route_of(spec, self._environ)
            except BadInput:
                continue
            return spec
        return self._spec

    def _setting_trials(self) -> dict[str, ModelSpec]:
        """Return the model with each common setting that its entry leaves out, unless Cubemark would refuse that."""
        trials = {name: self._limited(_SHORT_REPLY, **{name: value}) for name, value in _TRIED_SETTINGS.items()}
        return {
            name: spec for name, spec in trials.items() if getattr(self._spec, name) is None and spec is not self._spec
        }

    def _ask(self, client: ModelClient, prompt: Prompt) -> Reply:
        self._replies.append(client.ask(prompt, lambda _seconds, _reason: None, threading.Event()))
        return self._replies[-1]

    def _try(self, spec: ModelSpec, prompt: Prompt) -> Reply | str:
        """The reply, or why there was none."""
        try:
            with closing(connect(spec, self._environ)) as client:
                return self._ask(client, prompt)
        except RequestRefused as error:
            return f"the server said: {error.reason}"
        except (ModelUnusable, ProviderDown) as error:
            return str(error)

    def _setting(self, name: str, spec: ModelSpec) -> CheckResult:
        if isinstance(response := self._try(spec, PLAIN), str):
            return CheckResult("unset", f"It did not take {_TRIED_SETTINGS[name]} ({response}).", f"Leave {name} out.")
        return CheckResult("ok", f"It took {_TRIED_SETTINGS[name]}.")

    def _ability(self, probe: Probe) -> CheckResult:
        reply = self._try(self._limited(_PROBE_REPLY), probe.prompt())
        if isinstance(reply, str) or not probe.passes(reply):
            response = reply if isinstance(reply, str) else describe_reply(reply)
            return CheckResult("warning", f"It {probe.explain(response)} in a scene.")
        if not probe.is_right(reply):
            return CheckResult(
                "warning", f"The server took the request, but the reply was cut off at {_PROBE_REPLY} tokens."
            )
        return CheckResult("ok", "It called a tool." if probe.ability == "tool_calling" else "It saw a picture.")

    def _context(self, client: ModelClient) -> CheckResult:
        window = client.context_window()
        size, detail = (window, f"The server holds {window:,} tokens.") if window else self._measure_context()
        if size >= ROOMY_CONTEXT:
            return CheckResult("ok", detail)
        fix = "Raise OLLAMA_CONTEXT_LENGTH, llama-server's -c or vLLM's --max-model-len."
        return CheckResult("warning", f"{detail} Tasks that do not fit are not scored.", fix)

    def _measure_context(self) -> tuple[int, str]:
        for words in (ROOMY_CONTEXT >> step for step in range(_MOST_HALVINGS)):
            reply = self._try(self._limited(_SHORT_REPLY), _filler(words))
            if isinstance(reply, str):
                return 0, f"A long prompt failed ({reply})."
            if reply.context_window:
                return reply.context_window, f"The server holds {reply.context_window:,} tokens."
            if reply.usage and 0 < reply.usage.input < 0.9 * words:
                return reply.usage.input, f"It read {reply.usage.input:,} tokens of {words:,}, and gave no error."
            if reply.ending != "context_overflow":
                more = "" if words == ROOMY_CONTEXT else f", but not one of {2 * words:,}"
                return words, f"It took a prompt of {words:,} tokens{more}."
        return 0, f"It did not take a prompt of {words:,} tokens."

    def _price(self) -> CheckResult:
        if price_of(self._spec, self._environ) is None:
            return CheckResult("warning", "Its price is unknown.", "To use --budget, give --price, which may be 0.")
        costs = [reply.cost_usd for reply in self._replies if reply.cost_usd is not None]
        whose = "your price" if self._spec.price else "its list price"
        return CheckResult("ok", f"At {whose}, these calls cost ${sum(costs):.4f}." if costs else f"It has {whose}.")


def _streaming(client: ModelClient) -> CheckResult:
    if client.streams:
        return CheckResult("ok", "Its reply was streamed.")
    return CheckResult("warning", "Its reply came in one piece.", "A proxy may time out while a long reply is written.")


def _usage(reply: Reply) -> CheckResult:
    if usage := reply.usage:
        return CheckResult("ok", f"It counted {usage.input:,} tokens in and {usage.output:,} out.")
    return CheckResult(
        "warning", "It counts no tokens.", "Costs will be unknown, and a budget is charged each call's worst case."
    )


def _filler(words: int) -> Prompt:
    """Every tokeniser makes one token of each of these words."""
    return Prompt(user=f"{'one two three four ' * (words // 4)}\n{PLAIN.user}")
