"""The `set` entries that hide a later correction: a `set` overrides whatever comes before it."""

from collections.abc import Iterator
from itertools import islice

from ledger import events, game_order, limits
from ledger.game_order import BEGINNING, Position
from ledger.timeline import Timeline
from projections.engine.state import Character
from projections.engine.steps_and_findings import Finding
from projections.queries.correction_impact import MOST_ENTRIES_FOLLOWED
from projections.snapshots.checkpoints import SPACING
from projections.snapshots.history import History
from projections.values import Use, values_for

_OVERRIDDEN = [value.name for value in values_for(Use.SET) if Use.TRACED in value.uses]

# Each one costs a look at all that was recorded after it, so both are bounded.
_MOST_SETS = 50
_MOST_ENTRIES_LOOKED_AT = 200_000


def hiding_sets(history: History) -> Iterator[Finding]:
    """A note for each recent `set` that hides a later correction. A corrected `set` counts from its correction."""
    timeline, looked_at = history.timeline, 0
    items = timeline.in_order(until=history.until, backwards=True, topics=events.topics_of(events.Set))
    for number, event, _ in islice((item for item in items if not item.undone), _MOST_SETS):
        recorded = max([number, *(by for by, _ in timeline.corrections_since([number]))])
        if isinstance(event, events.Set) and recorded < timeline.last and looked_at < _MOST_ENTRIES_LOOKED_AT:
            looked_at += timeline.last - recorded
            yield from _hidden_by(history, number, event, Timeline(history.model, recorded))


def _hidden_by(history: History, number: int, event: events.Set, then: Timeline) -> Iterator[Finding]:
    just_before = event.at, game_order.right_before(event.order, limits.ENTRIES)
    first_change = then.next_difference(_horizon(history, event.position)[0])
    if first_change > just_before:
        return
    was, start = history.checkpoint_before(first_change)
    was.apply(then.facts(start, just_before))
    was.advance(event.at)
    old, new = was.state.characters, history.fold_to(just_before).state.characters
    for key in event.who:
        if key in old and key in new and new[key].life != "dead":
            pairs = zip(_overridden(event, old[key]), _overridden(event, new[key]), strict=True)
            for (value, name, formerly), (_, _, actual) in pairs:
                if formerly != actual:
                    data = {"value": value, "name": name, "formerly": formerly, "actual": actual}
                    yield Finding(number, event.at, event.order, key, "hides_correction", data, False)


def _horizon(history: History, position: Position) -> Position:
    for _ in range(MOST_ENTRIES_FOLLOWED // SPACING + 1):
        if (found := history.checkpoints.before(position)) is None:
            return BEGINNING
        position = found[0]
    return position


def _overridden(event: events.Set, character: Character) -> Iterator[tuple[str, str, int]]:
    """Each value that the entry overrides: its name, the ability's name if it is one, and its amount."""
    for value in _OVERRIDDEN:
        if value in event.values or (value == "hd" and event.dice):
            yield value, "", getattr(character, value)
    for name in event.left:
        yield "uses", name, character.abilities[name].left if name in character.abilities else 0
