"""Which rest some hit dice belong to, and where in its last minute they go."""

from collections.abc import Callable
from itertools import islice

from ledger import events, game_order
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput, Refused
from ledger.name_matching import shortened
from projections.engine import state
from projections.engine.mechanics.hit_dice import allowance_from
from projections.engine.steps_and_findings import PARTY_CHANGES, Finding
from projections.requests.base import Request
from projections.requests.common_fields import Whole
from projections.requests.event_builder import EventBuilder
from projections.requests.rests import Rest
from projections.snapshots.checkpoints import decoded

_MOST_ENTRIES_SINCE_REST = 200
REST_EVENTS = (events.Rest, events.Downtime)
_SPEND_BLOCKERS = events.topics_of(events.Span, events.Damage)
_FEATURES = events.topics_of(events.Effect, events.Sheet)


def order_of_dice(draft: EventBuilder, key: str, rest: int, minute: int, own: int) -> str:
    """The dice's order in their minute: with their rest's end, or after a feature of that minute that changes them."""
    items = draft.history.timeline.in_order(
        (minute, game_order.OPENING), (minute, game_order.CLOSING), backwards=True, topics=_FEATURES, who=[key]
    )
    for number, event, undone in items:
        if number < own and not undone and _changes_dice(event):
            placed = game_order.beside(event.order, own)
            then = draft.meets((minute, placed)).state.characters.get(key)
            # A hit or a `set` before the feature has closed the rest's offer.
            if then and allowance_from(then, rest):
                return placed
    return game_order.with_its_rest(own)


def _changes_dice(event: events.Event) -> bool:
    if isinstance(event, events.Effect):
        is_standing = event.minutes is None and not event.hours and event.until is None
        return bool(event.dice_bonus) or (is_standing and bool(event.die_heals or event.constitution))
    return isinstance(event, events.Sheet) and event.die_bonus is not None


def _newest_for(draft: EventBuilder, key: str, last: int, topics: list[str]) -> CorrectedEntry | None:
    """The newest entry up to `last` that is for them.

    One for the party may no longer be for just those whom it names.
    """

    def has_changed(item: CorrectedEntry) -> bool:
        if not (isinstance(item.event, events.Routine) and item.event.party):
            return False
        stored = draft.history.checkpoints.findings((item.event.at, game_order.OPENING), item.event.position)
        found = (decoded(row, Finding) for row in stored)
        return any(each.code in PARTY_CHANGES and (each.entry, each.who) == (item.number, key) for each in found)

    items = draft.history.timeline.rows.newest_standing(last, topics)
    return next((item for item in items if (key in item.event.who) != has_changed(item)), None)


def last_rest(draft: EventBuilder, character: state.Character, with_rest: Callable[[int], Request]) -> CorrectedEntry:
    """The rest that they have just had. `with_rest` makes the remedy that names an earlier one."""
    if not draft.replacing and (moved := _rest_just_moved(draft, character.key)):
        return moved
    last = draft.replacing.number - 1 if draft.replacing else draft.number
    latest = _newest_for(draft, character.key, last, _SPEND_BLOCKERS)
    if latest and isinstance(latest.event, REST_EVENTS):
        return latest
    rest = _newest_for(draft, character.key, last, events.topics_of(*REST_EVENTS))
    if latest is None or rest is None:
        raise Refused(
            "no_rest_yet",
            "Hit dice are spent after a rest, and {name} has had none.",
            remedies=[Rest("short")],
            name=character.name,
        )
    raise Refused(
        "rest_is_over",
        "Hit dice are spent as a rest ends, and #{since} has happened to {name} since the last one (#{rest}).",
        remedies=[with_rest(rest.number), Rest("short")],
        name=character.name,
        since=latest.number,
        rest=rest.number,
    )


def _rest_just_moved(draft: EventBuilder, key: str) -> CorrectedEntry | None:
    """Their rest, if nothing but hit dice has been recorded since it was given another place."""
    standing = draft.history.timeline.rows.newest_standing(draft.number)
    move = next((event for _, event, _ in standing if not isinstance(event, events.Spend)), None)
    targets = map(draft.corrected, move.targets) if isinstance(move, events.Move) else ()
    rests = [
        item for item in targets if isinstance(item.event, REST_EVENTS) and key in item.event.who and not item.undone
    ]
    return rests[0] if len(rests) == 1 else None


def rest_after(draft: EventBuilder, character: state.Character, typed: Whole) -> CorrectedEntry:
    """Their first rest after a scene or a fight; of a session or a day, their last; or the one that is named."""
    episode = draft.history.episode(typed)
    is_session = episode.kind in ("session", "day")
    bounds = (episode.after, episode.until) if is_session or episode.kind == "rest" else (episode.after, game_order.END)
    rests = draft.history.timeline.in_order(
        *bounds, backwards=is_session, topics=events.topics_of(*REST_EVENTS), who=[character.key]
    )
    if found := next((item for item in rests if not item.undone), None):
        return found
    raise BadInput(
        "no_rest_there",
        '{name} took no rest after "{typed}". Give the rest\'s number.',
        name=character.name,
        typed=shortened(typed),
    )


def rest_at(draft: EventBuilder, character: state.Character, minute: int) -> tuple[int, int] | None:
    """A rest's number and end: one that ends in that minute, else one going on, else one that nothing has followed."""
    items = draft.history.timeline.in_order(
        until=(minute, game_order.CLOSING), backwards=True, topics=_SPEND_BLOCKERS, who=[character.key]
    )
    starting, latest_other = None, -1
    for number, event, undone in islice(items, _MOST_ENTRIES_SINCE_REST):
        if undone:
            continue
        if not isinstance(event, REST_EVENTS):
            latest_other = max(latest_other, event.at if event.at < minute else -1)
        elif event.at == minute:
            starting = number, event.end
        else:
            return (
                (number, event.end) if event.end == minute or (not starting and latest_other < event.end) else starting
            )
    return starting
