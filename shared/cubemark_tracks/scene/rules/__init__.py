"""Cubemark's own rule set. It reads a saved scene and its catalog, and never an actor's id.

measurement = measure(scene, catalog)
reward = layout(scene, catalog, case).score
result = score(scene, catalog, case, judge.judge(case.description, views, claims(case)))
"""

from cubemark_tracks.scene.rules.layouts import has_layout, layout, layout_of
from cubemark_tracks.scene.rules.scoring import RULE_SET, cap_reason, claims, score
from cubemark_tracks.scene.rules.survey import describe, measure

__all__ = ["RULE_SET", "cap_reason", "claims", "describe", "has_layout", "layout", "layout_of", "measure", "score"]
