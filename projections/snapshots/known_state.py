"""The state as the players know it: their numbers as they are, and all else as the public entries left it."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from ledger import events
from ledger.order import Position
from projections.engine.fold import Fold
from projections.engine.rules.model import RuleSet, rule_set_of
from projections.engine.state import Character, Whereabouts
from projections.snapshots.secrecy import HIDDEN

if TYPE_CHECKING:
    from projections.snapshots.history import History

SHEETS = events.topics_of(events.Sheet, events.Join)


def remove_secrets(history: "History", fold: Fold, until: Position) -> None:
    """The fold is then no good for going on with the campaign's facts."""
    secrets, state = history.secrets, fold.state
    for key, c in state.characters.items():
        c.effects = [each for each in c.effects if not secrets.hides_entry(each.entry)]
        c.afflictions = [each for each in c.afflictions if not secrets.hides_entry(each.entry)]
        c.abilities = {name: each for name, each in c.abilities.items() if not secrets.hides_name(key, name)}
        c.classes = {name: level for name, level in c.classes.items() if not secrets.hides_name(key, name)}
        c.place = known_place(history, c)
        if secrets.hides_cause(key, "afflict drain", until):
            c.sheet_max_hp, c.drain, c.lasting_drain = c.sheet_max_hp - c.drain - c.lasting_drain, 0, 0
        if secrets.hides_entry(c.group_entry):
            c.group, c.group_entry = "", 0
        sheets = history.outline.visible(until=until, backwards=True, topics=SHEETS, who=[key])
        c.name = next((each.name for _, each in sheets if isinstance(each, events.Sheet) and each.name), key)
    if not any(c.group for c in state.characters.values()):
        state.split_at = None
    state.ongoing = [span for span in state.ongoing if not secrets.hides_entry(span.entry)]
    adoptions = history.outline.visible(until=until, backwards=True, topics=events.topics_of(events.Adoption))
    state.rules_entry, public = next(adoptions, (1, None))
    if isinstance(public, events.Adoption):
        fold.rules = rule_set_of(public.rules)
    else:
        rests = {name: replace(kind, aliases=()) for name, kind in fold.rules.rests.items()}
        fold.rules = RuleSet(HIDDEN, rests, fold.rules.downtime, edition=fold.rules.edition)
    state.rules_digest = hash(repr(public))


def known_place(history: "History", character: Character) -> Whereabouts | None:
    """Someone who was moved in secret is still where they were last seen."""
    key, own = character.key, character.place
    if not (own and history.players and history.secrets.hides_entry(own.entry)):
        return own
    until = history.corrected(own.entry).event.position
    for number, place in history.outline.visible(until=until, backwards=True, topics=events.topics_of(events.Place)):
        if isinstance(place, events.Place) and (key in place.who or place.party or not place.who):
            return Whereabouts(number, place.safe, place.board, place.watch.get(key, 0), key in place.in_armor)
    return None
