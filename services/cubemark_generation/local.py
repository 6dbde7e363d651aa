"""All that the command may use of this service. Each name is imported on first use."""

from typing import TYPE_CHECKING

from cubemark_runtime.lazy_imports import import_on_use

if TYPE_CHECKING:
    from cubemark_generation.arena_judge.asking import PairJudge
    from cubemark_generation.arena_judge.judging import ArenaJudging
    from cubemark_generation.arena_judge.known_pairs import KNOWN_PAIR_CALLS, try_judge
    from cubemark_generation.arena_judge.replies import waiting_judge_batches
    from cubemark_generation.datasets import read_dataset
    from cubemark_generation.demo import add_demo
    from cubemark_generation.mcp_server import serve_stdio
    from cubemark_generation.runs.bundles import add_bundled_run, bundled_run, bundled_samples, imported_draw
    from cubemark_generation.runs.cancelling import wind_up_batches
    from cubemark_generation.runs.entrants import past_entrants, rename_entrant
    from cubemark_generation.runs.estimates import estimate
    from cubemark_generation.runs.exports import WRITERS, flat_row, tasks_of_samples, write_predictions
    from cubemark_generation.runs.outside_agents import OutsideAgent
    from cubemark_generation.runs.plans import Plan, PlannedSample, make_plan
    from cubemark_generation.runs.reports import Reports
    from cubemark_generation.runs.rescoring import rescore
    from cubemark_generation.runs.run_states import cancel
    from cubemark_generation.runs.runner import Runner, Watcher
    from cubemark_generation.runs.tool_results import tool_results
    from cubemark_generation.runs.withdrawing import withdraw_run
    from cubemark_generation.suites.bundled import check_bundled_suite
    from cubemark_generation.suites.catalog import SuiteCatalog, built_in_suite, store_files, with_files
    from cubemark_generation.suites.files import is_suite_file, read_suite_file
    from cubemark_generation.suites.making import make_suite, stratified
    from cubemark_generation.tracks import generation_part
    from cubemark_generation.tracks.base import ENDING_ERRORS, SampleVerdict
    from cubemark_generation.tracks.grid.suites import dataset_suite
    from cubemark_generation.tracks.grid.tasks import instance_task
    from cubemark_generation.tracks.puzzle.sets import puzzle_suite_lines, puzzle_training_lines
    from cubemark_generation.tracks.puzzle.suites import puzzle_task
    from cubemark_generation.tracks.scene.episodes import Episode
    from cubemark_generation.tracks.scene.generator import generate_cases, scene_suite_lines
    from cubemark_generation.tracks.scene.suites import PUBLIC_SEED, built_in_cases
    from cubemark_generation.tracks.scene.tools import SceneBackend
    from cubemark_generation.tracks.voxel.suites import read_suite as read_voxel_suite
else:
    __getattr__ = import_on_use(__name__)
