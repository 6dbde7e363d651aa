"""Have Inspect's own ReAct agent build a scene suite, and print the log to give to `cubemark runs import`.

python examples/inspect_agent.py scene-quick openai/gpt-5
"""

import sys

from inspect_ai import eval
from inspect_ai.agent import react

import cubemark

suite, model = sys.argv[1:]
agent = react(prompt=None, tools=[cubemark.inspect_tools()], submit=False)
(log,) = eval("cubemark/suite", task_args={"name": suite}, model=model, solver=agent, message_limit=200)
print(log.location)
