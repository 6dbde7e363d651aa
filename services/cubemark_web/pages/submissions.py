"""Submissions: each one's page, the list of them, and the operator's review."""

import time
from http import HTTPStatus

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.clients.submissions import SubmissionsClient
from cubemark_schema.base import checked
from cubemark_schema.errors import NotFound, Unauthorized, Unavailable
from cubemark_schema.submissions import Review, Submission
from cubemark_schema.text.problem_lists import problem_lines
from cubemark_web.choices import chosen_offset
from cubemark_web.visitor import api, api_with_key, could_be_key, is_operator, require_operator

blueprint = Blueprint("submissions", __name__)

TASKS_PER_PAGE = 100
PICTURE_TRIES = 20
_OPERATOR_ONLY = "Reviewing submissions is for the operator."


@blueprint.get("/submissions")
def index() -> str:
    offset = chosen_offset()
    return render_template(
        "submissions.html", page=api(SubmissionsClient).page(offset=offset), offset=offset, operator=is_operator()
    )


@blueprint.get("/submissions/review")
def queue() -> str:
    """Oldest first. `decided` names the submission whose review led here, to confirm what became of it."""
    require_operator(_OPERATOR_ONLY)
    client, decided = api(SubmissionsClient), request.args.get("decided")
    return render_template(
        "submissions_review.html",
        waiting=client.in_state("in_review")[::-1],
        decided=client.submission(decided) if decided else None,
    )


@blueprint.route("/submissions/<submission_id>", methods=["GET", "POST"])
def show(submission_id: str) -> ResponseReturnValue:
    """A team opens its private submission by posting its key, which is used once and never kept."""
    key = request.form.get("key", "").strip()
    client = api_with_key(SubmissionsClient, key) if could_be_key(key) else api(SubmissionsClient)
    try:
        submission = client.submission(submission_id)
    except (NotFound, Unauthorized):
        return render_template("submission_locked.html", refused=request.method == "POST"), HTTPStatus.NOT_FOUND
    receipt = client.receipt(submission_id) if submission.status == "scored" else None
    return render_template(
        "submission.html",
        submission=submission,
        receipt=receipt,
        problems=problem_lines([(each.place, each.message) for each in submission.problems], submission.problem_count),
        older=client.submission(submission.replaces) if submission.replaces else None,
        newer=client.submission(submission.replaced_by) if submission.replaced_by else None,
        elsewhere=_on_other_suites(submission) if is_operator() else [],
        operator=is_operator(),
        offset=chosen_offset(),
        size=TASKS_PER_PAGE,
    )


@blueprint.route("/submissions/<submission_id>/review", methods=["GET", "POST"])
def review(submission_id: str) -> ResponseReturnValue:
    if request.method != "POST":
        return redirect(url_for(".show", submission_id=submission_id))
    require_operator(_OPERATOR_ONLY)
    decision = checked(Review, decision=request.form.get("decision"), note=request.form.get("note", "").strip() or None)
    api(SubmissionsClient).review(submission_id, decision)
    return redirect(url_for(".queue", decided=submission_id), HTTPStatus.SEE_OTHER)


@blueprint.get("/submissions/pictures/<any(builds, scenes):kind>/<content_id>.png")
def picture(kind: str, content_id: str) -> Response:
    """The operator's cookie means nothing to the API, so pictures of what is unpublished come through here."""
    require_operator(_OPERATOR_ONLY)
    for _ in range(PICTURE_TRIES):
        if data := api(ExportClient).picture(kind, content_id):
            return Response(data, mimetype="image/png")
        time.sleep(0.5)
    raise Unavailable("This picture is still being drawn. Load the page again.")


def _on_other_suites(submission: Submission) -> list[Submission]:
    """The same entrant's standing submissions for the track's other suites."""
    return [
        each
        for each in api(SubmissionsClient).in_state("published")
        if (each.label, each.track) == (submission.label, submission.track)
        and each.suite != submission.suite
        and not each.replaced_by
    ]
