"""Scene cases from a seed. Each is a place that could exist, and comes with a scene that meets it in full.

A case grows one feature at a time. A feature is placed relative to earlier ones, and is written into the description
only once it has been planted in the solution.
"""

from cubemark_generation.tracks.scene.generator.growing import ProvedCase, generate_cases, scene_suite_lines

__all__ = ["ProvedCase", "generate_cases", "scene_suite_lines"]
