"""A blind pass in the browser: the arena's page, served on loopback for as long as the pass lasts."""

import secrets
import threading
import webbrowser
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Response, jsonify, render_template, request
from werkzeug.exceptions import NotFound
from werkzeug.serving import WSGIRequestHandler, make_server

from cubemark.display.comparisons import interval_text, verdict_text
from cubemark.platform import Platform
from cubemark.terminal import note
from cubemark_runtime.hosting.gunicorn_server import listen
from cubemark_runtime.http.problems import problem_response
from cubemark_runtime.storage.builds import ALIAS_PREFIX
from cubemark_schema.arena.votes import Vote
from cubemark_schema.base import checked
from cubemark_voting.blind_pass import BlindPass, Duel, Ending
from cubemark_web.app import create_app

HOST = "127.0.0.1"


def hold_pass(platform: Platform, blind: BlindPass, port: int, browser: bool) -> None:
    """Returns once the page has been sent the result."""
    over = threading.Event()
    # The suite may be private, so neither another user of this machine nor another site may guess the address.
    path = f"/{secrets.token_urlsafe(16)}/"
    site = create_site(platform, blind, path, over.set)
    with listen(HOST, port) as listener:
        server = make_server(HOST, port, site, threaded=True, request_handler=_Quiet, fd=listener.fileno())
        address = f"http://{HOST}:{listener.getsockname()[1]}{path}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        note(f"Vote on {blind.suite.name} at {address}\nCtrl-C stops, and the same command goes on from there.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        over.wait()
    finally:
        server.shutdown()


def create_site(platform: Platform, blind: BlindPass, path: str, on_end: Callable[[], None]) -> WSGIApplication:
    """Nothing is served but the pass, static files and blind builds, so no other page can give a name away."""
    pages = Blueprint("blind_pass", __name__, url_prefix=path)
    pages.register_error_handler(Exception, problem_response)

    @pages.get("/")
    def show() -> str:
        return render_template("blind_pass.html", suite=blind.suite, names=[])

    @pages.get("/matchups")
    def list_matchups() -> Response:
        total = sum(duel.needs_vote for duel in blind.duels)
        return jsonify(total=total, matchups=[matchup.model_dump() for matchup in blind.matchups()])

    @pages.post("/votes")
    def cast_vote() -> Response:
        given = request.get_json()
        vote = checked(Vote, **(given if isinstance(given, dict) else {}))
        blind.vote(vote.token, vote.choice)
        result = _result(blind)
        response = jsonify(result=result)
        if result:
            response.call_on_close(on_end)
        return response

    web = create_app(platform.runtime)
    web.register_blueprint(pages)

    def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        asked = environ.get("PATH_INFO", "")
        if asked.startswith(f"/api/v1/builds/{ALIAS_PREFIX}"):
            return platform(environ, start_response)
        return (web if asked.startswith((path, "/static/")) else NotFound())(environ, start_response)

    return site


def _result(blind: BlindPass) -> dict[str, object] | None:
    if (measure := blind.measure()) is None:
        return None
    endings = blind.endings()
    verdict = (
        verdict_text(measure.verdict, blind.a, blind.b) if measure.reason is None else "Cannot tell which is better"
    )
    summary = (
        f"Of {len(endings):,} prompts, {blind.a} (A) won {endings.count('a'):,} and {blind.b} (B) won "
        f"{endings.count('b'):,}. A - B is {measure.difference:+.1%}, with the 95% interval {interval_text(measure)}."
    )
    return {
        "verdict": verdict,
        "summary": f"{summary} There is no verdict, since {measure.reason}." if measure.reason else summary,
        "rows": [
            [duel.task.prompt, _winner(blind, duel, ending)] for duel, ending in zip(blind.duels, endings, strict=True)
        ],
    }


def _winner(blind: BlindPass, duel: Duel, ending: Ending | None) -> str:
    if duel.needs_vote:
        return {"a": blind.a, "b": blind.b, "tie": "Tie"}.get(ending or "", "Both bad")
    unvoted = {"a": f"{blind.a}, by forfeit", "b": f"{blind.b}, by forfeit", "tie": "Tie: the same build"}
    return unvoted.get(ending or "", "Both failed")


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass
