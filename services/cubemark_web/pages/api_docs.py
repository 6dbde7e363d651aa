"""The whole public API, as a document and as a page."""

from flask import Blueprint, render_template

from cubemark_runtime.clients.export import ExportClient
from cubemark_runtime.clients.generation import GenerationClient
from cubemark_runtime.clients.scoring import ScoringClient
from cubemark_runtime.clients.simulation import SimulationClient
from cubemark_runtime.clients.voting import VotingClient
from cubemark_web.openapi import Document, merge
from cubemark_web.visitor import api

blueprint = Blueprint("api_docs", __name__)

PUBLIC_SERVICES = (GenerationClient, ExportClient, ScoringClient, SimulationClient, VotingClient)


@blueprint.get("/api/v1/openapi.json")
def document() -> Document:
    return merge([api(service).openapi() for service in PUBLIC_SERVICES])


@blueprint.get("/docs")
def show() -> str:
    return render_template("api_docs.html")
