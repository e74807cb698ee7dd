"""The entries themselves: their numbering, their schema, and the hashes that chain them."""

from typing import Literal

import msgspec

from ledger import events
from ledger.entry import Entry, canonical_json, parse_entry
from ledger.errors import StorageError
from ledger.store.entries import Entries
from projections.engine.rules.model import rule_set_of
from projections.snapshots.history import calendar_of

Code = Literal["missing", "unreadable", "altered", "altered_or_previous", "rehashed", "rewritten", "invalid"]

EVERY_NUMBER = 2**62


class Fault(msgspec.Struct):
    """The first entry that is not as it was recorded."""

    entry: int
    code: Code


class Chain(msgspec.Struct):
    """The result of checking the hashes. `length` entries are sound, and the last of them has the hash `head`."""

    length: int = 0
    head: str = ""
    fault: Fault | None = None


def checked_chain(entries: Entries, last: int = EVERY_NUMBER) -> Chain:
    chain = Chain()
    for number, topic, stored in entries.stored(1, last):
        expected = chain.length + 1
        verdict = _judged(number, topic, stored, chain.head) if number == expected else "missing"
        if not isinstance(verdict, Entry):
            chain.fault = Fault(expected, verdict)
            break
        chain.length, chain.head = number, verdict.hash
    if not chain.length and not chain.fault:
        chain.fault = Fault(1, "missing")
    return chain


def _judged(number: int, topic: str, stored: bytes, previous_hash: str) -> Entry | Code:
    try:
        entry = parse_entry(stored)
    except (msgspec.MsgspecError, ValueError, TypeError, RecursionError):
        return "unreadable"
    # Another spelling, such as a key given twice, could read differently to the database than to the hash.
    if (entry.number, entry.type) != (number, topic) or canonical_json(entry) != stored:
        return "altered"
    if entry.hash != entry.hash_after(previous_hash):
        return "altered_or_previous" if previous_hash else "altered"
    try:
        _check_contents(entry.checked())
    except (ValueError, msgspec.MsgspecError, StorageError):
        return "invalid"
    return entry


def _check_contents(event: events.Event) -> None:
    fact = event.fact if isinstance(event, events.Amend) else event
    if isinstance(fact, events.Adoption):
        rule_set_of(fact.rules)
    if isinstance(fact, events.New):
        calendar_of(fact)
