"""The damage types that would have changed a hit, going only by the defences that the reader can see."""

from collections.abc import Iterator

from ledger import events
from ledger.corrections import CorrectedEntry
from projections.engine.damage_types import DEFENCES
from projections.engine.defences import defences_of
from projections.queries.resistances import lacks_type
from projections.snapshots.history import History
from projections.snapshots.outline import just_before


def types_known_to_matter(history: History, number: int) -> list[str]:
    """Empty unless the entry is a hit without a type."""
    hit = history.shown(history.corrected(number)).event
    if not isinstance(hit, events.Damage) or not lacks_type(hit):
        return []
    holders = (holder for key in hit.who for holder in _visible_holders(history, key, hit))
    return list(dict.fromkeys(kind for holder in holders for types in defences_of(holder) for kind in types))


def _visible_holders(history: History, key: str, hit: events.Damage) -> Iterator[events.Sheet | events.Effect]:
    """Their sheet and their running effects. The state would not do, since it holds what secret entries gave."""
    until = just_before(hit)
    facts = history.outline.visible(until=until, topics=events.topics_of(events.Sheet, events.Join))
    sheets = [history.shown(CorrectedEntry(number, event)).event for number, event in facts if key in event.who]
    # Each list replaces the one before.
    lists = {name: types for sheet in sheets for name in DEFENCES if (types := getattr(sheet, name, None)) is not None}
    yield events.Sheet(at=hit.at, order=hit.order, **lists)
    if character := history.fold_to(until).state.characters.get(key):
        running = history.outline.visible_numbered(effect.entry for effect in character.effects)
        yield from (event for _, event in running if isinstance(event, events.Effect))
