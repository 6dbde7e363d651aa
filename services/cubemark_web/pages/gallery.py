"""Browsing builds: all of a suite's as thumbnails, or one in the viewer."""

from collections.abc import Iterator

from flask import Blueprint, render_template, request

from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_schema.arena.entries import EntryPage, EntryQuery
from cubemark_schema.base import checked
from cubemark_web.choices import chosen_arena_suite, chosen_values
from cubemark_web.visitor import api

blueprint = Blueprint("gallery", __name__)

ENTRIES_PER_PAGE = 48


@blueprint.get("/gallery")
def show() -> str:
    voting = api(VotingClient)
    suite, names = chosen_arena_suite(voting.arena_suites(), lambda other: other.entrant_count > 0)
    if suite is None or not suite.entrant_count:
        return render_template("no_builds.html", heading="Gallery", suite=suite, names=names)
    query = checked(EntryQuery, **chosen_values("task", "model", "search", "order", "offset"), limit=ENTRIES_PER_PAGE)
    page = voting.entries(query.model_copy(update={"suite": suite.name}))
    filters = {"suite": suite.name, **chosen_values("task", "model", "search", "order")}
    return render_template("gallery.html", suite=suite, names=names, query=query, page=page, filters=filters)


@blueprint.get("/builds/<build_id>")
def show_build(build_id: str) -> str:
    """Equal builds share an id, so `suite`, `task` and `model` may say which entry is meant."""
    pages = list(_entries_of(build_id))
    suite, entry = next(((page.suite, entry) for page in pages for entry in page.entries), (None, None))
    if entry is None:
        api(ExportClient).check_exists(build_id)
    blind_in = next((page.suite for page in pages if page.build_withheld), None)
    return render_template("build.html", build_id=build_id, suite=suite, entry=entry, blind_in=blind_in)


def _entries_of(build_id: str) -> Iterator[EntryPage]:
    """Asks each suite in turn, and stops at the first that lists the build."""
    voting = api(VotingClient)
    for suite in voting.arena_suites().suites:
        if suite.entrant_count and request.args.get("suite", suite.name) == suite.name:
            query = checked(EntryQuery, **chosen_values("task", "model"), suite=suite.name, build=build_id, limit=1)
            yield (page := voting.entries(query))
            if page.entries:
                return
