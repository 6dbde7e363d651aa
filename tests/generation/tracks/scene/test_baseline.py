from statistics import fmean

import pytest

from cubemark_generation.tracks.scene.baseline import rows_program
from cubemark_generation.tracks.scene.suites import load_suite
from cubemark_schema.scene.runs import SceneReference
from cubemark_tracks.scene.rules import layout
from tests.support.stages import built


@pytest.mark.slow
def test_the_rows_baseline_has_every_right_thing_and_no_fault_yet_earns_little():
    references = [SceneReference.model_validate(task.reference) for task in load_suite("scene-research").tasks]

    found = [layout(*built(each.case, rows_program(each)), each.case) for each in references]

    assert {(each.things, each.soundness) for each in found} == {(1, 1)}
    assert max(each.score for each in found) < 0.3
    assert fmean(each.score for each in found) == pytest.approx(0.13, abs=0.005)
