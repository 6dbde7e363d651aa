"""Blind passes in the browser: the arena's page, served on loopback until the last vote is cast."""

import secrets
import threading
from collections.abc import Callable, Iterable, Sequence
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import NotFound as NoRoute
from werkzeug.serving import WSGIRequestHandler, make_server

from cubemark_runtime.hosting.gunicorn_server import listen
from cubemark_runtime.http.problems import problem_response
from cubemark_runtime.storage.builds import ALIAS_PREFIX
from cubemark_schema.arena.votes import BLIND_PASS_PAGE, Vote
from cubemark_schema.base import checked
from cubemark_schema.errors import NotFound
from cubemark_voting.blind_pass.passes import BlindPass, PromptPair, Winner

HOST = "127.0.0.1"

_PUBLIC_PREFIXES = ("/static/", f"/api/v1/builds/{ALIAS_PREFIX}", f"/api/v1/scenes/{ALIAS_PREFIX}")


def serve_passes(
    passes: Sequence[BlindPass], platform: WSGIApplication, port: int, on_start: Callable[[str], None]
) -> None:
    """Serve all the passes at one address, which `on_start` is told, and return once the page has the results.

    `platform` is the whole site, from which the page, its static files and the blind builds are taken.
    """
    finished = threading.Event()
    # A suite may be private, so neither another user of this machine nor another site may guess the address.
    path = f"/{secrets.token_urlsafe(16)}/"
    site = create_site(passes, platform, path, finished.set)
    with listen(HOST, port) as listener:
        server = make_server(HOST, port, site, threaded=True, request_handler=_QuietHandler, fd=listener.fileno())
        address = f"http://{HOST}:{listener.getsockname()[1]}{path}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        on_start(address)
        finished.wait()
    finally:
        server.shutdown()


def create_site(
    passes: Sequence[BlindPass], platform: WSGIApplication, path: str, on_end: Callable[[], None]
) -> WSGIApplication:
    """Nothing is served but the passes, static files and blind builds, so no other page can give a name away."""
    api = Flask(__name__, static_folder=None)
    api.register_error_handler(Exception, problem_response)
    # Suites that overlap ask about the same two builds. Such a pair has one token, and one vote serves them all.
    owners = {pair.token: blind for blind in reversed(passes) for pair in blind.pairs if pair.needs_vote}

    @api.get(f"{path}matchups")
    def list_matchups() -> Response:
        waiting = [
            {**matchup.model_dump(), "suite": blind.suite.name}
            for blind in passes
            for matchup in blind.matchups()
            if owners[matchup.token] is blind
        ]
        return jsonify(total=len(owners), matchups=waiting)

    @api.post(f"{path}votes")
    def cast_vote() -> Response:
        given = request.get_json()
        vote = checked(Vote, **(given if isinstance(given, dict) else {}))
        if vote.token not in owners:
            raise NotFound("This matchup is not part of the pass. Reload the page.")
        owners[vote.token].vote(vote.token, vote.choice)
        if any(None in blind.winners() for blind in passes):
            return jsonify(results=None)
        response = jsonify(results=[_result(blind) for blind in passes])
        response.call_on_close(on_end)
        return response

    def site(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        asked = environ.get("PATH_INFO", "")
        if asked == path:
            return platform(environ | {"PATH_INFO": "/blind-pass", BLIND_PASS_PAGE: True}, start_response)
        app = api if asked.startswith(path) else platform if asked.startswith(_PUBLIC_PREFIXES) else NoRoute()
        return app(environ, start_response)

    return site


def _result(blind: BlindPass) -> dict[str, object]:
    measure, winners = blind.measure(), blind.winners()
    assert measure
    better = {"a_better": blind.a, "b_better": blind.b}.get(measure.verdict)
    summary = (
        f"Of {len(winners):,} prompts, {blind.a} (A) won {winners.count('a'):,} and {blind.b} (B) won "
        f"{winners.count('b'):,}. A - B is {measure.difference:+.1%}"
    )
    if measure.lower is not None:
        summary += f", with the 95% interval {measure.lower:+.1%} to {measure.upper:+.1%}"
    return {
        "suite": blind.suite.name,
        "verdict": f"{better} is better" if better else "Cannot tell which is better",
        "summary": f"{summary}. There is no verdict, since {measure.reason}." if measure.reason else f"{summary}.",
        "rows": [
            [pair.task.prompt, _winner_text(blind, pair, winner)]
            for pair, winner in zip(blind.pairs, winners, strict=True)
        ],
    }


def _winner_text(blind: BlindPass, pair: PromptPair, winner: Winner | None) -> str:
    if pair.needs_vote:
        return {"a": blind.a, "b": blind.b, "tie": "Tie"}.get(winner or "", "Both bad")
    unvoted = {"a": f"{blind.a}, by forfeit", "b": f"{blind.b}, by forfeit", "tie": "Tie: they made the same thing"}
    return unvoted.get(winner or "", "Both failed")


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass
