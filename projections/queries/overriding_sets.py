"""The `set` entries that hide a later correction: the GM's word overrides whatever comes before it."""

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

# Each one costs a look at all that was recorded after it, so both are bounded.
_MOST_SETS = 50
_MOST_ENTRIES_LOOKED_AT = 200_000


def hiding_sets(history: History) -> Iterator[Finding]:
    """Among the latest ones. One that has itself been corrected since counts as recorded then."""
    timeline, looked_at = history.timeline, 0
    items = timeline.in_order(until=history.until, backwards=True, topics=events.topics_of(events.Set))
    for number, word, _ in islice((item for item in items if not item.undone), _MOST_SETS):
        recorded = max([number, *(by for by, _ in timeline.corrections_since([number]))])
        if isinstance(word, events.Set) and recorded < timeline.last and looked_at < _MOST_ENTRIES_LOOKED_AT:
            looked_at += timeline.last - recorded
            yield from _hidden_by(history, number, word, Timeline(history.model, recorded))


def _hidden_by(history: History, number: int, word: events.Set, then: Timeline) -> Iterator[Finding]:
    just_before = word.at, game_order.right_before(word.order, limits.ENTRIES)
    parting = then.next_difference(_horizon(history, word.position)[0])
    if parting > just_before:
        return
    was, start = history.checkpoint_before(parting)
    was.apply(then.facts(start, just_before))
    was.advance(word.at)
    old, new = was.state.characters, history.fold_to(just_before).state.characters
    for key in word.who:
        if key in old and key in new and new[key].life != "dead":
            for (value, name, formerly), (_, _, actual) in zip(_met(word, old[key]), _met(word, new[key]), strict=True):
                if formerly != actual:
                    data = {"value": value, "name": name, "formerly": formerly, "actual": actual}
                    yield Finding(number, word.at, word.order, key, "hides_correction", data, False)


def _horizon(history: History, position: Position) -> Position:
    for _ in range(MOST_ENTRIES_FOLLOWED // SPACING + 1):
        if (found := history.checkpoints.before(position)) is None:
            return BEGINNING
        position = found[0]
    return position


def _met(word: events.Set, character: Character) -> Iterator[tuple[str, str, int]]:
    """The values that it overrides."""
    for value in ("hp", "temp_hp", "hd", "exhaustion"):
        if value in word.values or (value == "hd" and word.dice):
            yield value, "", getattr(character, value)
    for name in word.left:
        yield "uses", name, character.abilities[name].left if name in character.abilities else 0
