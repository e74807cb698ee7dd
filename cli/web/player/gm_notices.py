"""What the GM is shown of the players' entries, on every view."""

from itertools import islice
from typing import Any, NamedTuple

from cli.language import language
from cli.presentation.reconcile import suggestion_text
from cli.presentation.words.findings import finding_lines
from cli.web.lru_store import LruStore
from cli.web.player.approval_queue import ApprovalQueue, PlayerEntry
from cli.web.player.entry_text import entry_in_words
from cli.web.replies.errors import reasons
from projections.reading import Reading
from projections.requests import Request, Undo

ENTRIES_SHOWN = 3
SUGGESTIONS_SHOWN = 2

# Some of the latest entries may be undone.
_LOOKED_AT = 12
_SEARCHES_KEPT = 40


class FailedClaim(NamedTuple):
    """A player's claim that differs from the ledger, with the likeliest explanations."""

    entry: int
    player: str
    gaps: list[str]
    suggestions: list[tuple[str, list[Request]]]


class GmNotices:
    """Gathers the players' latest entries, waiting requests and failed claims."""

    def __init__(self, approvals: ApprovalQueue) -> None:
        self._approvals = approvals
        # The search is slow, and later hits do not change what it finds.
        self._searched: LruStore[FailedClaim] = LruStore(_SEARCHES_KEPT)

    def view(self, today: Reading) -> dict[str, Any] | None:
        """The values for the templates. None if no player has a link, and nothing waits."""
        links = self._approvals.links()
        waiting = [each for each in self._approvals.waiting() if not each.declined]
        if not links and not waiting:
            return None
        sent = self._approvals.latest_entries(today, links, _LOOKED_AT)
        latest = islice((each for each in sent if not today.entry(each.entry).undone), ENTRIES_SHOWN)
        claims = self._approvals.claims(today, links)
        return {
            "latest": [
                (each, entry_in_words(today.entry(each.entry).event, today), Undo((each.entry,))) for each in latest
            ],
            "waiting": waiting,
            "outdated": {each.request_id: reasons(error) for each in waiting if (error := each.why_outdated(today))},
            "links": links,
            "disputes": [failed for claim in claims if (failed := self._if_failed(today, claim))],
        }

    def _if_failed(self, today: Reading, claim: PlayerEntry) -> FailedClaim | None:
        """Explains a claim that fails, and dismisses one that holds."""
        gaps = _gaps(today, claim.entry)
        if not gaps:
            self._approvals.dismiss_claim(claim.entry)
            return None
        return self._searched.get_or_make((claim.entry, *gaps, language.get()), lambda: _explained(today, claim, gaps))


def _gaps(today: Reading, claim: int) -> list[str]:
    failures = [each for each in today.show(claim).row.findings if each.problem]
    return [text for _finding, text in finding_lines(failures, today.info())]


def _explained(today: Reading, claim: PlayerEntry, gaps: list[str]) -> FailedClaim:
    found = today.reconcile(claim.entry)
    likeliest = [
        (suggestion_text(each, found.info), list(each.requests)) for each in found.suggestions[:SUGGESTIONS_SHOWN]
    ]
    return FailedClaim(claim.entry, claim.link.player, gaps, likeliest)
