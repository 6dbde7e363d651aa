"""The simulation service's client."""

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.grid_play import FamilyCard, FamilyCards, PracticeChoice, Replay, ReplayIndex


class SimulationClient(ServiceClient):
    service = "simulation"

    def families(self) -> list[FamilyCard]:
        return self.fetch(FamilyCards, "/api/v1/grid/families").families

    def replays(self, suite: str) -> ReplayIndex:
        return self.fetch(ReplayIndex, "/api/v1/grid/replays", suite=suite)

    def replay(self, suite: str, task: str) -> Replay:
        return self.fetch(Replay, "/api/v1/grid/replay", suite=suite, task=task)

    def practice(self, choice: PracticeChoice) -> Replay:
        return self.fetch(Replay, "/api/v1/grid/practice", **choice.model_dump())
