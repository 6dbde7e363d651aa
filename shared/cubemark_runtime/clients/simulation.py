"""The simulation service's client."""

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.grid.play import FamilyCard, FamilyCards, PracticeChoice, Replay, ReplayIndex
from cubemark_schema.paging import MAX_LONG_LIMIT


class SimulationClient(ServiceClient):
    service = "simulation"

    def families(self) -> list[FamilyCard]:
        return self.fetch_whole(FamilyCards, "families", "/api/v1/grid/families").families

    def replays(self, suite: str) -> ReplayIndex:
        return self.fetch_whole(ReplayIndex, "entries", "/api/v1/grid/replays", MAX_LONG_LIMIT, suite=suite)

    def replay(self, suite: str, task: str) -> Replay:
        return self.fetch(Replay, "/api/v1/grid/replay", suite=suite, task=task)

    def practice(self, choice: PracticeChoice) -> Replay:
        return self.fetch(Replay, "/api/v1/grid/practice", **choice.model_dump())
