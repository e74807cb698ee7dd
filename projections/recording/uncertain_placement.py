"""Some time between: an entry is tried in every place, and recorded only if the place makes no difference."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput, LedgerError, Refused
from ledger.game_order import BEGINNING, CLOSING, Position, as_recorded
from ledger.timeline import Fact
from projections import requests
from projections.engine.fold import Fold
from projections.episodes import just_before
from projections.queries.state_diff import Difference, differences
from projections.queries.what_if import changed_history, with_following_times
from projections.recording.time_shifts import changes_made
from projections.requests.event_builder import EventBuilder
from projections.snapshots.outline import just_after
from projections.story.changes import Changes

MOST_PLACES = 300


class Possibility(Struct):
    """The places, from right after `first` to right after `last`, that give one outcome. `request` takes the first.

    `hp_after_rest` is everyone's HP as it ends there, if it is a rest.
    """

    first: Fact
    last: Fact
    differences: list[Difference]
    request: requests.Request
    hp_after_rest: dict[str, int] = {}


def check_place_makes_no_difference(request: requests.Request, event: events.Event, draft: EventBuilder) -> None:
    """Raises Refused if the request would end differently in another of its places. `event` is it in the first."""
    placed = request.told
    assert placed.after is not None
    assert placed.before is not None
    draft.projector.catch_up()
    history = draft.history
    opening, closing = draft.anchors.last_of(placed.after), draft.anchors.first_of(placed.before)
    end = just_before(closing.event)
    if just_after(opening.event) > end:
        raise BadInput("backward_stretch", "What {field.after} names must be over before what {field.before} names.")
    as_recorded = history.fold_to(end)
    found: list[Possibility] = []
    for anchor, there, changes in _in_each_place(request, event, _anchors(opening, end, event, draft), draft, closing):
        closes = changes.get(closing.number) or closing.event
        fold, facts = changed_history(history, changes, closing.event.position)
        hp_after_rest = _fold_on(fold, facts, just_before(closes), _rest_among(event, changes, draft.number))
        outcome = differences(as_recorded, end[0], fold, closes.at)
        if found and (found[-1].differences, found[-1].hp_after_rest) == (outcome, hp_after_rest):
            found[-1].last = anchor
        else:
            found.append(Possibility(anchor, anchor, outcome, there, hp_after_rest))
    if len(found) > 1:
        raise Refused(
            "place_matters",
            "Not recorded: the party's numbers before #{entry} depend on exactly where this goes. Choose its place.",
            entry=closing.number,
            possibilities=found,
            info=draft.anchors.info(draft.projector.fold),
        )


def _anchors(opening: CorrectedEntry, end: Position, event: events.Event, draft: EventBuilder) -> list[Fact]:
    """The entries that it could come right after. What takes time is not tried inside a wait."""
    moving = _changes(event, draft)
    takes_time = any(isinstance(each, events.Span) for each in moving.values())
    anchors: list[Fact] = [opening[:2]]
    waiting_until = 0
    for number, other in [*anchors, *draft.history.timeline.facts(opening.event.position, end)]:
        is_place = number not in moving and just_after(other) <= end and not isinstance(other, events.Spend)
        if is_place and number != opening.number and not (takes_time and other.end < waiting_until):
            anchors.append((number, other))
        if isinstance(other, events.Wait):
            waiting_until = max(waiting_until, other.end)
        if len(anchors) > MOST_PLACES:
            raise BadInput(
                "long_stretch", "There are more than {most} places between the two. Narrow it.", most=MOST_PLACES
            )
    return anchors


def _in_each_place(
    request: requests.Request, first: events.Event, anchors: list[Fact], draft: EventBuilder, closing: CorrectedEntry
) -> Iterator[tuple[Fact, requests.Request, Changes]]:
    """Makes the event anew for each place, with the same rolls: who is there, or how long they sleep, may differ."""
    for anchor in anchors:
        if isinstance(request, requests.Amend):
            there: requests.Request = replace(request, request=replace(request.told, after=anchor[0], before=None))
        else:
            there = replace(request, after=anchor[0], before=None)
        again = EventBuilder(draft.history, draft.projector, draft.number, draft.batch)
        again.rolls = first.fact if isinstance(first, events.Amend) else first
        # Where it cannot even be drafted, it cannot have happened.
        with suppress(LedgerError):
            changes = _changes(there.event(again), again)
            if not again.keeps_times:
                changes = with_following_times(draft.history, changes, again.slots, (closing.event.end, CLOSING))
            yield anchor, replace(there, typed=""), changes


def _changes(event: events.Event, draft: EventBuilder) -> Changes:
    changed = draft.history.timeline.changed_by(draft.number, event)
    return changes_made(draft.number, event, changed)


def _rest_among(event: events.Event, changes: Changes, number: int) -> events.Event | None:
    """The rest that is being placed, where these changes put it."""
    placed = (changes.get(each) for each in (event.targets if isinstance(event, events.Correction) else [number]))
    return next((each for each in placed if isinstance(each, events.Rest | events.Downtime)), None)


def _fold_on(fold: Fold, facts: list[Fact], end: Position, rest: events.Event | None) -> dict[str, int]:
    """Applies the facts up to `end`. Returns everyone's HP as the rest ends, with its hit dice."""
    halfway = min((rest.end, as_recorded(0)), end) if rest else BEGINNING
    fold.apply(fact for fact in facts if fact[1].position <= halfway)
    fold.advance(halfway[0])
    hp = {key: each.hp for key, each in fold.state.characters.items()} if rest else {}
    fold.apply(fact for fact in facts if halfway < fact[1].position <= end)
    fold.advance(end[0])
    return hp
