"""A network that is slow, cut or hung, and what got through it."""

import re

from projections.campaign import Campaign


class Network:
    """Stands between a page and its server for the requests that record. Each of `fates` befalls one of them.

    After a failure the server seems down until a request passes, or until `mend`. So the page sends nothing by itself.
    """

    def __init__(self, page, *fates):
        self.fates, self.held, self._page = list(fates), [], page
        self._is_down = False
        page.route("**/version", lambda route: route.abort() if self._is_down else route.fallback())
        page.route(re.compile(r"/(form|record|hit|line|press|confirm|import|claims|own|approve)$"), self._meet)

    def mend(self):
        self._is_down = False

    def release(self):
        while not self.held:
            self._page.wait_for_timeout(20)
        self.held.pop(0).continue_()

    def _meet(self, route):
        fate = self.fates.pop(0) if self.fates else "passes"
        self._is_down = fate not in ("passes", "delayed")
        if fate in ("answer lost", "answer hangs", "error"):
            route.fetch()
        if fate in ("never arrives", "answer lost"):
            route.abort()
        elif fate == "error":
            route.fulfill(status=502, body="Bad gateway")
        elif fate == "passes":
            route.continue_()
        else:
            self.held.append(route)


def since(number):
    today = Campaign("T.campaign").seen()
    events = (today.entry(each).event for each in range(number + 1, today.entries() + 1))
    return [f"{event.kind} {getattr(event, 'amount', '')}".strip() for event in events]
