"""The voting service."""

import time
from collections.abc import Callable
from random import Random

from flask import Flask

from cubemark_runtime.http.service import create_service
from cubemark_runtime.runtime import Runtime
from cubemark_voting import operator_routes, routes
from cubemark_voting.arena import Arena
from cubemark_voting.judged import routes as judged
from cubemark_voting.secure_random import SecureRandom


def create_app(runtime: Runtime, clock: Callable[[], float] = time.time, random: Random | None = None) -> Flask:
    blueprints = (routes.api, judged.api, operator_routes.api, operator_routes.internal)
    app = create_service("voting", runtime, *blueprints, ready=runtime.ping_database)
    # A voter who could predict the draws would know which model is on which side.
    app.extensions["arena"] = Arena(runtime, clock, random or SecureRandom())
    return app
