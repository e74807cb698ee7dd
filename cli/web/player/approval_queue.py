"""Where the players' requests come in: each is recorded under its player's name, or waits for the GM."""

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from threading import Lock
from typing import NamedTuple

from msgspec.structs import replace

from cli.lines import command_line
from cli.web.change_notifier import ChangeNotifier
from cli.web.database import Link, PageDatabase, WaitingRow
from cli.web.forms.button_commands import pack_commands, unpack_commands
from cli.web.player.allowed_requests import NotAllowed, PlayerState
from cli.web.player.entry_text import request_in_words
from cli.web.player.request_placement import SentAt, has_place, place_today, placed_where_sent, sent_now
from cli.web.player.stale_requests import why_outdated
from cli.web.recording.idempotency import IdempotentCampaign, leaving_receipt, ledger_has
from ledger import events
from ledger.errors import BadInput, Refused
from projections.command_fields import fields_of
from projections.outcome import Outcome
from projections.reading import Reading
from projections.recording.transaction import Transaction
from projections.requests import Cast, Effect, Request, Undo

MOST_A_MINUTE = 30
MOST_WAITING = 10

# The one error of the rules whose words hold nothing but what the player typed and sees.
_TELLS_NOTHING = "bad_die"


class TooFast(Refused):
    """A link has sent too many requests within a minute."""

    def __init__(self) -> None:
        super().__init__(
            "too_fast",
            "Your link takes {most} entries a minute, so this one was not recorded. Wait a little, and send it again.",
            most=MOST_A_MINUTE,
        )


class SharesSecretWord(Refused):
    """A player's request has a word in common with a secret.

    The players would see the entry with its words left out, and its sender knows what they were.
    """

    def __init__(self) -> None:
        super().__init__(
            "masked",
            "It shares a word with a secret. The players would see that word left out, and its sender could guess why.",
        )


class WaitingRequest(NamedTuple):
    """A player's request that waits for the GM, or was declined.

    `sent` and `head_hash` are the game's moment and the last entry's hash when it came in; older databases lack them.
    With `masked`, it names something secret.
    """

    request_id: str
    link: Link
    request: Request
    declined: bool
    sent: SentAt | None
    masked: bool
    head_hash: str | None

    def why_outdated(self, today: Reading) -> Refused | None:
        """Why it no longer means what it did when it was sent, if so."""
        return why_outdated(self.request, self.link.who, self.sent, self.head_hash, today)

    def minute(self, today: Reading) -> int | None:
        """The game time at which it would be recorded."""
        return place_today(today, self.link.who, self.sent)[0] if self.sent and has_place(self.request) else None

    def text(self, today: Reading) -> str:
        return request_in_words(self.request, self.link.who, today)


class PlayerEntry(NamedTuple):
    """An entry that came through a player's link."""

    entry: int
    link: Link


class ApprovalQueue:
    """Records the requests of one campaign's players, or keeps them until the GM approves or declines them."""

    def __init__(
        self, campaign: IdempotentCampaign, database: PageDatabase, place: str, notifier: ChangeNotifier
    ) -> None:
        self.campaign, self._database, self._place, self._notifier = campaign, database, place, notifier
        self._asked: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=MOST_A_MINUTE))
        self._counting = Lock()
        self._deciding = Lock()

    @property
    def approves_first(self) -> bool:
        return bool(self._database.setting(self._place, "approves"))

    def set_approves_first(self, wanted: bool) -> None:
        self._database.save_setting(self._place, "approves", "yes" if wanted else "")
        self._notifier.notify()

    def links(self) -> dict[str, Link]:
        return {link.key: link for link in self._database.player_links(self._place)}

    # The players' side.

    def check_rate(self, link: Link) -> None:
        """Counts a request against its link's limit, even one that is then refused. Raises TooFast over the limit."""
        with self._counting:
            asked, now = self._asked[link.key], time.monotonic()
            if len(asked) == MOST_A_MINUTE and now - asked[0] < 60:
                raise TooFast
            asked.append(now)

    def player_state(self, link: Link, seen_by_players: Reading, *, to_undo: bool = False) -> PlayerState:
        """The link's character as the players see them. With `to_undo`, it has the entry that they may undo."""
        status = seen_by_players.status()
        character = next((each for each in status.characters.values() if each.key == link.who), None)
        if character is None:
            raise Refused("own_gone", "Your character is no longer in this campaign. Ask the GM.")
        last = self._entry_to_undo(link, seen_by_players) if to_undo else None
        party = {name: each.key for name, each in status.characters.items() if each.present}
        return PlayerState(character, status.info.rules, last, party=party)

    def submit(self, link: Link, request: Request, request_id: str, *, needs_the_gm: bool = False) -> int | None:
        """Records a request and returns its entry, or queues it for the GM and returns None.

        Whatever the rules refuse, or names a secret, is queued too: the reason may be a secret, and nobody is to try
        guesses unseen.
        """
        self._database.remove_declined(link.key)
        waits, masked = needs_the_gm or self.approves_first, False
        try:
            entry = self._record(link, request, dry_run=waits).entry
            if not waits:
                return entry
        except (BadInput, Refused) as error:
            if error.code == _TELLS_NOTHING:
                raise
            masked = isinstance(error, SharesSecretWord)
        if len(self.waiting(link)) >= MOST_WAITING:
            raise Refused("too_many_waiting", "{most} of your entries wait for the GM already.", most=MOST_WAITING)
        sent, head_hash = self.campaign.seen().read(lambda today: (sent_now(today, link.who), today.head_hash()))
        row = WaitingRow(request_id, link.key, pack_commands([request]), False, *sent, masked, head_hash)
        with self._deciding:
            self._database.add_waiting(row)
        self._notifier.notify()
        return None

    def waiting(self, link: Link | None = None) -> list[WaitingRequest]:
        """The waiting and declined requests of one link or of all, oldest first.

        Those of revoked links stay the GM's to decide.
        """
        senders = [link] if link else [*self.links().values(), *self._database.revoked_links(self._place)]
        links = {each.key: each for each in senders}
        found = []
        for row in self._database.waiting():
            if row.key not in links:
                continue
            (request,) = unpack_commands(row.packed_request)
            assert isinstance(request, Request)
            sent = None if row.minute is None or row.last_entry is None else SentAt(row.minute, row.last_entry)
            declined, masked = bool(row.declined), bool(row.masked)
            found.append(WaitingRequest(row.request_id, links[row.key], request, declined, sent, masked, row.head_hash))
        return found

    def approved(self, link: Link) -> set[int]:
        """The latest of this link's entries that waited for the GM first."""
        return set(map(int, self._database.setting(self._place, f"approved {link.who}").split()))

    # The GM's side.

    def approve(self, request_id: str, *, now: bool = False, deadly: bool = False) -> Outcome | None:
        """Records a waiting request where it was sent, or else `now`.

        `deadly` is the GM's consent to a death in hindsight.

        Returns None if it was recorded before the page could take it off the list.
        """
        with self._deciding:
            waiting, outcome = self.undecided(request_id), None
            if not self.campaign.recorded_for(request_id):
                # An undo has no time, so it is the same request now as when it was sent.
                waited = None if now and not isinstance(waiting.request, Undo) else waiting
                request = replace(waiting.request, yes=deadly)
                try:
                    with leaving_receipt(request_id, waiting.link.key):
                        outcome = self._record(waiting.link, request, waited, may_mask=waiting.masked)
                except SharesSecretWord:
                    # It has become a secret since. Now the GM is told, and the next Approve stands.
                    self._database.mark_masked(request_id)
                    self._notifier.notify()
                    raise
            self._remember_approved(waiting.link, self.campaign.recorded_for(request_id))
            self._database.remove_waiting(request_id)
        self._notifier.notify()
        return outcome

    def is_overtaken(self, waiting: WaitingRequest) -> bool:
        """Whether the game has moved on since the request was sent."""
        return self.campaign.seen().read(lambda today: self._placed(waiting.request, waiting, today)) != waiting.request

    def decline(self, request_id: str) -> None:
        with self._deciding:
            self._database.mark_declined(self.undecided(request_id).request_id)
        self._notifier.notify()

    def latest_entries(self, today: Reading, links: dict[str, Link], most: int) -> Iterator[PlayerEntry]:
        """The latest entries that came through these links, newest first."""
        for receipt in self._database.latest_receipts(links, most):
            if ledger_has(today, receipt.last, receipt.head_hash):
                yield PlayerEntry(receipt.last, links[receipt.key])

    def claims(self, today: Reading, links: dict[str, Link]) -> Iterator[PlayerEntry]:
        """Each player's latest claim, unless it has been dismissed."""
        for link in links.values():
            claim = self._database.latest_claim(self._place, link.who)
            if claim and ledger_has(today, *claim):
                yield PlayerEntry(claim[0], link)

    def dismiss_claim(self, entry: int) -> None:
        self._database.dismiss_claim(self._place, entry)

    def undecided(self, request_id: str) -> WaitingRequest:
        """The request with this id. Raises Refused if it no longer waits."""
        for each in self.waiting():
            if each.request_id == request_id and not each.declined:
                return each
        raise Refused("decided", "That was already approved or declined.")

    def _remember_approved(self, link: Link, entries: Iterable[int] | None) -> None:
        latest = sorted({*self.approved(link), *(entries or ())})[-MOST_WAITING:]
        self._database.save_setting(self._place, f"approved {link.who}", " ".join(map(str, latest)))

    def _entry_to_undo(self, link: Link, today: Reading) -> int | None:
        """The player's last entry, unless the GM has corrected it. A hit and the type that they gave it are one."""
        last = next(self.latest_entries(today, {link.key: link}, 1), None)
        if last is None:
            return None
        found = today.show(last.entry)
        if found.corrections:
            return None
        if isinstance(found.row.event, events.Amend):
            found = today.show(found.row.event.targets[0])
        corrected_by_gm = any(each.entry.number != last.entry for each in found.corrections)
        event = found.row.event
        if corrected_by_gm or found.row.undone or event.secret or isinstance(event, events.Correction):
            return None
        return found.row.entry

    def _placed(self, request: Request, waited: WaitingRequest, today: Reading) -> Request:
        if waited.sent is None:
            return request
        ahead = self._database.approved_ahead_of(waited.request_id, self._place)
        return placed_where_sent(request, today, waited.link.who, waited.sent, ahead)

    def _record(
        self,
        link: Link,
        request: Request,
        waited: WaitingRequest | None = None,
        *,
        may_mask: bool = False,
        dry_run: bool = False,
    ) -> Outcome:
        # Only an effect or a spell can name what the player does not see on their card.
        could_mask = not may_mask and isinstance(request, Effect | Cast)

        def work(transaction: Transaction) -> Outcome:
            # The GM may have renamed the character in secret.
            named: dict[str, tuple[str, ...]] = {}
            if "who" in fields_of(type(request)):
                named["who"] = (transaction.info.name(link.who),)
            if targets := getattr(request, "on", ""):
                named["on"] = tuple(map(transaction.info.name, targets))
            own = replace(request, **named)
            if waited:
                if reason := waited.why_outdated(transaction.seen()):
                    raise reason
                own = self._placed(own, waited, transaction.seen())
            outcome = transaction.record(replace(own, by=link.player, typed=command_line(own)))
            actor = events.actor_of(outcome.event)
            if named and ((actor,) if actor else outcome.event.who) != (link.who,):
                raise NotAllowed
            if could_mask and transaction.seen().entry(outcome.entry).event.secret:
                raise SharesSecretWord
            if isinstance(outcome.event, events.Claim) and not dry_run:
                self._database.save_claim(self._place, link.who, outcome.entry, transaction.head_hash)
            return outcome

        outcome = self.campaign.batch(work, together=False, dry_run=dry_run)
        outcome.recorded = not dry_run
        return outcome
