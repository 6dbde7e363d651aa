"""The client of the scoring service's submissions."""

from urllib.parse import quote

from cubemark_runtime.clients.base import ServiceClient
from cubemark_schema.submissions import Publication, Receipt, Review, Submission, SubmissionPage


class SubmissionsClient(ServiceClient):
    service = "scoring"

    def submission(self, submission_id: str) -> Submission:
        return self.fetch(Submission, _path(submission_id))

    def receipt(self, submission_id: str) -> Receipt:
        return self.fetch(Receipt, f"{_path(submission_id)}/receipt")

    def page(self, offset: int = 0) -> SubmissionPage:
        return self.fetch(SubmissionPage, "/api/v1/submissions", offset=offset)

    def in_state(self, publication: Publication) -> list[Submission]:
        """Newest first."""
        found = self.fetch_whole(SubmissionPage, "submissions", "/api/v1/submissions", publication=publication)
        return found.submissions

    def entries(self, suite: str) -> SubmissionPage:
        """Those that stand on a suite's leaderboard."""
        return self.fetch_whole(SubmissionPage, "submissions", "/api/v1/results/submitted", suite=suite)

    def publish(self, submission_id: str) -> Submission:
        return self.post(Submission, f"{_path(submission_id)}/publish")

    def review(self, submission_id: str, review: Review) -> Submission:
        """Needs an `admin` key."""
        return self.post(Submission, f"{_path(submission_id)}/review", review)


def _path(submission_id: str) -> str:
    return f"/api/v1/submissions/{quote(submission_id, safe='').replace('.', '%2E')}"
