"""All that the command may use of this service. Each name is imported on first use."""

from typing import TYPE_CHECKING

from cubemark_runtime.lazy_imports import import_on_use

if TYPE_CHECKING:
    from cubemark_scoring.boards import Boards
    from cubemark_scoring.comparisons import compare, shared_suites
    from cubemark_scoring.entrant_changes import remove_samples, rename_entrant
    from cubemark_scoring.exports import with_scores
    from cubemark_scoring.submissions.exports import submitted_results
    from cubemark_scoring.submissions.local_imports import (
        check_answers,
        free_name,
        import_answers,
        imported_revisions,
        withdraw,
    )
    from cubemark_scoring.submissions.store import Submissions
    from cubemark_scoring.submissions.verifying import check_totals, read_receipt, score_again
    from cubemark_scoring.tracks.grid.evaluation import Evaluation, evaluate_files
    from cubemark_scoring.tracks.scene.files.aggregates import results_of, row_of
    from cubemark_scoring.tracks.scene.files.archives import MAX_FILES, Archive, open_zip
    from cubemark_scoring.tracks.scene.files.bundles import read_bundle
    from cubemark_scoring.tracks.scene.files.calibration import calibrate, opinions_of
    from cubemark_scoring.tracks.scene.files.items import read_case_list, read_items
    from cubemark_scoring.tracks.scene.files.json_text import MAX_JSON_BYTES, parse_json
    from cubemark_scoring.tracks.scene.files.own_rules import own_record
    from cubemark_scoring.tracks.scene.files.tasks import (
        STAND_IN_WARNING,
        GivenTask,
        read_given_task,
        read_pack,
        task_of,
    )
    from cubemark_scoring.tracks.scene.judging.bundled import add_bundled_verdict, bundled_verdicts, imported_judge_id
    from cubemark_scoring.tracks.scene.judging.judge import Judge, JudgeFailed
    from cubemark_scoring.tracks.scene.judging.records import judged_record, replayed_record
    from cubemark_scoring.tracks.scene.judging.rejudging import Rejudging
    from cubemark_scoring.tracks.scene.judging.settings import judge_settings
    from cubemark_scoring.tracks.scene.replies import scene_from_reply
    from cubemark_scoring.tracks.scene.views import picture_of
else:
    __getattr__ = import_on_use(__name__)
