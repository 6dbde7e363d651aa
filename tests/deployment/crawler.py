"""Following an installation's links, far enough to open a few pages and files of each kind."""

import html
import re
from collections import defaultdict, deque
from urllib.parse import parse_qs, urlsplit

OF_EACH_KIND = 2


class Crawler:
    """It tells `suites` apart, and takes all others for one kind. It opens no page of a `private` suite."""

    def __init__(self, site, routes, suites, private):
        self._suites, self._private = set(suites), private
        self._site = site
        self._pages = routes.bind("localhost")
        self._opened = defaultdict(set)

    @property
    def endpoints(self):
        return {endpoint for endpoint, *_ in self._opened}

    def follow(self, *starts):
        """Each address that it opens must succeed."""
        addresses = deque(starts)
        while addresses:
            address = addresses.popleft()
            alike = self._opened[self._kind_of(address)]
            if address in alike or len(alike) == OF_EACH_KIND or f"suite={self._private}" in address:
                continue
            alike.add(address)
            response = self._site.send("GET", address)
            if response.headers["Content-Type"].startswith("text/html"):
                addresses += map(html.unescape, re.findall(r'(?:href|src)="(/[^"#]*)', response.text))

    def _kind_of(self, address):
        """Pages differ by route, suite and track, and files by their format."""
        _, _, path, query, _ = urlsplit(address)
        given = parse_qs(query)
        endpoint = self._pages.match(path)[0] if self._pages.test(path) else path.rpartition("/")[0]
        return (
            endpoint,
            path.partition(".")[2],
            *self._suites.intersection(given.get("suite", ())),
            *given.get("track", ()),
        )
