"""The results that Code4Scene published for text-to-scene, on the 20 cases of its Research Track."""

from cubemark_schema.scene.boards import PublishedAgent, PublishedAgents
from cubemark_tracks.standings import Point, frontier

# Name, score, estimated USD a case, and whether its weights are open.
_AGENTS = (
    ("Claude Fable 5.1 (max)", 0.788, 18.16, False),
    ("GPT-6 Astra (max)", 0.724, 22.47, False),
    ("Claude Opus 5 (max)", 0.718, 34.50, False),
    ("GPT-5.6 Sol (high)", 0.707, 4.07, False),
    ("Gemini 3.8 Flash (high)", 0.657, 2.49, False),
    ("Muse Spark 1.3 (medium)", 0.646, 0.10, False),
    ("Grok 4.6 (high)", 0.567, 4.33, False),
    ("Qwen 3.8 27B (thinking off)", 0.557, 0.49, True),
    ("Qwen 3.8 27B (thinking on)", 0.516, 0.33, True),
    ("GLM-5.3 Flash (max)", 0.509, 0.71, True),
    ("Gemma 4 31B (thinking on)", 0.471, 0.03, True),
    ("Gemma 4 31B (thinking off)", 0.455, 0.02, True),
    ("Inkling (high)", 0.425, 0.20, False),
    ("DeepSeek V4.1 Flash (high)", 0.243, 0.19, True),
)
_FRONTIER = frontier(Point(model, score, usd) for model, score, usd, _ in _AGENTS)

PUBLISHED = PublishedAgents(
    title="Code4Scene’s published text-to-scene results",
    credit="SimWorld-AI, Code4Scene, Apache-2.0",
    url="https://github.com/SimWorld-AI/Code4Scene",
    rows=[
        PublishedAgent(model=name, score=score, cost_per_task_usd=usd, open_weights=free, on_frontier=name in _FRONTIER)
        for name, score, usd, free in _AGENTS
    ],
)
