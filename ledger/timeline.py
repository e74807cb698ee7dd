"""The entries in game order with their corrections applied, as known today or after an earlier entry."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import merge

from msgspec.structs import asdict, replace

from ledger.corrections import CorrectedEntry, Corrections, in_place_of
from ledger.entry import Entry
from ledger.events import DECODERS, Amend, Correction, Event, Redo, Routine, Session, Spend, Undo, topics_of
from ledger.game_order import BEGINNING, END, OPENING, Position
from ledger.store.entries import Entries, damaged_entry
from ledger.store.read_model import DamagedReadModel, ReadModel
from ledger.store.timeline_rows import TimelineRows, indexed_name
from ledger.time_shifts import AllShifts, Shifts

CORRECTION_TOPICS = topics_of(Correction)
# Their readings depend on other entries.
_ENTANGLED = (Correction, Spend)

Fact = tuple[int, Event]
Changes = list[tuple[CorrectedEntry, CorrectedEntry]]
"""Entries that read differently, before and after."""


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
    def __init__(self, model: ReadModel, known_at: int | None = None, later_changes: Changes | None = None) -> None:
        """The timeline as known after entry `known_at`. Giving `later_changes` spares it the work of finding them."""
        if later_changes is not None:
            self.later_changes = later_changes
        self.entries = model.entries
        self.rows = TimelineRows(model)
        self._known_at = known_at if known_at != self.entries.head else None
        self._foreseen: tuple[int, Correction, Changes] | None = None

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

    def several(self, numbers: Sequence[int]) -> list[CorrectedEntry]:
        """Like `corrected` for each of these entries, in one query. Those that are not yet recorded are left out."""
        stored = self.rows.several(numbers)
        try:
            return [self._earlier_readings.get(n) or stored[n] for n in numbers if 1 <= n <= self.last]
        except KeyError as error:
            raise DamagedReadModel from error

    def facts(self, after: Position = BEGINNING, until: Position = END) -> Iterator[Fact]:
        """What the projections fold: the entries that stand and are no corrections."""
        stored = self.rows.facts(after, until, self.last)
        if not self._earlier_readings:
            return stored
        changed = (
            (number, event)
            for number, event, undone in self._changed_between(after, until)
            if not undone and not isinstance(event, Correction)
        )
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

    def named(self, names: Collection[str]) -> list[CorrectedEntry]:
        """The entries whose `indexed_name` is one of these; undone ones too, and in no order."""
        items = self.several([*{*self.rows.named(names), *self._earlier_readings}])
        return [item for item in items if indexed_name(item.event) in names]

    def sessions(self, until: Position) -> list[int]:
        """The `session` entries that stand, in game order."""
        if any(isinstance(item.event, Session) for pair in self.later_changes for item in pair):
            return [item.number for item in self.in_order(until=until, topics=topics_of(Session)) if not item.undone]
        return self.rows.sessions(until, self.last)

    def next_difference(self, minute: int) -> Position:
        """Where, from this minute on, its facts first differ from today's."""
        index = bisect_left(self._differing_minutes, minute)
        return (self._differing_minutes[index], OPENING) if index < len(self._differing_minutes) else END

    @cached_property
    def _differing_minutes(self) -> list[int]:
        if self._known_at is None:
            return []
        minutes = {item.event.at for pair in self.later_changes for item in pair}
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

    def shifts_of(self, numbers: Collection[int]) -> list[tuple[int, Shifts]]:
        """The shifts that may have moved these entries, each with the entry that made it."""
        return self._shifts(min(numbers), self.last, max(numbers)) if numbers else []

    def add(self, entry: Entry, event: Event) -> Changes:
        """Indexes the next entry. Returns the earlier entries that now read differently."""
        changes = self.changed_by(entry.number, event)
        self.rows.add(CorrectedEntry(entry.number, event), entry.fields_of(event), entry)
        for _before, after in changes:
            self.rows.update(after)
        if entry.copy_of and isinstance(event, Spend):
            # They were spent in another copy, which may not have known that their rest is undone.
            self.rows.update(self._reread({entry.number: event}, entry.number)[0])
        return self._shift(entry.number, entry.shifts, changes) if entry.shifts else changes

    def changed_by(self, number: int, correction: Event) -> Changes:
        """What a correction would change as the next entry, before any shifts of its own. Nothing is written.

        Any other entry changes no earlier one.
        """
        if not isinstance(correction, Correction):
            return []
        if self._foreseen is None or self._foreseen[:2] != (number, correction):
            readings = self._simply_amended(correction)
            readings = readings or self._reread(self._reached_by([correction]), number - 1, (number, correction))
            pairs = ((self.rows.get(after.number), after) for after in readings)
            changes = [(before, after) for before, after in pairs if before and _reading(before) != _reading(after)]
            self._foreseen = number, correction, changes
        return self._foreseen[2]

    def _shift(self, by: int, shifts: Shifts, corrected: Changes) -> Changes:
        made, changes = AllShifts([(by, shifts)]), {pair[0].number: pair for pair in corrected}
        items = {item.number: item for first, last in shifts.ranges for item in self.rows.numbered(first, last)}
        shifted = [CorrectedEntry(n, made.applied(n, event), undone) for n, event, undone in items.values()]
        self.rows.update_times(shifted)
        for before, after in zip(items.values(), shifted, strict=True):
            earlier = changes.get(after.number)
            changes[after.number] = earlier[0] if earlier else before, after
        return list(changes.values())

    def _shifts(self, after: int, last: int, reaching: int) -> list[tuple[int, Shifts]]:
        found = []
        for number in self.rows.with_shifts(after, last, reaching):
            if (shifts := next(self.entries.chained(number, number)).shifts) is None:
                raise DamagedReadModel
            found.append((number, shifts))
        return found

    def for_everyone(self, number: int) -> Event:
        """An entry as it would read if no undo had taken anyone out of it."""
        event = original_event(self.entries, number)
        assert event is not None
        redo = Redo(at=event.at, order=event.order, targets=(number,))
        return self._reread({number: event}, self.last, (self.last + 1, redo))[0].event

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
        fact = fact if correction.moved else in_place_of(before.event, fact)
        dice = (
            item._replace(event=replace(item.event, at=fact.end)) for item in children if isinstance(item.event, Spend)
        )
        return [CorrectedEntry(before.number, fact), *dice]

    @cached_property
    def corrected_later(self) -> dict[int, Event]:
        """The entries, as first recorded, that corrections made after `known_at` have touched."""
        later = (original_event(self.entries, n) for n in self.rows.numbers_after(self.last, CORRECTION_TOPICS))
        reached = self._reached_by(event for event in later if isinstance(event, Correction))
        return {number: event for number, event in reached.items() if number <= self.last}

    @cached_property
    def later_changes(self) -> Changes:
        """The entries that have been corrected or shifted after `known_at`: as they read then, and as they do today."""
        if self._known_at is None:
            return []
        later = AllShifts(self._shifts(self.last, self.entries.head, self.last))
        singled_out = {n: e for n in later.singled_out if n <= self.last and (e := original_event(self.entries, n))}
        originals = self.corrected_later | singled_out
        changes = [
            (item, today) for item in self._reread(originals, self.last) if (today := self.rows.get(item.number))
        ]
        return changes + [
            (CorrectedEntry(today.number, replace(today.event, at=today.event.at - minutes), today.undone), today)
            for first, last, minutes in later.runs()
            for today in self.rows.numbered(first, min(last, self.last))
            if today.number not in originals
        ]

    @cached_property
    def _earlier_readings(self) -> dict[int, CorrectedEntry]:
        return {then.number: then for then, _today in self.later_changes}

    def _changed_between(self, after: Position, until: Position) -> list[CorrectedEntry]:
        items = self._changed_in_order
        return items[bisect_right(items, after, key=position_of) : bisect_right(items, until, key=position_of)]

    @cached_property
    def _changed_in_order(self) -> list[CorrectedEntry]:
        return sorted(self._earlier_readings.values(), key=position_of)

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

    def _reread(self, originals: dict[int, Event], last: int, *coming: tuple[int, Correction]) -> list[CorrectedEntry]:
        """Reads entries through their corrections and shifts up to the entry `last`, and any that is `coming`."""

        def original(number: int) -> Event | None:
            return originals.get(number) or original_event(self.entries, number)

        def read(numbers: Collection[int]) -> list[CorrectedEntry]:
            shifts = AllShifts(self._shifts(min(numbers), last, max(numbers)))
            corrections = Corrections([*self.corrections_since(numbers), *coming], shifts)
            return [corrections.read(number, event, original) for number, event in sorted(originals.items())]

        items = read(originals) if originals else []
        # Hit dice follow their rest, which an amendment may have changed; so its corrections count too.
        rests = {item.event.rest for item in items if isinstance(item.event, Spend)} - originals.keys()
        return read([*originals, *rests]) if rests else items


def _reading(item: CorrectedEntry) -> tuple[object, ...]:
    # Equality of models also compares which fields were spelled out, which is no difference here.
    return item.undone, item.event.topic, asdict(item.event)
