"""The simulation service's table."""

from sqlmodel import JSON, Field, SQLModel

from cubemark_schema.base import JsonObject


class SuiteRequestRow(SQLModel, table=True):
    """The latest request for a suite of this name. The suite itself is generation's."""

    __tablename__ = "suite_requests"

    name: str = Field(primary_key=True)
    job_id: str
    options_hash: str
    """Keyed with the installation's secret, so that a seed cannot be found from it by guessing."""
    status: JsonObject = Field(sa_type=JSON)
