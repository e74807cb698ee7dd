"""Two copies of a campaign, side by side: which entries they share, and which only one of them has."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from ledger import events, limits
from ledger.corrections import Corrections
from ledger.entry import Entry, canonical_json
from ledger.errors import BadInput
from projections.import_origins import messages_in, shared_part
from projections.imports.merge.id_mapping import NUMBER_FIELDS, orders_in

_CORRECTIONS = set(events.topics_of(events.Correction))


def identity(entry: Entry) -> str:
    """What identifies an entry in every copy that has it, under whatever number."""
    return entry.copy_of or entry.hash


class CopyComparison:
    """The entries of two copies, sorted into those that they share and those that only one has.

    They are the very same up to the entry `fork`, of which only the `orders` are kept.

    Past it, `numbers` gives our number for each of their entries that we have too. A merge that was taken back
    counts for nothing on either side: it can be made again, and its undo never reaches the copy that it came from.
    """

    def __init__(self, ours: Iterable[Entry], theirs: Iterable[Entry]) -> None:
        self.fork = 0
        self.orders: set[str] = set()
        self.ours: dict[int, Entry] = {}
        self.theirs: dict[int, Entry] = {}
        for own, other in zip_longest(ours, theirs):
            if own and other and own.hash == other.hash:
                self.fork = own.number
                self.orders.update(orders_in(own))
            elif not self.fork:
                raise _another_campaign(own, other)
            else:
                self._keep(own, other)

        ours_withdrawn, theirs_withdrawn = _withdrawn(self.ours), _withdrawn(self.theirs)
        known = {identity(entry): number for number, entry in self.ours.items() if number not in ours_withdrawn}
        self.numbers = {n: known[identity(entry)] for n, entry in self.theirs.items() if identity(entry) in known}
        held = {number for theirs, number in self.numbers.items() if theirs not in theirs_withdrawn}
        only_ours = {n: e for n, e in self.ours.items() if n not in held and n not in ours_withdrawn and _travels(e)}
        only_theirs = [
            e for n, e in self.theirs.items() if n not in self.numbers and n not in theirs_withdrawn and _travels(e)
        ]

        imported: defaultdict[bytes, list[int]] = defaultdict(list)
        for number, entry in reversed(only_ours.items()):
            imported[_as_imported(entry)].append(number)
        for entry in only_theirs:
            if (row := _as_imported(entry)) and imported[row]:
                self.numbers[entry.number] = only_ours.pop(imported[row].pop()).number
        self.only_ours = list(only_ours.values())
        self.only_theirs = [entry for entry in only_theirs if entry.number not in self.numbers]

    def _keep(self, own: Entry | None, other: Entry | None) -> None:
        for entry, tail in ((own, self.ours), (other, self.theirs)):
            if entry:
                tail[entry.number] = entry
            if len(tail) > limits.ENTRIES_MERGED:
                raise BadInput(
                    "too_far_apart",
                    "The copies are more than {most} entries apart, which is too many to merge. Go on with one.",
                    most=limits.ENTRIES_MERGED,
                )


def corrections_among(entries: Iterable[Entry]) -> Iterator[tuple[int, events.Correction]]:
    parsed = ((entry.number, entry.parsed()) for entry in entries if entry.type in _CORRECTIONS)
    return ((number, event) for number, event in parsed if isinstance(event, events.Correction))


def _travels(entry: Entry) -> bool:
    """Whether a merge takes this entry over. Each copy works out the times of a merge for itself."""
    return entry.type != events.Retime.topic


def _withdrawn(tail: dict[int, Entry]) -> set[int]:
    """The undos of whole merges, and the entries that they keep undone."""
    merges: dict[int | None, set[int]] = {entry.batch: set() for entry in tail.values() if entry.copy_of}
    for entry in tail.values():
        merges.get(entry.batch, set()).add(entry.number)
    made = dict(corrections_among(tail.values())) if merges else {}
    corrections, found = Corrections(made.items()), set()
    for number, undo in made.items():
        if isinstance(undo, events.Undo) and not undo.who and set(undo.targets) in merges.values():
            found |= {number, *(target for target in undo.targets if number in corrections.undos_of(target))}
    return found


def _as_imported(entry: Entry) -> bytes:
    """What tells that both copies have imported one row of a file. Empty for an entry that was typed."""
    if not entry.origin or entry.type in _CORRECTIONS:
        return b""
    stored = entry.current_fields()
    if messages := messages_in(entry.origin):
        # Two releases may word one chat message differently.
        return canonical_json([messages[0], entry.type, stored.get("who")])
    fields: dict[str, Any] = {key: stored[key] for key in stored.keys() - {"order", "woke", *NUMBER_FIELDS}}
    return canonical_json([shared_part(entry.origin), entry.type, fields])


def _another_campaign(own: Entry, other: Entry) -> BadInput:
    return BadInput(
        "another_campaign",
        'That is the campaign "{other}", begun {other_day}, and no copy of "{own}", begun {own_day}. Nothing was'
        " merged. Name the campaign that it was copied from.",
        other=other.event["name"],
        other_day=other.recorded[:10],
        own=own.event["name"],
        own_day=own.recorded[:10],
    )
