"""The entries in game order with their corrections applied, as known today or after an earlier entry."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from heapq import merge

from msgspec.structs import asdict, replace

from ledger.corrections import CorrectedEntry, Corrections
from ledger.entry import Entry
from ledger.events import DECODERS, Amend, Correction, Event, Routine, Spend, Undo, topics_of
from ledger.order import BEGINNING, END, OPENING, Position
from ledger.store.entries import Entries, damaged_entry
from ledger.store.read_model import DamagedReadModel, ReadModel
from ledger.store.timeline_rows import TimelineRows

CORRECTION_TOPICS = topics_of(Correction)
# Their readings depend on other entries.
_ENTANGLED = (Correction, Spend)

Fact = tuple[int, Event]


def position_of(numbered: Fact | CorrectedEntry) -> Position:
    return numbered[1].position


def event_of(entry: Entry) -> Event:
    try:
        return entry.checked()
    except ValueError as error:
        raise damaged_entry(entry.number) from error


def original_event(entries: Entries, number: int) -> Event | None:
    return event_of(next(entries.chained(number, number))) if number <= entries.head else None


class Timeline:
    def __init__(self, model: ReadModel, known_at: int | None = None) -> None:
        self.entries = model.entries
        self.rows = TimelineRows(model)
        self._known_at = known_at if known_at != self.entries.head else None

    @property
    def last(self) -> int:
        return self._known_at or self.entries.head

    def corrected(self, number: int) -> CorrectedEntry | None:
        if not 1 <= number <= self.last:
            return None
        found = self._earlier_readings.get(number) or self.rows.get(number)
        if found is None:
            raise DamagedReadModel
        return found

    def facts(self, after: Position = BEGINNING, until: Position = END) -> Iterator[Fact]:
        """What the projections fold: the entries that stand and are no corrections."""
        stored = self.rows.facts(after, until, self.last)
        if not self._earlier_readings:
            return stored
        changed = [
            (number, event)
            for number, event, undone in self._changed_between(after, until)
            if not undone and not isinstance(event, Correction)
        ]
        return merge((fact for fact in stored if fact[0] not in self._earlier_readings), changed, key=position_of)

    def in_order(
        self,
        after: Position = BEGINNING,
        until: Position = END,
        *,
        backwards: bool = False,
        topics: Collection[str] = (),
        who: Collection[str] = (),
    ) -> Iterator[CorrectedEntry]:
        """Every entry, undone ones and corrections included; narrowed to some kinds or characters if given."""
        stored = self.rows.in_game_order(self.last, after, until, backwards=backwards, topics=topics, who=who)
        if not self._earlier_readings:
            return stored
        changed = [
            item
            for item in self._changed_between(after, until)
            if (not topics or item.event.topic in topics) and (not who or set(who) & set(item.event.who))
        ]
        unchanged = (item for item in stored if item.number not in self._earlier_readings)
        return merge(unchanged, changed[:: -1 if backwards else 1], key=position_of, reverse=backwards)

    def next_difference(self, minute: int) -> Position:
        """Where, from this minute on, its facts first differ from today's."""
        index = bisect_left(self._differing_minutes, minute)
        return (self._differing_minutes[index], OPENING) if index < len(self._differing_minutes) else END

    @cached_property
    def _differing_minutes(self) -> list[int]:
        if self._known_at is None:
            return []
        today = filter(None, map(self.rows.get, self._earlier_readings))
        minutes = [item.event.at for item in (*self._earlier_readings.values(), *today)]
        # Of the later entries, those past this timeline's last all come to the same: it ends there.
        latest = next(self.in_order(backwards=True), None)
        if latest is None:
            raise DamagedReadModel
        last = max([*minutes, latest.event.at])
        return sorted([*minutes, *self.rows.minutes_after(self._known_at, last + 1)])

    def corrections_since(self, numbers: Iterable[int]) -> list[tuple[int, Correction]]:
        """The corrections of these entries, and the corrections of those, oldest first."""
        found: dict[int, Correction] = {}
        targets = list(numbers)
        while targets:
            targets = [n for n in self.rows.corrections_of(targets) if n <= self.last and n not in found]
            for number, topic, json in self.entries.events_numbered(targets) if targets else ():
                try:
                    event = DECODERS[topic](json)
                except (ValueError, KeyError) as error:
                    raise damaged_entry(number) from error
                if isinstance(event, Correction):
                    found[number] = event
            if not all(number in found for number in targets):
                raise DamagedReadModel
        return sorted(found.items())

    def add(self, entry: Entry, event: Event) -> list[tuple[CorrectedEntry, CorrectedEntry]]:
        """Indexes the next entry. Returns the earlier entries that now read differently, before and after."""
        self.rows.add(CorrectedEntry(entry.number, event), entry.event, entry.batch, entry.origin)
        if not isinstance(event, Correction):
            if entry.copy_of and isinstance(event, Spend):
                # They were spent in another copy, which may not have known that their rest is undone.
                self.rows.update(self._reread({entry.number: event})[0])
            return []
        changes = []
        for after in self._simply_amended(event) or self._reread(self._reached_by([event])):
            before = self.rows.get(after.number)
            if before and _reading(before) != _reading(after):
                self.rows.update(after)
                changes.append((before, after))
        return changes

    def _simply_amended(self, correction: Correction) -> list[CorrectedEntry]:
        """The new reading, where no earlier correction bears on it: so a pile of amendments is not read each time."""
        if not (isinstance(correction, Amend) and correction.brings_back and len(correction.targets) == 1):
            return []
        before, fact = self.rows.get(correction.targets[0]), correction.fact
        if not before or before.undone or any(isinstance(each, _ENTANGLED) for each in (before.event, fact)):
            return []
        children = list(filter(None, map(self.rows.get, self.rows.children([before.number]))))
        # An undo for some of the party bears on who a routine is for, and on whose hit dice stand.
        may_be_partly_undone = children or isinstance(before.event, Routine) or isinstance(fact, Routine)
        if may_be_partly_undone and self.rows.is_corrected_by(before.number, topics_of(Undo)):
            return []
        at, order = fact.position if correction.moved else before.event.position
        fact = replace(fact, at=at, order=order)
        dice = (
            item._replace(event=replace(item.event, at=fact.end)) for item in children if isinstance(item.event, Spend)
        )
        return [CorrectedEntry(before.number, fact), *dice]

    @cached_property
    def _earlier_readings(self) -> dict[int, CorrectedEntry]:
        """The entries that corrections made after `known_at` have touched, as they read before."""
        if self._known_at is None:
            return {}
        later = (original_event(self.entries, n) for n in self.rows.numbers_after(self.last, CORRECTION_TOPICS))
        reached = self._reached_by(event for event in later if isinstance(event, Correction))
        return {item.number: item for item in self._reread({n: e for n, e in reached.items() if n <= self.last})}

    def _changed_between(self, after: Position, until: Position) -> list[CorrectedEntry]:
        inside = (item for item in self._earlier_readings.values() if after < item.event.position <= until)
        return sorted(inside, key=position_of)

    def _reached_by(self, corrections: Iterable[Correction]) -> dict[int, Event]:
        """The entries, as first recorded, whose reading these corrections may change."""
        reached: dict[int, Event] = {}
        waiting = [target for correction in corrections for target in correction.targets]
        while waiting:
            fresh = {n: e for n in set(waiting) - reached.keys() if (e := original_event(self.entries, n))}
            reached |= fresh
            waiting = self.rows.children(fresh)
            waiting += (n for event in fresh.values() if isinstance(event, Correction) for n in event.targets)
        return reached

    def _reread(self, originals: dict[int, Event]) -> list[CorrectedEntry]:
        def original(number: int) -> Event | None:
            return originals.get(number) or original_event(self.entries, number)

        def read() -> list[CorrectedEntry]:
            return [corrections.read(number, event, original) for number, event in sorted(originals.items())]

        corrections = Corrections(self.corrections_since(originals))
        items = read()
        # Hit dice follow their rest, which an amendment may have changed; so its corrections count too.
        rests = {item.event.rest for item in items if isinstance(item.event, Spend)} - originals.keys()
        if rests:
            corrections = Corrections(self.corrections_since([*originals, *rests]))
            items = read()
        return items


def _reading(item: CorrectedEntry) -> tuple[object, ...]:
    # Equality of models also compares which fields were spelled out, which is no difference here.
    return item.undone, item.event.topic, asdict(item.event)
