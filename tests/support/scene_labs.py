"""A small scene suite, and a fake agent that follows a script."""

import json

from tests.support.fake_providers import Answer

SECRET = "a zebra-striped weathervane"
"""Only requirements say it."""
REQUIREMENTS = [
    {"thing": "barn", "colour": "red", "text": f"{SECRET} 1"},
    {"thing": "cow", "count": 2},
    {"judge": f"There is {SECRET}.", "family": "identity"},
]
BARN = 'spawn("barn", [0, 10], {tint: "red"});'
COWS = 'spawn("cow", [-4, -6]); spawn("cow", [4, -6]); console.log(rng());'
JUDGE_PRICE = '{"price": {"input": 1, "output": 1}}'
JUDGE_CALL_USD = 0.0011


def write_scene_suite(folder, count=1, name="yards", **keys):
    cases = [{"id": f"yard-{n}", "description": f"Yard {n}: a red barn and two cows."} for n in range(count)]
    suite = {"packs": ["farm"], "cases": [case | {"requirements": REQUIREMENTS} for case in cases], **keys}
    path = folder / f"{name}.yaml"
    path.write_text(json.dumps(suite))
    return path


def calling(*calls, **keys):
    """Each call is a program, or a tool's name with its arguments."""
    return Answer("", calls=tuple(("run_code", {"code": c}) if isinstance(c, str) else c for c in calls), **keys)


FINISH = ("finish", {})


def is_probe(request):
    return request.body["messages"][0]["role"] != "system"


def agent(*answers):
    """It passes both probes. In a case it gives these answers, turn by turn, and then the last for ever."""

    def answer(request):
        if is_probe(request):
            return calling(("report", {"word": "ready"})) if "tools" in request.body else Answer("Yellow and green.")
        turn = sum(message["role"] == "assistant" for message in request.body["messages"])
        return answers[min(turn, len(answers) - 1)]

    return answer


BUILDER = agent(calling(BARN), calling(COWS, FINISH))
