"""Requests that correct earlier entries."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Annotated

from msgspec.structs import replace

from ledger import events, order
from ledger.clock import parse_duration
from ledger.corrections import CorrectedEntry, Corrections
from ledger.errors import BadInput, Refused
from ledger.numbers import entry_number
from ledger.order import Position
from ledger.text import bounded, caseless, shortened
from ledger.timeline import Fact, position_of
from projections.engine.names import Who, keys_named
from projections.fields import CORRECTING, About, Field
from projections.requests.base import Request
from projections.requests.drafting import Common, Draft, Keys
from projections.requests.health import Damage, Heal
from projections.requests.shared import PLACING, Duration, Whole
from projections.snapshots.history import History, is_in_words
from projections.snapshots.secrecy import Secrets

Entries = Whole | range
"""An entry's number, or a range of them: as a `range`, or as text such as `5..9`. Or a scene, in words."""

_ENTRIES = Field("entry", "Entries", "A number, a range such as 5..9, or a scene or fight.", shape="REF|N..M")
_ENTRY = Field("entry", "Entry")
# How far back `redo` looks for the undo of a scene that is named in words.
_UNDOS_SEARCHED = 20


class Correction(Request, kw_only=True):
    def common(self, draft: Draft, first_target: int) -> Common:
        target = draft.corrected(first_target).event
        return draft.common_at(self, (target.at, order.beside(target.order, draft.number)))

    def check_unplaced(self) -> None:
        if self.is_placed:
            raise BadInput("placed_correction", "An undo or redo has no time of its own. Leave out its placing.")


class Undo(Correction):
    """With no `entries`: the newest that stands, or the whole run or import that it came with."""

    command = "undo"
    about = About(
        CORRECTING,
        "Undo",
        "отменить",
        "Take entries back.",
        "Alone: the newest entry that is no undo or redo, or the whole run or import that it came with."
        " A scene or a fight goes whole.",
        arguments=("entries",),
        omits=PLACING,
    )
    entries: Annotated[tuple[Entries, ...], _ENTRIES._replace(kind="words")] = ()
    only: Annotated[Who, Field("characters", "Only for", "Only for these characters.", "только")] = ""

    def event(self, draft: Draft) -> events.Event:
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
            _check_camp_is_open(draft, item, targets)
        return events.Undo(**common, targets=tuple(targets))

    def _numbers(self, draft: Draft) -> list[int]:
        if not self.entries or not is_in_words(self.entries[0]):
            return [number for typed in self.entries for number in _numbers(draft, typed)]
        facts = _facts_in(draft.history, " ".join(map(str, self.entries)))
        if self.only:
            only = self._only(draft, tuple(dict.fromkeys(key for _, event in facts for key in event.who)))
            facts = [fact for fact in facts if set(only) & set(fact[1].who)] or facts
        return [number for number, _ in facts]

    def _only(self, draft: Draft, among: Keys) -> Keys:
        """Someone whose joining is undone is no longer in the campaign, though entries still name them."""
        typed = {caseless(name) for name in ([self.only] if isinstance(self.only, str) else self.only)}
        gone = tuple(key for key in among if key not in draft.state.characters and caseless(key) in typed)
        return gone if len(gone) == len(typed) else draft.some_of(self.only, among)


class Redo(Correction):
    """With no `entry`: takes back the newest undo that is still in force."""

    command = "redo"
    about = About(
        CORRECTING,
        "Redo",
        "вернуть",
        "Restore what was undone.",
        "Alone: takes back the newest undo.",
        arguments=("entry",),
        omits=PLACING,
    )
    entry: Annotated[Whole | None, _ENTRY] = None

    def event(self, draft: Draft) -> events.Event:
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

    def _of_episode(self, draft: Draft, typed: Whole) -> events.Event:
        """What is undone has no name today, so it is looked for as the ledger stood before each undo."""
        timeline = draft.history.timeline
        undos = timeline.rows.newest_standing(draft.number, events.topics_of(events.Undo))
        for number, undo, _ in islice(undos, _UNDOS_SEARCHED):
            assert isinstance(undo, events.Undo)
            with suppress(BadInput):
                inside = dict(_facts_in(History(draft.history.model, known_at=number - 1), typed))
                corrections = Corrections(timeline.corrections_since(undo.targets))
                if targets := tuple(n for n in undo.targets if n in inside and number in corrections.undos_of(n)):
                    return events.Redo(**self.common(draft, targets[0]), targets=targets, undo=number)
        draft.history.episode(typed)
        raise _nothing_to_redo()


class Amend(Correction):
    """Retypes an entry as `request`. It keeps its number, and its place unless `request` gives another."""

    command = "amend"
    about = About(
        CORRECTING,
        "Amend",
        "исправить",
        "Retype an entry. It keeps its number and place.",
        "It also keeps its note, its source and its secrecy, unless you give others.",
        arguments=("entry", "request"),
        example={"entry": 7, "request": Damage("Mira", 9)},
        omits=PLACING,
    )
    entry: Annotated[Whole, _ENTRY]
    request: Annotated[Request, Field("request", "Command")]
    reveal: Annotated[bool, Field("flag", "Reveal", "Show a secret entry to the players.", "раскрыть")] = False

    def event(self, draft: Draft) -> events.Event:
        item = _fact(draft, self._number(draft))
        if isinstance(self.request, Correction) or self.request.command == "new":
            raise BadInput("bad_amendment", "An entry can only be retyped as something that happens in the game.")
        _check_camp_is_open(draft, item, [])
        common = self.common(draft, item.number)
        if self.reveal and (self.secret or self.request.secret):
            raise BadInput("secret_revealed", "Give only one of {field.secret} and {field.reveal}.")
        draft.replacing, draft.rolls = item, draft.rolls or item.event
        fact = self._retyped(item.event).event(draft)
        was_secret = Secrets(draft.history.timeline).hides(item.number, item.event)
        fact = replace(fact, secret=not self.reveal and (self.secret or fact.secret or was_secret))
        camp = item.event.camp if isinstance(item.event, events.Rest) else None
        if camp and not (isinstance(fact, events.Rest) and fact.camp) and not draft.corrected(camp).undone:
            raise Refused(
                "amended_wake",
                "Entry {number} ends a camp, so it stays a rest. Take the night back, and record what happened.",
                remedies=[Undo((camp, item.number))],
                number=item.number,
            )
        moved = fact.position != item.event.position
        if moved and isinstance(fact, events.Rest) and fact.camp:
            raise BadInput("moved_wake", "This rest starts where its camp did. Use move to shift them both.")
        common["secret"] |= fact.secret
        common["note"] = common["note"] or bounded(self.request.note or "")
        stored = events.stored_form(fact)
        return events.Amend(**common, targets=(item.number,), type=fact.topic, event=stored, moved=moved)

    def _retyped(self, earlier: events.Event) -> Request:
        request = replace(self.request, secret=self.secret or self.request.secret)
        if isinstance(request, Damage | Heal) and request.source is None and earlier.kind == request.command:
            assert isinstance(earlier, events.Damage | events.Heal)
            return replace(request, source=earlier.source)
        return request

    def _number(self, draft: Draft) -> int:
        """Of a scene's entries, the only one that is of this command, or of this command and these characters."""
        if not is_in_words(self.entry):
            return entry_number(self.entry)
        facts = _facts_in(draft.history, self.entry)
        alike = [fact for fact in facts if fact[1].kind == self.request.command] or facts
        if len(alike) > 1 and (who := getattr(self.request, "who", None)):
            named = set(keys_named(who, draft.state) or ())
            alike = [fact for fact in alike if named & set(fact[1].who)] or alike
        if len(alike) > 1:
            raise BadInput(
                "several_entries",
                '"{typed}" holds more than one such entry. Give the number of the one that is meant.',
                typed=shortened(self.entry),
                facts=alike,
                info=draft.anchors.info(draft.projector.fold),
            )
        return alike[0][0]


class Move(Correction):
    """`entries` is a number or a range such as `5..9`. Give one of at, after, before, earlier and later."""

    command = "move"
    about = About(
        CORRECTING,
        "Move",
        "перенести",
        "Move entries to another time.",
        "Later entries keep their times.",
        arguments=("entries",),
        example={"entries": range(5, 10), "earlier": "7h"},
        omits=("meanwhile",),
        hints={
            "at": 'When it happened, such as 14:05 or "day 3 14:05".',
            "after": "Right after this entry, scene or fight.",
            "before": "Right before this entry, scene or fight. A span then ends there.",
        },
    )
    entries: Annotated[Entries, _ENTRIES]
    earlier: Annotated[Duration | None, Field("duration", "Earlier by", "Earlier by this much.", "раньше")] = None
    later: Annotated[Duration | None, Field("duration", "Later by", "Later by this much.", "позже")] = None

    def event(self, draft: Draft) -> events.Event:
        beside = self.before if self.after is None else self.after
        if [self.at, beside, self.earlier, self.later].count(None) != 3 or self.meanwhile:
            raise BadInput(
                "no_destination",
                "Give exactly one of {field.at}, {field.after}, {field.before}, {field.earlier} and {field.later}.",
            )
        items = sorted(self._items(draft), key=position_of)
        places = self._places(draft, items)
        for item, place in zip(items, places, strict=True):
            draft.checked(place, item.event.end - item.event.at)
        return events.Move(
            **self.common(draft, items[0].number),
            targets=tuple(item.number for item in items),
            places=tuple(places),
        )

    def _items(self, draft: Draft) -> list[CorrectedEntry]:
        numbers = _numbers(draft, self.entries)
        rows = draft.history.timeline.rows
        if len(numbers) == 1 or is_in_words(self.entries):
            items = [_fact(draft, number) for number in numbers]
        else:
            _check_not_first(numbers[0])
            items = [item for item in rows.numbered(numbers[0], numbers[-1]) if not item.undone]
        # A camp and the rest that ends it start together.
        camps = [item.number for item in items if isinstance(item.event, events.Camp)]
        partners = [*rows.children(camps), *(i.event.camp for i in items if isinstance(i.event, events.Rest))]
        items += [draft.corrected(number) for number in set(partners) if number and number not in numbers]
        movable = [item for item in items if not isinstance(item.event, events.Correction | events.Spend)]
        if not movable:
            raise BadInput("nothing_to_move", "Nothing there can be moved: hit dice go with their rest. Move the rest.")
        return movable

    def _places(self, draft: Draft, items: list[CorrectedEntry]) -> list[Position]:
        start, end = items[0].event.at, max(item.event.end for item in items)
        slot = None
        after = self.after
        if self.at is not None and draft.history.stands_for_time(self.at):
            after = self.at
        if after is not None or self.before is not None:
            anchors = draft.anchors
            number, anchor, _ = anchors.first_of(self.before or 0) if after is None else anchors.last_of(after)
            moving = {item.number for item in items}
            if number in moving or (isinstance(anchor, events.Spend) and anchor.rest in moving):
                raise BadInput("moved_beside_itself", "An entry cannot be placed next to itself. Name another.")
            slot = anchors.right_before(anchor) if after is None else anchors.right_after(anchor)
            shift = slot[0] - (end if after is None else start)
        elif self.at is not None:
            shift = draft.time(self.at) - start
        else:
            shift = (
                -parse_duration(self.earlier)
                if self.later is None and self.earlier
                else parse_duration(self.later or 0)
            )
        places = [(item.event.at + shift, item.event.order) for item in items]
        # Those that land in the anchor's own minute line up beside it, in their old order.
        return [
            (at, order.right_before(slot[1], index)) if slot and at == slot[0] else (at, old)
            for index, (at, old) in enumerate(places)
        ]


def _facts_in(history: History, typed: Whole) -> list[Fact]:
    return history.outline.facts_in(history.episode(typed))


def _nothing_to_redo() -> Refused:
    return Refused("nothing_to_redo", "There is nothing undone to restore there.")


def _numbers(draft: Draft, typed: Entries) -> Sequence[int]:
    if is_in_words(typed):
        return [number for number, _ in _facts_in(draft.history, str(typed))]
    first, *others = (typed.start, typed.stop - 1) if isinstance(typed, range) else str(typed).split("..", 1)
    numbers = range(draft.corrected(first).number, draft.corrected(others[0] if others else first).number + 1)
    if not numbers:
        raise BadInput("backward_range", "The range runs backwards. Write the lower number first, like 5..9.")
    return numbers


def _check_not_first(number: int) -> None:
    if number == 1:
        raise Refused(
            "first_entry",
            "Entry 1 begins the campaign, and cannot be changed. Other rules can follow right after it.",
        )


def _standing(draft: Draft, number: int) -> CorrectedEntry:
    _check_not_first(number)
    item = draft.corrected(number)
    if item.undone:
        raise Refused("already_undone", "Entry {number} is undone.", remedies=[Redo(number)], number=number)
    return item


def _fact(draft: Draft, number: int) -> CorrectedEntry:
    if isinstance(draft.corrected(number).event, events.Correction):
        raise BadInput(
            "is_a_correction",
            "Entry {number} is itself a correction. Undo it, or correct the entry that it changed.",
            remedies=[Undo((number,))],
            number=number,
        )
    return _standing(draft, number)


def _newest(draft: Draft) -> CorrectedEntry:
    for item in draft.history.timeline.rows.newest_standing(draft.number):
        # An undo is passed over, unless it came with an earlier run, account or merge, which goes as a whole.
        takes_back = isinstance(item.event, events.Undo | events.Redo)
        if item.number != 1 and not (takes_back and draft.history.entry(item.number).batch in (None, draft.batch)):
            return item
    raise Refused("nothing_to_undo", "There is nothing left to undo.")


def _camps_left_behind(draft: Draft, items: list[CorrectedEntry], targets: list[int], only: Keys) -> list[int]:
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


def _with_its_night(draft: Draft, item: CorrectedEntry) -> tuple[int, ...]:
    """An undone entry, with the other half of a camp and its wake if one undo took both."""
    timeline, event = draft.history.timeline, item.event
    others = timeline.rows.children([item.number]) if isinstance(event, events.Camp) else []
    others += [event.camp] if isinstance(event, events.Rest) and event.camp else []
    corrections = Corrections(timeline.corrections_since([item.number, *others]))
    undos = corrections.undos_of(item.number).keys()
    return item.number, *(other for other in others if undos & corrections.undos_of(other).keys())


def _check_camp_is_open(draft: Draft, item: CorrectedEntry, also_changed: list[int]) -> None:
    if isinstance(item.event, events.Camp):
        for number in draft.history.timeline.rows.children([item.number]):
            if number not in also_changed and not draft.corrected(number).undone:
                raise Refused(
                    "camp_is_over",
                    "That camp has become the rest in entry {number}. Correct that entry.",
                    remedies=[Undo((item.number, number))],
                    number=number,
                )
