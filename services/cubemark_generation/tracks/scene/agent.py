"""The built-in agent: it asks a model and passes its calls to an episode, until the episode ends."""

from cubemark_generation.tracks.base import ENDING_ERRORS, Conversation, SampleVerdict
from cubemark_generation.tracks.scene.episodes import Briefing, Episode
from cubemark_generation.tracks.scene.fences import fence_instructions, fenced_calls
from cubemark_generation.tracks.scene.history import AgentHistory
from cubemark_schema.models import Prompt, ToolOutput, Turn
from cubemark_schema.scene.runs import Ending, SceneResult


def opening_prompt(briefing: Briefing, *, tool_calling: bool = True) -> Prompt:
    if tool_calling:
        return Prompt(system=briefing.instructions, user=briefing.request, tools=briefing.tools, turns=())
    system = f"{briefing.instructions}\n\n{fence_instructions(briefing.tools)}"
    return Prompt(system=system, user=briefing.request, turns=())


def run_agent(episode: Episode, conversation: Conversation) -> SampleVerdict:
    abilities = conversation.abilities
    history, silent = AgentHistory(opening_prompt(episode.briefing, tool_calling=abilities.tool_calling)), True

    def result(ending: Ending) -> SceneResult:
        return SceneResult(scene_id=episode.editor.scene_id, ending=ending, abilities=abilities, steps=episode.steps)

    while True:
        reply = conversation.ask(history.prompt)
        if reply.ending != "complete" and reply.ending != "empty":
            verdict = SampleVerdict(reply.ending, reply.ending, result(reply.ending))
            conversation.reject(verdict, ENDING_ERRORS[reply.ending])
            return verdict
        silent = silent and reply.ending == "empty"
        if not abilities.tool_calling and reply.tool_calls:
            reply = reply.model_copy(update={"tool_calls": (), "echo": ()})
        calls = reply.tool_calls if abilities.tool_calling else fenced_calls(reply.text)
        outputs = episode.answer(calls, reply.seconds, reply.cost_usd or 0)
        conversation.told(outputs)
        if episode.ending:
            break
        if reply.detail and not calls:
            outputs = [ToolOutput(text=f"Your tool call could not be read ({reply.detail}). {outputs[0].text}")]
        history.add(Turn(reply=reply, outputs=tuple(outputs)), episode.editor.summary())

    if episode.editor.scene.actors:
        return SampleVerdict("succeeded", result=result(episode.ending))
    verdict = SampleVerdict(
        "empty" if silent else "invalid", "empty" if silent else "empty_scene", result(episode.ending)
    )
    conversation.reject(verdict, "Nothing was placed.")
    return verdict
