"""What the GM is shown of the players' entries, on every view, and the buttons that answer them."""

from itertools import islice
from typing import Any, NamedTuple

from flask import Flask, g, request

from cli.language import language
from cli.presentation.reconcile import suggestion_text
from cli.presentation.words.findings import finding_lines
from cli.web.expiring_store import Memory
from cli.web.player.approval import approve
from cli.web.player.approval_queue import Desk, Sent
from cli.web.player.entry_text import told
from cli.web.replies.errors import reasons
from cli.web.routes.gm_buttons import add_button
from ledger.number_parsing import entry_number
from projections.reading import Reading
from projections.requests import Request, Undo

ENTRIES_SHOWN = 3
SUGGESTIONS_SHOWN = 2

# Some of the latest entries may be undone.
_LOOKED_AT = 12
_SEARCHES_KEPT = 40


class Dispute(NamedTuple):
    entry: int
    player: str
    gaps: list[str]
    suggestions: list[tuple[str, list[Request]]]


def add_notices(app: Flask, desk: Desk) -> None:
    # The search is slow, and later hits do not change what it finds.
    searched: Memory[Dispute] = Memory(_SEARCHES_KEPT)

    def dispute(today: Reading, claim: Sent) -> Dispute | None:
        if gaps := _gaps(today, claim.entry):
            return searched.once((claim.entry, *gaps, language.get()), lambda: _dispute(today, claim, gaps))
        desk.put_aside(claim.entry)
        return None

    def notices(today: Reading) -> dict[str, Any] | None:
        links, waiting = desk.links(), [each for each in desk.waiting() if not each.declined]
        if not links and not waiting:
            return None
        sent = ((each, today.entry(each.entry)) for each in desk.sent(today, links, _LOOKED_AT))
        standing = ((each, told(item.event, today)) for each, item in sent if not item.undone)
        return {
            "latest": [(each, text, Undo((each.entry,))) for each, text in islice(standing, ENTRIES_SHOWN)],
            "waiting": waiting,
            "outdated": {each.intention: reasons(error) for each in waiting if (error := each.outdated(today))},
            "links": links,
            "disputes": [found for claim in desk.claims(today, links) if (found := dispute(today, claim))],
        }

    @app.before_request
    def offer_notices() -> None:
        g.notices = notices

    def put_aside() -> None:
        desk.put_aside(entry_number(request.form.get("entry", "")))
        g.game.pulse.stir()

    add_button(app, "/desk/approve", lambda: approve(desk, request.form))
    add_button(app, "/desk/decline", lambda: desk.decline(request.form.get("waiting", "")))
    add_button(app, "/desk/aside", put_aside)


def _gaps(today: Reading, claim: int) -> list[str]:
    failures = [each for each in today.show(claim).row.findings if each.problem]
    return [text for _finding, text in finding_lines(failures, today.info())]


def _dispute(today: Reading, claim: Sent, gaps: list[str]) -> Dispute:
    found = today.reconcile(claim.entry)
    likeliest = [
        (suggestion_text(each, found.info), list(each.requests)) for each in found.suggestions[:SUGGESTIONS_SHOWN]
    ]
    return Dispute(claim.entry, claim.link.player, gaps, likeliest)
