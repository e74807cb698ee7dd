"""Some time between: an entry is tried in every place, and recorded only if the place makes no difference."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.errors import BadInput, LedgerError, Refused
from ledger.timeline import Fact
from projections import requests
from projections.queries.differences import Difference, differences
from projections.queries.trying import Changes, corrected
from projections.requests.drafting import Draft
from projections.snapshots.outline import just_after, just_before

MOST_PLACES = 300


class Possibility(Struct):
    """The places, from right after `first` to right after `last`, that give one outcome. `request` takes the first."""

    first: Fact
    last: Fact
    differences: list[Difference]
    request: requests.Request


def check_place_is_moot(request: requests.Request, event: events.Event, draft: Draft) -> None:
    """`event` is the request in the first of its places. Raises Refused if another would end differently."""
    placed = request.request if isinstance(request, requests.Amend) else request
    assert placed.after is not None
    assert placed.before is not None
    draft.projector.catch_up()
    history = draft.history
    opening, closing = draft.anchors.last_of(placed.after), draft.anchors.first_of(placed.before)
    end = just_before(closing.event)
    if just_after(opening.event) > end:
        raise BadInput("backward_stretch", "What {field.after} names must be over before what {field.before} names.")
    moving = _changes(event, draft)
    anchors = [opening[:2]]
    for fact in history.timeline.facts(opening.event.position, end):
        if fact[0] not in moving and just_after(fact[1]) <= end and not isinstance(fact[1], events.Spend):
            anchors.append(fact)
        if len(anchors) > MOST_PLACES:
            raise BadInput(
                "long_stretch", "There are more than {most} places between the two. Narrow it.", most=MOST_PLACES
            )
    earliest = min([opening.event.position, *(history.corrected(n).event.position for n in moving if n < draft.number)])
    start, after = history.checkpoint_before(earliest)
    facts = list(history.timeline.facts(after, end))
    as_recorded = history.fold_to(end)
    found: list[Possibility] = []
    for anchor, there, changes in _in_each_place(request, event, anchors, draft):
        fold = start.copy()
        fold.apply(fact for fact in corrected(facts, changes) if fact[1].position <= end)
        fold.advance(end[0])
        outcome = differences(as_recorded, end[0], fold, end[0])
        if found and found[-1].differences == outcome:
            found[-1].last = anchor
        else:
            found.append(Possibility(anchor, anchor, outcome, there))
    if len(found) > 1:
        raise Refused(
            "place_matters",
            "Not recorded: where it goes changes how they stand before #{entry}. Choose its place.",
            entry=closing.number,
            possibilities=found,
            info=draft.anchors.info(draft.projector.fold),
        )


def _in_each_place(
    request: requests.Request, first: events.Event, anchors: list[Fact], draft: Draft
) -> Iterator[tuple[Fact, requests.Request, Changes]]:
    """It is drafted anew for each, with the same rolls: who is there, or how long they sleep, may differ."""
    for anchor in anchors:
        if isinstance(request, requests.Amend):
            there: requests.Request = replace(request, request=replace(request.request, after=anchor[0], before=None))
        else:
            there = replace(request, after=anchor[0], before=None)
        again = Draft(draft.history, draft.projector, draft.number, draft.batch)
        again.rolls = first.fact if isinstance(first, events.Amend) else first
        # Where it cannot even be drafted, it cannot have happened.
        with suppress(LedgerError):
            yield anchor, replace(there, typed=""), _changes(there.event(again), draft)


def _changes(event: events.Event, draft: Draft) -> Changes:
    history = draft.history
    if isinstance(event, events.Amend):
        facts = {event.targets[0]: event.fact}
    elif isinstance(event, events.Move):
        facts = {
            number: replace(history.corrected(number).event, at=at, order=order)
            for number, (at, order) in zip(event.targets, event.places, strict=True)
        }
    else:
        return {draft.number: event}
    for number, dice, undone in map(history.corrected, history.timeline.rows.children(facts)):
        if isinstance(dice, events.Spend) and not undone:
            facts[number] = replace(dice, at=facts[dice.rest].end)
    return {**facts}
