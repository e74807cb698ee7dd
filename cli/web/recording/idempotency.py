"""Records each thing that someone means to record at most once, even if the page is killed before it can answer.

A receipt is saved just before a transaction commits. It counts only if the ledger turns out to hold that very entry.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import TypeVar

from flask import request
from msgspec.structs import replace

from cli.language import _
from cli.web.database import PageDatabase, Receipt
from cli.web.forms.button_commands import not_from_the_page
from cli.web.lru_store import LruStore
from cli.web.replies.reply import Reply
from projections.campaign import Campaign
from projections.reading import Reading
from projections.recording.transaction import Transaction

T = TypeVar("T")


# The id of the request that is being recorded, and the key of the link that it came through.
_current_request: ContextVar[tuple[str, str] | None] = ContextVar("in_hand", default=None)


class IdempotentCampaign(Campaign):
    """A campaign whose batches leave a receipt."""

    def __init__(self, campaign: Campaign, database: PageDatabase) -> None:
        super().__init__(campaign.store)
        self._database = database
        database.prune_receipts()

    def batch(
        self, work: Callable[[Transaction], T], *, new: bool = False, dry_run: bool = False, together: bool = True
    ) -> T:
        def receipted(transaction: Transaction) -> T:
            result = work(transaction)
            if (current := _current_request.get()) and not dry_run and transaction.last >= transaction.first:
                request_id, key = current
                receipt = Receipt(key, transaction.first, transaction.last, transaction.head_hash)
                self._database.save_receipt(request_id, receipt)
            return result

        return super().batch(receipted, new=new, dry_run=dry_run, together=together)

    def recorded_for(self, request_id: str) -> range | None:
        """The entries that this request was recorded as, if it was."""
        receipt = self._database.receipt(request_id)
        if receipt and ledger_has(self.seen(), receipt.last, receipt.head_hash):
            return range(receipt.first, receipt.last + 1)
        return None


def ledger_has(today: Reading, entry: int, digest: str) -> bool:
    """Whether the ledger has an entry with this number and this hash."""
    return entry <= today.entries() and today.seen(known_at=entry).head_hash() == digest


@contextmanager
def leaving_receipt(request_id: str, key: str) -> Iterator[None]:
    """Within the block, what is recorded leaves a receipt for this request and this link's key."""
    token = _current_request.set((request_id, key))
    try:
        yield
    finally:
        _current_request.reset(token)


def at_most_once(campaign: IdempotentCampaign, recorded: LruStore[Reply], act: Callable[[], Reply]) -> Reply:
    """Runs `act` unless the current request is recorded already.

    A second try at something that is recorded gets the first one's reply, and is told so.
    """
    acted, request_id = False, current_request_id()

    def first_try() -> Reply:
        nonlocal acted
        if entries := campaign.recorded_for(request_id):
            return Reply("recorded", [], entries=entries)
        acted = True
        with leaving_receipt(request_id, _link_key()):
            return act()

    reply = recorded.get_or_make(request_id, first_try, keep=lambda reply: reply.kind == "recorded")
    return reply if acted else replace(reply, warnings=[_("An earlier try got through. It is recorded once.")])


def current_request_id() -> str:
    """The id that all tries at recording one thing have in common.

    The script sends it, from the first try through any preview to the last. Without the script, it stands for one copy
    of a page with a form filled in one way.
    """
    named: object = request.headers.get("Idempotency-Key")
    if not named:
        if not request.form.get("once"):
            raise not_from_the_page()
        files = [file.filename for _name, file in request.files.items(multi=True)]
        named = [request.path, *request.form.items(multi=True), *files]
    return sha256(ascii([f"/{_link_key()}", named]).encode()).hexdigest()


def _link_key() -> str:
    """The key of the request's link, which is the same under any sub-path."""
    return request.script_root.rpartition("/")[2]
