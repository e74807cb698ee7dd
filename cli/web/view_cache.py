"""Answers a request with a view of the campaign, made once for each state of the ledger."""

from collections.abc import Callable
from typing import Any

from flask import Response, g, request

from cli.language import language
from cli.web.change_notifier import ChangeNotifier
from cli.web.lru_store import LruStore
from cli.web.rendering import rendered, response_of, wants_fragment
from ledger import limits
from ledger.number_parsing import whole
from projections.campaign import Campaign
from projections.reading import Reading
from projections.recording.draft_changes import Draft

View = Callable[[Reading], dict[str, Any]]

_PAGES_KEPT = 100


class ViewCache:
    """Renders a site's views, and keeps each until the campaign changes.

    With `players`, every reading that a view is given is theirs, so no view can forget to ask for that.
    """

    def __init__(
        self, campaign: Campaign, notifier: ChangeNotifier, draft: Callable[[], Draft], *, players: bool
    ) -> None:
        self._draft = draft
        self._campaign, self._notifier, self._players = campaign, notifier, players
        self._kept: LruStore[bytes] = LruStore(_PAGES_KEPT)

    def show(self, template: str, view: View) -> Response:
        """Responds with a view, which may depend only on the ledger, the address, and changes that the notifier is told
        of. If the address says `draft`, the view is given the campaign as History's draft would leave it.
        """
        if "draft" in request.args and request.path.startswith("/panel/") and (draft := self._draft()).changes:
            return response_of(self._campaign.try_draft(draft, lambda drafted, _: self._page(drafted, template, view)))

        def page(today: Reading) -> bytes:
            version = self._notifier.version_of(today.head_hash())
            key = (version, request.script_root, request.full_path, language.get(), g.theme, wants_fragment())
            return self._kept.get_or_make(key, lambda: self._page(today, template, view))

        return response_of(self._campaign.seen(players=self._players).read(page))

    def show_afresh(self, template: str, view: View, status: int = 200) -> Response:
        """Responds with a view that is not cached."""
        page = self._campaign.seen(players=self._players).read(lambda today: self._page(today, template, view))
        return response_of(page, status)

    def _page(self, today: Reading, template: str, view: View) -> bytes:
        version = self._notifier.version_of(today.head_hash())
        return rendered(f"page/{template}", **{"today": today, "version": version} | view(today))


def reading_in_address(today: Reading) -> Reading:
    """The reading that the address asks for: up to a point in the story, and as the ledger stood on a day or entry."""
    known = None
    if typed := request.args.get("known", "").strip("#№ "):
        known = whole(typed, 1, limits.ENTRIES) if typed.isdecimal() else today.recorded_by(typed)
    at = request.args.get("at", "").strip()
    return today.seen(at or None, known) if at or known else today
