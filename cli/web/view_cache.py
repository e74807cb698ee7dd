"""Answers a request with a view of the campaign, made once for each state of the ledger."""

from collections.abc import Callable
from typing import Any

from flask import Response, g, request

from cli.language import language
from cli.web.change_notifier import ChangeNotifier
from cli.web.lru_store import LruStore
from cli.web.rendering import rendered, response_of, wants_fragment
from ledger import limits
from ledger.clock import LAST_MINUTE
from ledger.errors import BadInput
from ledger.game_order import CLOSING, END, Position
from ledger.number_parsing import whole
from projections.campaign import Campaign
from projections.reading import Reading

View = Callable[[Reading], dict[str, Any]]

_PAGES_KEPT = 100


class ViewCache:
    """Renders a site's views, and keeps each until the campaign changes.

    With `players`, every reading that a view is given is theirs, so no view can forget to ask for that.
    """

    def __init__(self, campaign: Campaign, notifier: ChangeNotifier, *, players: bool) -> None:
        self._campaign, self._notifier, self._players = campaign, notifier, players
        self._kept: LruStore[bytes] = LruStore(_PAGES_KEPT)

    def show(self, template: str, view: View) -> Response:
        """Responds with a view, which may depend only on the ledger, the address, and changes that the notifier is told
        of.
        """

        def page(today: Reading) -> bytes:
            version = self._notifier.version_of(today.head_hash())
            key = (version, request.script_root, request.full_path, language.get(), g.theme, wants_fragment())
            return self._kept.get_or_make(key, lambda: self._page(today, template, view))

        return response_of(self._campaign.seen(players=self._players).read(page))

    def show_afresh(self, template: str, view: View, status: int) -> Response:
        """Responds with a view that is not cached."""
        page = self._campaign.seen(players=self._players).read(lambda today: self._page(today, template, view))
        return response_of(page, status)

    def _page(self, today: Reading, template: str, view: View) -> bytes:
        version = self._notifier.version_of(today.head_hash())
        return rendered(f"page/{template}", today=today, version=version, **view(today))


def reading_in_address(today: Reading) -> Reading:
    """The reading that the address asks for. A slider at its end means today, and so follows the game."""
    known = whole(typed, 1, limits.ENTRIES) if (typed := request.args.get("known", "").strip("# ")) else None
    ledger = today if known in (None, today.entries()) else today.seen(None, known)
    try:
        at = _point_in(ledger)
    except BadInput:
        if ledger is today:
            raise
        # The other slider has gone back to before the entry or the scene was recorded.
        at = _point_in(today)
    # An earlier ledger has a now of its own, so there today's is a time like any other.
    is_now = at is None or (ledger is today and at == (today.now(), CLOSING))
    return ledger if is_now else today.seen(at, ledger.known_at)


def _point_in(ledger: Reading) -> Position | None:
    """An entry or a scene stands for its place in the story, which may be in the middle of a minute."""
    if typed := request.args.get("minute", ""):
        return whole(typed, 0, LAST_MINUTE), CLOSING
    if typed := request.args.get("at", "").strip():
        return ledger.position(typed)
    if (typed := request.args.get("during", "").strip()) and ledger.episode(typed).until != END:
        return ledger.after(typed).position()
    return None
