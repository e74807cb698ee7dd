"""Where the players' requests come in: each is recorded under its player's name, or waits for the GM."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from threading import Lock
from typing import NamedTuple

from msgspec.structs import replace

from cli.lines import command_line
from cli.web.change_notifier import Pulse
from cli.web.database import Keyring, Link
from cli.web.player.allowed_requests import NotYours, Seat
from cli.web.player.entry_text import foretold
from cli.web.player.request_placement import Moment, has_place, moment_for, place_today, placed
from cli.web.player.stale_requests import outdated
from cli.web.recording.idempotency import Receipted, acting_on, holds
from cli.web.replies.button_commands import packed, unpacked
from ledger import events
from ledger.errors import BadInput, Refused
from projections.command_fields import fields_of
from projections.outcome import Outcome
from projections.reading import Reading
from projections.recording.transaction import Transaction
from projections.requests import Effect, Request, Undo

MOST_A_MINUTE = 30
MOST_WAITING = 10

# The one error of the rules whose words hold nothing but what the player typed and sees.
_TELLS_NOTHING = "bad_die"


class TooFast(Refused):
    def __init__(self) -> None:
        super().__init__(
            "too_fast",
            "Your link takes {most} entries a minute, so this one was not recorded. Wait a little, and send it again.",
            most=MOST_A_MINUTE,
        )


class Masked(Refused):
    """The players would see the entry with its words left out, and its sender knows what they were."""

    def __init__(self) -> None:
        super().__init__(
            "masked",
            "It shares a word with a secret. The players would see that word left out, and its sender could guess why.",
        )


class Waiting(NamedTuple):
    """An earlier release kept no moment at which it was `sent`. With `masked`, it names something secret.

    `head_hash` is that of the last entry when it was sent.
    """

    intention: str
    link: Link
    request: Request
    declined: bool
    sent: Moment | None
    masked: bool
    head_hash: str | None

    def outdated(self, today: Reading) -> Refused | None:
        """Why it no longer means what it did when it was sent, if so."""
        return outdated(self.request, self.link.who, self.sent, self.head_hash, today)

    def minute(self, today: Reading) -> int | None:
        """The game time at which it would be recorded."""
        return place_today(today, self.link.who, self.sent)[0] if self.sent and has_place(self.request) else None

    def text(self, today: Reading) -> str:
        return foretold(self.request, self.link.who, today)


class Sent(NamedTuple):
    """An entry that came through a player's link."""

    entry: int
    link: Link


class Desk:
    def __init__(self, campaign: Receipted, keyring: Keyring, place: str, pulse: Pulse) -> None:
        self.campaign, self._keyring, self._place, self._pulse = campaign, keyring, place, pulse
        self._asked: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=MOST_A_MINUTE))
        self._counting, self._deciding = Lock(), Lock()

    @property
    def approves_first(self) -> bool:
        return bool(self._keyring.setting(self._place, "approves"))

    def approve_first(self, wanted: bool) -> None:
        self._keyring.set(self._place, "approves", "yes" * wanted)
        self._pulse.stir()

    def links(self) -> dict[str, Link]:
        return {link.key: link for link in self._keyring.own_links(self._place)}

    # The players' side.

    def count(self, link: Link) -> None:
        """Refusals count too."""
        with self._counting:
            asked, now = self._asked[link.key], time.monotonic()
            if len(asked) == MOST_A_MINUTE and now - asked[0] < 60:
                raise TooFast
            asked.append(now)

    def seat(self, link: Link, seen_by_players: Reading, *, to_undo: bool = False) -> Seat:
        status = seen_by_players.status()
        character = next((each for each in status.characters.values() if each.key == link.who), None)
        if character is None:
            raise Refused("own_gone", "Your character is no longer in this campaign. Ask the GM.")
        return Seat(character, status.info.rules, self._to_undo(link, seen_by_players) if to_undo else None)

    def take(self, link: Link, request: Request, intention: str) -> int | None:
        """Returns the entry, or None if it waits for the GM.

        So does whatever the rules refuse, or names a secret. Their reason may be a secret, and nobody is to try
        guesses unseen.
        """
        self._keyring.run("DELETE FROM waiting WHERE key = ? AND declined", link.key)
        waits, masked = self.approves_first, False
        try:
            entry = self._record(link, request, dry_run=waits).entry
            if not waits:
                return entry
        except (BadInput, Refused) as error:
            if error.code == _TELLS_NOTHING:
                raise
            masked = isinstance(error, Masked)
        if len(self.waiting(link)) >= MOST_WAITING:
            raise Refused("too_many_waiting", "{most} of your entries wait for the GM already.", most=MOST_WAITING)
        sent, head_hash = self.campaign.seen().read(lambda today: (moment_for(today, link.who), today.head_hash()))
        with self._deciding:
            # Those that are approved keep their row while any that was sent after them may still wait.
            self._keyring.run("DELETE FROM sent_at WHERE NOT EXISTS (SELECT 1 FROM waiting WHERE NOT declined)")
            self._keyring.run("DELETE FROM sent_on WHERE intention NOT IN (SELECT intention FROM waiting)")
            self._keyring.run("INSERT OR IGNORE INTO sent_at VALUES (?, ?, ?, ?)", intention, *sent, masked)
            self._keyring.run("INSERT OR IGNORE INTO sent_on VALUES (?, ?)", intention, head_hash)
            self._keyring.run(
                "INSERT OR IGNORE INTO waiting VALUES (?, ?, ?, 0)", intention, link.key, packed([request])
            )
        self._pulse.stir()
        return None

    def waiting(self, link: Link | None = None) -> list[Waiting]:
        """Oldest first. What was sent before a link was revoked is still the GM's to decide."""
        senders = [link] if link else [*self.links().values(), *self._keyring.revoked_links(self._place)]
        links = {each.key: each for each in senders}
        rows = self._keyring.run(
            "SELECT intention, key, form, declined, minute, last, masked, hash FROM waiting"
            " LEFT JOIN sent_at USING (intention) LEFT JOIN sent_on USING (intention) ORDER BY waiting.rowid"
        )
        return [
            Waiting(intention, links[key], request, bool(declined), last and Moment(minute, last), bool(masked), digest)
            for intention, key, form, declined, minute, last, masked, digest in rows
            if key in links
            for request in unpacked(form)
            if isinstance(request, Request)
        ]

    # The GM's side.

    def approve(self, intention: str, *, now: bool = False, deadly: bool = False) -> Outcome | None:
        """None if it was recorded before the page could take it off the list.

        It goes where it was sent, or else `now`. `deadly` is the GM's consent to a death in hindsight.
        """
        with self._deciding:
            waiting, outcome = self.undecided(intention), None
            if not self.campaign.recorded_for(intention):
                # An undo has no time, so it is the same request now as when it was sent.
                waited = None if now and not isinstance(waiting.request, Undo) else waiting
                request = replace(waiting.request, yes=deadly)
                try:
                    with acting_on(intention, waiting.link.key):
                        outcome = self._record(waiting.link, request, waited, may_mask=waiting.masked)
                except Masked:
                    # It has become a secret since. Now the GM is told, and the next Approve stands.
                    self._keyring.run("INSERT OR IGNORE INTO sent_at VALUES (?, NULL, NULL, 1)", intention)
                    self._keyring.run("UPDATE sent_at SET masked = 1 WHERE intention = ?", intention)
                    self._pulse.stir()
                    raise
            self._keyring.run("DELETE FROM waiting WHERE intention = ?", intention)
        self._pulse.stir()
        return outcome

    def is_overtaken(self, waiting: Waiting) -> bool:
        return self.campaign.seen().read(lambda today: self._placed(waiting.request, waiting, today)) != waiting.request

    def decline(self, intention: str) -> None:
        with self._deciding:
            self._keyring.run(
                "UPDATE waiting SET declined = 1 WHERE intention = ?", self.undecided(intention).intention
            )
        self._pulse.stir()

    def sent(self, today: Reading, links: dict[str, Link], most: int) -> Iterator[Sent]:
        """The latest entries that came through these links, newest first."""
        marks = ", ".join("?" * len(links))
        statement = f"SELECT last, hash, key FROM receipts WHERE key IN ({marks}) ORDER BY rowid DESC LIMIT ?"
        rows = self._keyring.run(statement, *links, most)
        return (Sent(entry, links[key]) for entry, digest, key in rows if holds(today, entry, digest))

    def claims(self, today: Reading, links: dict[str, Link]) -> Iterator[Sent]:
        """Each player's latest, unless it has been put aside."""
        for link in links.values():
            entry, _space, digest = self._keyring.setting(self._place, f"claim {link.who}").partition(" ")
            if entry and holds(today, int(entry), digest):
                yield Sent(int(entry), link)

    def put_aside(self, entry: int) -> None:
        statement = "DELETE FROM settings WHERE place = ? AND name GLOB 'claim *' AND value GLOB ?"
        self._keyring.run(statement, self._place, f"{entry} *")

    def undecided(self, intention: str) -> Waiting:
        for each in self.waiting():
            if each.intention == intention and not each.declined:
                return each
        raise Refused("decided", "That no longer waits: it was approved or declined already.")

    def _to_undo(self, link: Link, today: Reading) -> int | None:
        for last in self.sent(today, {link.key: link}, 1):
            found = today.show(last.entry)
            is_changed = found.corrections or found.row.undone or found.row.event.secret
            if not is_changed and not isinstance(found.row.event, events.Correction):
                return last.entry
        return None

    def _placed(self, request: Request, waited: Waiting, today: Reading) -> Request:
        if waited.sent is None:
            return request
        ahead = self._keyring.run(
            "SELECT receipts.last FROM receipts JOIN sent_at USING (intention)"
            " WHERE sent_at.rowid < (SELECT rowid FROM sent_at WHERE intention = ?)"
            " AND key IN (SELECT key FROM links WHERE place = ? UNION SELECT key FROM revoked WHERE place = ?)",
            waited.intention,
            self._place,
            self._place,
        )
        return placed(request, today, waited.link.who, waited.sent, {entry for (entry,) in ahead})

    def _record(
        self,
        link: Link,
        request: Request,
        waited: Waiting | None = None,
        *,
        may_mask: bool = False,
        dry_run: bool = False,
    ) -> Outcome:
        # Only an effect can name what the player does not see on their card.
        could_mask = not may_mask and isinstance(request, Effect)

        def work(transaction: Transaction) -> Outcome:
            # The GM may have renamed the character in secret.
            named = {"who": (transaction.info.name(link.who),)} if "who" in fields_of(type(request)) else {}
            own = replace(request, **named)
            if waited:
                if reason := waited.outdated(transaction.seen()):
                    raise reason
                own = self._placed(own, waited, transaction.seen())
            outcome = transaction.record(replace(own, by=link.player, typed=command_line(own)))
            if named and outcome.event.who != (link.who,):
                raise NotYours
            if could_mask and transaction.seen().entry(outcome.entry).event.secret:
                raise Masked
            if isinstance(outcome.event, events.Claim) and not dry_run:
                self._keyring.set(self._place, f"claim {link.who}", f"{outcome.entry} {transaction.head_hash}")
            return outcome

        outcome = self.campaign.batch(work, together=False, dry_run=dry_run)
        outcome.recorded = not dry_run
        return outcome
