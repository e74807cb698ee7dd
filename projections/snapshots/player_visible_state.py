"""The state as the players know it: their numbers as they are, and all else as the public entries left it."""

from typing import Any

from msgspec.structs import replace

from ledger import events
from ledger.game_order import Position
from ledger.name_matching import caseless
from projections.engine.damage_types import DEFENCES, EVERY_TYPE
from projections.engine.fold import Fold
from projections.engine.rules.model import RuleSet, rule_set_of
from projections.engine.state import Character, Whereabouts
from projections.snapshots.outline import Outline
from projections.snapshots.secret_entries import HIDDEN, Secrets

_SHEETS = events.topics_of(events.Sheet, events.Join)


def remove_secrets(outline: Outline, secrets: Secrets, fold: Fold, until: Position) -> None:
    """The fold is then no good for going on with the campaign's facts."""
    state = fold.state
    for key, c in state.characters.items():
        c.effects = [each for each in c.effects if not secrets.hides_entry(each.entry)]
        c.afflictions = [each for each in c.afflictions if not secrets.hides_entry(each.entry)]
        c.abilities = {name: each for name, each in c.abilities.items() if not secrets.hides_name(key, name)}
        c.classes = {name: level for name, level in c.classes.items() if not secrets.hides_name(key, name)}
        c.place = known_place(outline, secrets, c)
        if secrets.hides_cause(key, "afflict drain", until):
            c.sheet_max_hp, c.drain, c.lasting_drain = c.sheet_max_hp - c.drain - c.lasting_drain, 0, 0
        if secrets.hides_entry(c.group_entry):
            c.group, c.group_entry = "", 0
        c.name = on_known_sheet(outline, key, "name", until) or key
        for defence in DEFENCES:
            setattr(c, defence, tuple(map(caseless, on_known_sheet(outline, key, defence, until) or ())))
        c.blanket_defences = tuple(each for each in c.blanket_defences if EVERY_TYPE in getattr(c, each))
    if not any(c.group for c in state.characters.values()):
        state.split_at = None
    state.ongoing = [span for span in state.ongoing if not secrets.hides_entry(span.entry)]
    adoptions = outline.visible(until=until, backwards=True, topics=events.topics_of(events.Adoption))
    state.rules_entry, public = next(adoptions, (1, None))
    if isinstance(public, events.Adoption):
        fold.rules = rule_set_of(public.rules)
    else:
        rests = {name: replace(kind, aliases=()) for name, kind in fold.rules.rests.items()}
        fold.rules = RuleSet(HIDDEN, rests, fold.rules.downtime, edition=fold.rules.edition)
    state.rules_digest = hash(repr(public))


def on_known_sheet(outline: Outline, who: str, field: str, until: Position) -> Any:
    """What the last public sheet to give this field says, if any."""
    sheets = outline.visible(until=until, backwards=True, topics=_SHEETS, who=[who])
    return next((value for _, sheet in sheets if (value := getattr(sheet, field)) is not None), None)


def known_place(outline: Outline, secrets: Secrets, character: Character) -> Whereabouts | None:
    """Someone who was moved in secret is still where they were last seen."""
    key, own = character.key, character.place
    hidden = outline.timeline.corrected(own.entry) if own and secrets.hides_entry(own.entry) else None
    if hidden is None:
        return own
    until = hidden.event.position
    for number, place in outline.visible(until=until, backwards=True, topics=events.topics_of(events.Place)):
        if isinstance(place, events.Place) and (key in place.who or place.party or not place.who):
            return Whereabouts(number, place.safe, place.board, place.watch.get(key, 0), key in place.in_armor)
    return None
