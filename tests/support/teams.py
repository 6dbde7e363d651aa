"""A team and an operator, using the submission API of a platform in this process."""

import json

from werkzeug.test import Client

from cubemark_generation.suites.catalog import SuiteCatalog, store_files
from cubemark_generation.suites.files import read_suite_file
from cubemark_runtime.auth.keys import Keys
from cubemark_schema.keys import Terms

SUBMISSIONS = "/api/v1/submissions"


def add_suite(platform, path):
    found = read_suite_file(path)
    store_files(platform.runtime.blobs, found)
    SuiteCatalog(platform.runtime.database).save(found)
    return found


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def work(platform):
    platform.worker("scoring.submissions", "voting", "export").drain()


class Team:
    def __init__(self, platform, name, scope="submit", **terms):
        self.platform, self.name = platform, name
        self.key, _ = Keys(platform.runtime.database).create(name, scope, Terms(**terms))
        self.headers = {"Authorization": f"Bearer {self.key}"}

    def get(self, path):
        return Client(self.platform).get(path, headers=self.headers)

    def post(self, path, headers=(), **options):
        return Client(self.platform).post(path, headers=self.headers | dict(headers), **options)

    def cover(self, found, **more):
        return {"suite": found.suite.name, "fingerprint": found.suite.fingerprint, "model": f"{self.name}/m"} | more

    def send(self, found, body, headers=(), **more):
        """Bytes go as a file, and a list as the `answers` of a document."""
        if isinstance(body, bytes):
            return self.post(SUBMISSIONS, headers, data=body, query_string=self.cover(found, **more))
        return self.post(SUBMISSIONS, headers, json=self.cover(found, **more) | ({"answers": body} if body else {}))

    def finish(self, found, body, **more):
        """Send it, have it scored, and return the submission."""
        sent = self.send(found, body, **more)
        assert sent.status_code == 202, sent.json
        work(self.platform)
        return self.get(sent.location).json

    def receipt(self, submission):
        return self.get(f"{SUBMISSIONS}/{submission['id']}/receipt").json

    def publish(self, submission, operator=None):
        answer = self.post(f"{SUBMISSIONS}/{submission['id']}/publish")
        return operator.review(submission, "approve") if operator else answer

    def review(self, submission, decision, **more):
        answer = self.post(f"{SUBMISSIONS}/{submission['id']}/review", json={"decision": decision, **more})
        work(self.platform)
        return answer
