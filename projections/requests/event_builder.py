"""Turning a request into an event: who it names, where it goes, and the state that it meets there."""

from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypedDict

from msgspec.structs import replace

from ledger import events, game_order, limits
from ledger.clock import LAST_MINUTE, time_text
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput, Refused
from ledger.game_order import Position
from ledger.name_matching import bounded, caseless
from ledger.number_parsing import entry_number
from projections.engine.fold import Fold
from projections.engine.name_lookup import PARTY_WORDS, Who, keys_named, own_time, party_of
from projections.engine.state import Character, State
from projections.engine.steps_and_findings import Step
from projections.requests.anchors import Anchors, two_places
from projections.requests.common_fields import SharedFields, Time, Whole
from projections.snapshots.checkpoints import Projector
from projections.snapshots.history import History

if TYPE_CHECKING:
    from projections.story.anchor_placement import AnchorPlacer
    from projections.story.changes import Slots

Keys = tuple[str, ...]


class CommonFields(TypedDict):
    at: int
    order: str
    who: Keys
    note: str
    secret: bool
    estimated: bool
    stated: int | None
    meanwhile: bool


class RoutineFields(CommonFields):
    party: Keys


class EventBuilder:
    """What a request needs in order to make its event: names, times, a place in the story, and the state there.

    `replacing` is the entry that an amendment retypes, and `rolls` an event whose dice it keeps.
    `slots` say where in the story it puts entries, unless it `keeps_times` and so moves no other.
    """

    __slots__ = (
        "_beside",
        "_is_inside",
        "_met",
        "_then",
        "batch",
        "history",
        "keeps_times",
        "number",
        "projector",
        "remarks",
        "replacing",
        "rolls",
        "slots",
    )

    def __init__(self, history: History, projector: Projector, number: int, batch: int | None) -> None:
        self.batch = batch
        self.history = history
        self.projector = projector
        self.number = number
        self.replacing: CorrectedEntry | None = None
        self.rolls: events.Event | None = None
        self.remarks: list[Step] = []
        self.slots: Slots = {}
        self.keeps_times = False
        self._beside: AnchorPlacer | None = None
        self._is_inside = False
        self._then: Position | None = None
        self._met: tuple[Position, Fold] | None = None

    @property
    def state(self) -> State:
        """The state now."""
        return self.projector.fold.state

    @property
    def earlier(self) -> events.Event | None:
        return self.replacing.event if self.replacing else None

    @property
    def follows_story(self) -> bool:
        """Whether the entry has been given the time that it would get if it were typed in its place."""
        return any(slot.follows for slot in self.slots.values())

    @property
    def anchors(self) -> Anchors:
        return Anchors(self.history, self.number, self.replacing.number if self.replacing else None)

    def corrected(self, typed: Whole) -> CorrectedEntry:
        return self.history.corrected(entry_number(typed))

    def time(self, typed: Time, now: int | None = None, *, ahead: bool = False) -> int:
        if self.history.stands_for_time(typed):
            return self.history.time(typed)
        return self.history.by_the_clock(typed, self.state.now if now is None else now, ahead=ahead)

    def remark(self, rule: str, **data: Any) -> None:
        self.remarks.append(Step(self.number, 0, "", rule, data))

    def meets(self, position: Position) -> Fold:
        """The state just before `position`. Do not change it."""
        if self.projector.comes_last(position):
            return self.projector.fold
        if self._met is None or self._met[0] != position:
            self.projector.catch_up(position)
            self._met = (
                position,
                self.history.fold_to((position[0], game_order.right_before(position[1], limits.ENTRIES))),
            )
        return self._met[1]

    def keys(self, request: SharedFields, who: Who, *, with_companions: bool = True) -> Keys | None:
        """Whom some words name where the entry goes. None stands for the party."""
        if self.replacing or (request.is_placed and not request.origin):
            self._then = self._then or self._rough_position(request)
        return self._keys(who, with_companions)

    def common(self, request: SharedFields, who: Who | None, minutes: int | None = None) -> CommonFields:
        """The fields that every event has.

        `who` is None for an entry that names nobody; `minutes` is None for one that takes no time.
        """
        named = () if who is None else self.keys(request, who, with_companions=False)
        position = self.place(request, named, minutes)
        if named is None:
            state = self.meets(position).state
            named = tuple(key for key in party_of(state) if not state.characters[key].companion)
            named = named or _without_party(request, state)
        return self.common_at(request, position, named)

    def acting(self, request: SharedFields, who: Who, on: Who) -> tuple[CommonFields, str, Keys]:
        """Like `common`, for what one character does to others. Also returns that one's key, and the others'."""
        actor, targets = self.keys(request, who), self.keys(request, on or who, with_companions=False)
        if actor is None or len(actor) != 1:
            raise BadInput("one_character", "This is for one character at a time. Give one name.")
        if targets is None:
            common = self.common(request, on)
            targets = common["who"]
        else:
            common = self.common_at(request, self.place(request, (*actor, *targets), None))
        common["who"] = tuple(dict.fromkeys([*actor, *targets]))
        return common, actor[0], targets

    def routine(self, request: SharedFields, who: Who, minutes: int | None = None) -> RoutineFields:
        """Like `common`, for time, meals and places: there the party includes companions, and follows corrections."""
        named = self.keys(request, who)
        position = self.place(request, named, minutes)
        party: Keys = ()
        if named is None:
            state = self.meets(position).state
            party = party_of(state)
            named = party or _without_party(request, state)
        return {**self.common_at(request, position, named), "party": party}

    def common_at(self, request: SharedFields, position: Position, who: Keys = ()) -> CommonFields:
        note = bounded(request.note) if request.note else ""
        if self.replacing and request.note is None:
            note = self.replacing.event.note
        # A time that the GM gives is no longer an estimate.
        stays_estimated = self.earlier is not None and self.earlier.estimated and not request.is_placed
        is_estimate = request.estimated or stays_estimated
        is_stated = self._is_inside or (request.at is not None and not self.anchors.as_anchored(request).is_anchored)
        return {
            "at": position[0],
            "order": position[1],
            "who": who,
            "note": note,
            "secret": request.secret,
            "estimated": is_estimate,
            "stated": position[0] if is_stated and not is_estimate else None,
            "meanwhile": request.meanwhile,
        }

    def named_in(self, common: CommonFields) -> list[Character]:
        """Those whom the entry names, as they are where it goes. Do not change them."""
        characters = self.meets((common["at"], common["order"])).state.characters
        return [characters[key] for key in common["who"] if key in characters]

    def some_of(self, who: Who, among: Keys) -> Keys:
        """The keys that an option names, which must be `among` those whom the entry names."""
        named = self._keys(who, True) if who else ()
        for key in named or ():
            if key not in among:
                raise BadInput(
                    "not_among",
                    "{name} is not one of those whom this entry names. Name them too, or leave them out.",
                    name=self.state.characters[key].name,
                )
        return among if named is None else named

    def place(self, request: SharedFields, named: Keys | None, minutes: int | None) -> Position:
        own = game_order.as_recorded(self.replacing.number if self.replacing else self.number)
        if not request.is_placed:
            if self.replacing:
                return self.checked(self.replacing.event.position, minutes)
            if minutes is None:
                return own_time(named or (), self.state, self.state.now), own
            if not named:
                return self.checked((self.state.now, own), minutes)
        elif sum((request.at is not None, request.is_anchored, request.meanwhile)) > 1:
            raise two_places()
        self.keeps_times |= not request.is_anchored or request.keep_times
        if request.at is not None and (beside := self.anchors.as_anchored(request)).is_anchored:
            # It starts there, even if that is the start of something else.
            position = self.anchors.by_clock(beside, None)
        elif request.at is not None:
            position = self.time(request.at), own
        elif request.is_anchored and self.keeps_times:
            position = self.anchors.by_clock(request, minutes)
        elif request.is_anchored:
            position = self._place_in_story(request, named, minutes)
        else:
            characters = self.state.characters
            keys = party_of(self.state) if named is None else named
            latest = max((characters[key].busy_until for key in keys), default=self.state.now)
            position = max(latest, self.state.split_at or 0), own
        return self.checked(position, minutes)

    def beside(self, request: SharedFields, moving: Collection[int] = (), *, takes_time: bool) -> "AnchorPlacer":
        """The place in the story that the request's `after` or `before` names."""
        if self._beside is None:
            self.projector.catch_up()
            self._beside = self.anchors.in_story(request, moving, takes_time=takes_time)
        return self._beside

    def _place_in_story(self, request: SharedFields, named: Keys | None, minutes: int | None) -> Position:
        beside = self.beside(request, takes_time=minutes is not None)
        placement = beside.placement(_stand_in(named, minutes))
        self._is_inside = placement.inside
        if placement.inside_night and minutes is not None:
            self.keeps_times = True
            return self.anchors.by_clock(request, minutes)
        self.slots[self.replacing.number if self.replacing else self.number] = placement.slot
        return placement.minute, beside.order_for(self.number)

    def _rough_position(self, request: SharedFields) -> Position | None:
        """A position near enough to where the entry goes to tell who was in which group."""
        if request.is_anchored:
            anchor, is_before = self.anchors.of(request)
            return (
                anchor.event.position
                if is_before
                else (anchor.event.at, game_order.right_after(anchor.event.order, self.number))
            )
        if request.at is not None:
            return self.time(request.at), game_order.as_recorded(self.number)
        return self.replacing.event.position if self.replacing else None

    def _keys(self, who: Who, with_companions: bool) -> Keys | None:
        if self._then is None or (isinstance(who, str) and caseless(who) in PARTY_WORDS):
            return keys_named(who, self.state, with_companions=with_companions)
        then = self.meets(self._then).state
        for state in _as_called_today(then, self.state), then:
            with suppress(BadInput):
                keys = keys_named(who, state, with_companions=with_companions)
                if then.characters.keys() >= set(keys or ()):
                    return keys
        return keys_named(who, self.state, with_companions=with_companions)

    def checked(self, position: Position, minutes: int | None) -> Position:
        if position <= self.history.beginning.position:
            raise BadInput(
                "before_start",
                "That is before the campaign starts, at {start}. Give a later time.",
                start=time_text(self.history.beginning.at),
            )
        if position[0] + (minutes or 0) > LAST_MINUTE:
            raise BadInput("past_last_day", "That ends after day {last}. Give an earlier time.", last=limits.LAST_DAY)
        return position


def _stand_in(named: Keys | None, minutes: int | None) -> events.Event:
    """An event that waits for the same clocks as the one being made."""
    if named == () and minutes is None:
        return events.Note(at=0, order="", text="")
    if minutes is None:
        return events.Stabilize(at=0, order="", who=named or ())
    return events.Wait(at=0, order="", who=named or (), minutes=minutes)


def _as_called_today(then: State, today: State) -> State:
    """The groups of an earlier time, with the names of today. Those who joined since are in no group."""
    characters = {
        key: replace(then.characters[key], name=each.name) if key in then.characters else replace(each, left_at=0)
        for key, each in today.characters.items()
    }
    return replace(then, characters=characters)


def _without_party(request: SharedFields, state: State) -> Keys:
    """Whom an entry for the party names when there is none."""
    # A row of a log is history even if all of them lie dead by then; the audit will say so.
    named = tuple(key for key, character in state.characters.items() if request.origin and character.left_at is None)
    if not named and request.command not in ("wait", "place"):
        raise Refused("no_party", "Nobody is present and alive at that time. Name the characters, or let someone join.")
    return named
