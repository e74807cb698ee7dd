"""Requests that correct earlier entries."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Annotated

from ledger import events, game_order
from ledger.corrections import CorrectedEntry, Corrections
from ledger.errors import BadInput, Refused
from ledger.name_matching import caseless
from ledger.number_parsing import is_in_words
from ledger.timeline import Fact
from projections.command_fields import CORRECTING, About, Field
from projections.engine.name_lookup import Who
from projections.requests.base import Request
from projections.requests.common_fields import PLACING, Whole
from projections.requests.event_builder import CommonFields, EventBuilder, Keys
from projections.snapshots.history import History

Entries = Whole | range
"""An entry's number, or a range of them: as a `range`, or as text such as `5..9`. Or a scene, in words."""

ENTRIES = Field("entry", "Entries", "A number, a range such as 5..9, or a scene or fight.", shape="REF|N..M")
ENTRY = Field("entry", "Entry")
# People say these for a bare undo, and do not mean a scene called "The Last Stand".
_THE_LAST = ("last", "last entry", "the last entry", "последнее", "последнюю", "последнюю запись", "последнее действие")
# How far back `redo` looks for the undo of a scene that is named in words.
_UNDOS_SEARCHED = 20


class Correction(Request, kw_only=True):
    def common(self, draft: EventBuilder, first_target: int) -> CommonFields:
        target = draft.corrected(first_target).event
        draft.keeps_times |= self.keep_times
        common = draft.common_at(self, (target.at, game_order.beside(target.order, draft.number)))
        # It is only listed there.
        common["stated"] = None
        return common

    def check_unplaced(self) -> None:
        if self.is_placed:
            raise BadInput(
                "placed_correction",
                "An undo or a redo does not happen at a game time. Leave out the time or place that you gave it.",
            )


class Undo(Correction):
    """Takes entries back. With no `entries`: the newest that stands, or the whole run or import that it came with."""

    command = "undo"
    about = About(
        CORRECTING,
        "Undo",
        "отменить",
        "Take entries back.",
        "With nothing named, it takes back the last thing that you recorded, even a whole import. Typed "
        "again, it takes back the one before. If you name a scene or a fight, all of it is taken back.",
        arguments=("entries",),
        omits=PLACING,
    )
    entries: Annotated[tuple[Entries, ...], ENTRIES._replace(kind="words")] = ()
    only: Annotated[Who, Field("characters", "Only for", "Only for these characters.", "только")] = ""

    def event(self, draft: EventBuilder) -> events.Event:
        self.check_unplaced()
        numbers = self._numbers(draft)
        items = [_standing(draft, number) for number in dict.fromkeys(numbers)] or [_newest(draft)]
        targets = [item.number for item in items]
        common = self.common(draft, targets[0])
        if self.only:
            for item in items:
                if isinstance(item.event, events.Correction) or not item.event.who:
                    raise BadInput(
                        "names_nobody", "Entry {number} names nobody. Leave out {field.only}.", number=item.number
                    )
            named = [key for item in items for key in item.event.who]
            named += (found.who for found in draft.history.findings("taken_in") if found.entry in targets)
            common["who"] = self._only(draft, tuple(dict.fromkeys(named)))
        elif not numbers and targets[0] < (draft.batch or draft.number):
            # Inside a run, a bare undo means the line before, not the run so far.
            targets = [number for number in draft.history.timeline.rows.batch_of(targets[0]) if number != 1]
        camps = _camps_left_behind(draft, items, targets, common["who"])
        if common["who"] and any(set(draft.corrected(camp).event.who) - set(common["who"]) for camp in camps):
            # The camp still names those who were taken out of its wake before, and would reopen for them.
            if any(set(item.event.who) - set(common["who"]) for item in items):
                raise Refused(
                    "last_of_a_night",
                    "That would leave nobody in the night that began with entry {number}. Undo the night by itself.",
                    number=camps[0],
                )
            common["who"] = ()
        targets += camps
        for item in items:
            check_camp_is_open(draft, item, targets)
        return events.Undo(**common, targets=tuple(targets))

    def _numbers(self, draft: EventBuilder) -> list[int]:
        if caseless(" ".join(map(str, self.entries))) in _THE_LAST:
            return []
        if not self.entries or not is_in_words(self.entries[0]):
            return [number for typed in self.entries for number in numbers_named(draft, typed)]
        facts = facts_in(draft.history, " ".join(map(str, self.entries)))
        if self.only:
            only = self._only(draft, tuple(dict.fromkeys(key for _, event in facts for key in event.who)))
            facts = [fact for fact in facts if set(only) & set(fact[1].who)] or facts
        return [number for number, _ in facts]

    def _only(self, draft: EventBuilder, among: Keys) -> Keys:
        """The keys of those for whom the entries are undone.

        Someone whose joining is undone is no longer in the campaign, though entries still name them.
        """
        typed = {caseless(name) for name in ([self.only] if isinstance(self.only, str) else self.only)}
        gone = tuple(key for key in among if key not in draft.state.characters and caseless(key) in typed)
        return gone if len(gone) == len(typed) else draft.some_of(self.only, among)


class Redo(Correction):
    """Takes an undo back: with no `entry`, the newest that is still in force."""

    command = "redo"
    about = About(
        CORRECTING,
        "Redo",
        "вернуть",
        "Restore what was undone.",
        "With nothing named, it brings back what you undid last.",
        arguments=("entry",),
        omits=PLACING,
    )
    entry: Annotated[Whole | None, ENTRY] = None

    def event(self, draft: EventBuilder) -> events.Event:
        self.check_unplaced()
        timeline = draft.history.timeline
        if self.entry is None:
            undos = timeline.rows.newest_standing(draft.number, events.topics_of(events.Undo))
        elif is_in_words(self.entry):
            return self._of_episode(draft, self.entry)
        else:
            item = draft.corrected(self.entry)
            if Corrections(timeline.corrections_since([item.number])).undos_of(item.number):
                return events.Redo(**self.common(draft, item.number), targets=_with_its_night(draft, item))
            if item.undone and isinstance(item.event, events.Spend):
                raise Refused(
                    "undone_with_rest",
                    "Entry {number} was undone with its rest. Restore the rest.",
                    remedies=[Redo(item.event.rest)],
                    number=item.number,
                )
            undos = iter([item])
        for number, undo, _ in undos:
            if isinstance(undo, events.Undo):
                corrections = Corrections(timeline.corrections_since(undo.targets))
                if targets := tuple(target for target in undo.targets if number in corrections.undos_of(target)):
                    return events.Redo(**self.common(draft, targets[0]), targets=targets, undo=number)
        raise _nothing_to_redo()

    def _of_episode(self, draft: EventBuilder, typed: Whole) -> events.Event:
        """The redo of what some words name.

        What is undone has no name today, so it is looked for as the ledger stood before each undo.
        """
        timeline = draft.history.timeline
        undos = timeline.rows.newest_standing(draft.number, events.topics_of(events.Undo))
        for number, undo, _ in islice(undos, _UNDOS_SEARCHED):
            assert isinstance(undo, events.Undo)
            with suppress(BadInput):
                inside = dict(facts_in(History(draft.history.model, known_at=number - 1), typed))
                corrections = Corrections(timeline.corrections_since(undo.targets))
                if targets := tuple(n for n in undo.targets if n in inside and number in corrections.undos_of(n)):
                    return events.Redo(**self.common(draft, targets[0]), targets=targets, undo=number)
        draft.history.episode(typed)
        raise _nothing_to_redo()


def facts_in(history: History, typed: Whole) -> list[Fact]:
    return history.outline.facts_in(history.episode(typed))


def _nothing_to_redo() -> Refused:
    return Refused("nothing_to_redo", "There is nothing undone to restore there.")


def numbers_named(draft: EventBuilder, typed: Entries) -> Sequence[int]:
    if is_in_words(typed):
        return [number for number, _ in facts_in(draft.history, str(typed))]
    first, *others = (typed.start, typed.stop - 1) if isinstance(typed, range) else str(typed).split("..", 1)
    numbers = range(draft.corrected(first).number, draft.corrected(others[0] if others else first).number + 1)
    if not numbers:
        raise BadInput("backward_range", "The range runs backwards. Write the lower number first, like 5..9.")
    return numbers


def check_not_first(number: int) -> None:
    if number == 1:
        raise Refused(
            "first_entry",
            "Entry 1 begins the campaign, and cannot be changed. Other rules can follow right after it.",
        )


def _standing(draft: EventBuilder, number: int) -> CorrectedEntry:
    check_not_first(number)
    item = draft.corrected(number)
    if item.undone:
        raise Refused("already_undone", "Entry {number} is undone.", remedies=[Redo(number)], number=number)
    return item


def standing_fact(draft: EventBuilder, number: int) -> CorrectedEntry:
    if isinstance(draft.corrected(number).event, events.Correction):
        raise BadInput(
            "is_a_correction",
            "Entry {number} is itself a correction. Undo it, or correct the entry that it changed.",
            remedies=[Undo((number,))],
            number=number,
        )
    return _standing(draft, number)


def _newest(draft: EventBuilder) -> CorrectedEntry:
    for item in draft.history.timeline.rows.newest_standing(draft.number):
        # An undo is passed over, unless it came with an earlier run, account or merge, which goes as a whole.
        takes_back = isinstance(item.event, events.Undo | events.Redo)
        if item.number != 1 and not (takes_back and draft.history.entry(item.number).batch in (None, draft.batch)):
            return item
    raise Refused("nothing_to_undo", "There is nothing left to undo.")


def _camps_left_behind(draft: EventBuilder, items: list[CorrectedEntry], targets: list[int], only: Keys) -> list[int]:
    """The camps that undoing these wakes would reopen, though the game has gone on since."""
    wakes = {
        number: rest.camp
        for number, rest, _ in items
        if isinstance(rest, events.Rest)
        and rest.camp
        and rest.camp not in targets
        and set(only or rest.who) >= set(rest.who)
    }
    if not wakes:
        return []
    undoing = set(targets)
    standing = draft.history.timeline.rows.newest_standing(draft.number)
    newest = next(
        n for n, event, _ in standing if n not in undoing and not isinstance(event, events.Undo | events.Redo)
    )
    return [camp for wake, camp in wakes.items() if wake < newest and not draft.corrected(camp).undone]


def _with_its_night(draft: EventBuilder, item: CorrectedEntry) -> tuple[int, ...]:
    """An undone entry, with the other half of a camp and its wake if one undo took both."""
    timeline, event = draft.history.timeline, item.event
    others = timeline.rows.children([item.number]) if isinstance(event, events.Camp) else []
    others += [event.camp] if isinstance(event, events.Rest) and event.camp else []
    corrections = Corrections(timeline.corrections_since([item.number, *others]))
    undos = corrections.undos_of(item.number).keys()
    return item.number, *(other for other in others if undos & corrections.undos_of(other).keys())


def check_camp_is_open(draft: EventBuilder, item: CorrectedEntry, also_changed: list[int]) -> None:
    if isinstance(item.event, events.Camp):
        for number in draft.history.timeline.rows.children([item.number]):
            if number not in also_changed and not draft.corrected(number).undone:
                raise Refused(
                    "camp_is_over",
                    "That camp has become the rest in entry {number}. Correct that entry.",
                    remedies=[Undo((item.number, number))],
                    number=number,
                )
