"""The state as the players know it: their numbers as they are, and all else as the public entries left it."""

from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from ledger import events
from ledger.game_order import END, Position
from ledger.name_matching import caseless
from ledger.timeline import Timeline
from projections.engine.damage_types import DEFENCES, EVERY_TYPE
from projections.engine.effect_stacking import concentrated_on
from projections.engine.fold import Fold
from projections.engine.mechanics.sleep import awake_minutes
from projections.engine.rules.model import RuleSet, rule_set_of
from projections.engine.state import Affliction, Character, CharacterPlace, Effect
from projections.snapshots.checkpoint_folds import CheckpointFolds
from projections.snapshots.outline import Outline
from projections.snapshots.secret_endings import secretly_ended
from projections.snapshots.secret_entries import HIDDEN, Secrets

_SHEETS = events.topics_of(events.Sheet, events.Join)
_ARRIVALS_AND_DEPARTURES = events.topics_of(events.Join, events.Leave)


def remove_secrets(folds: CheckpointFolds, outline: Outline, secrets: Secrets, fold: Fold, until: Position) -> None:
    """Rewrites a fold's state as the players know it. The fold cannot then go on with the campaign's facts."""
    state, timeline = fold.state, folds.timeline
    for who, condition, last_step in secretly_ended(folds, secrets, until):
        if last_step is None and (bearer := state.characters.get(who)):
            conditions: list[Any] = bearer.effects if isinstance(condition, Effect) else bearer.afflictions
            conditions.append(condition)
            conditions.sort(key=lambda each: item.event.position if (item := timeline.corrected(each.entry)) else END)
    for key, c in state.characters.items():
        c.effects = [each for each in c.effects if not secrets.hides_entry(each.entry)]
        c.afflictions = [known for each in c.afflictions if (known := _known_affliction(secrets, key, each, until))]
        _restore_presence(timeline, secrets, c, state.now if until == END else until[0], until)
        _hide_causes_of_saves(timeline, secrets, c, until)
        c.abilities = {name: each for name, each in c.abilities.items() if not secrets.hides_name(key, name)}
        c.classes = {name: level for name, level in c.classes.items() if not secrets.hides_name(key, name)}
        c.place = known_place(outline, secrets, c)
        if secrets.hides_cause(key, "afflict drain", until):
            c.sheet_max_hp, c.drain, c.lasting_drain = c.sheet_max_hp - c.drain - c.lasting_drain, 0, 0
            c.form = c.form and replace(c.form, drain=0, lasting_drain=0)
        if secrets.hides_entry(c.group_entry):
            c.group, c.group_entry = "", 0
        c.name = on_known_sheet(outline, key, "name", until) or key
        for defence in DEFENCES:
            setattr(c, defence, tuple(map(caseless, on_known_sheet(outline, key, defence, until) or ())))
        c.blanket_defences = tuple(each for each in c.blanket_defences if EVERY_TYPE in getattr(c, each))
    for key, c in state.characters.items():
        c.concentrating = spell.name if (spell := concentrated_on(state, key)) else None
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


def _known_affliction(secrets: Secrets, who: str, affliction: Affliction, until: Position) -> Affliction | None:
    """None for one that came in secret, unless a public entry has given it again since."""
    if not secrets.hides_entry(affliction.entry):
        return affliction
    causes = secrets.causes_named(who, affliction.name, until)
    since = takewhile(lambda item: item.number != affliction.entry, causes)
    public = [n for n, event, _ in since if isinstance(event, events.Afflict) and not secrets.hides_entry(n)]
    return replace(affliction, entry=public[-1]) if public else None


def _restore_presence(timeline: Timeline, secrets: Secrets, character: Character, now: int, until: Position) -> None:
    """Undoes a secret `leave` or return. The time that they have been awake stays as it is."""
    awake, left_at = awake_minutes(character, now), character.left_at
    items = timeline.in_order(until=until, backwards=True, topics=_ARRIVALS_AND_DEPARTURES, who=[character.key])
    public = [item.event for item in items if not item.undone and not secrets.hides_entry(item.number)]
    departures = list(takewhile(lambda event: isinstance(event, events.Leave), public))
    character.left_at = departures[-1].at if departures else None
    if character.left_at != left_at:
        character.awake_since += awake_minutes(character, now) - awake


def _hide_causes_of_saves(timeline: Timeline, secrets: Secrets, character: Character, until: Position) -> None:
    """Keeps each save that a secret entry called for, without its cause. A secret march counts for no hours."""
    for save in character.saves:
        if save.cause != "sleep" and secrets.hides_entry(save.entry):
            save.cause = "unknown"
    character.ordeals = [each for each in character.ordeals if not secrets.hides_entry(each.entry)]
    if not (unexplained := character.marched):
        return
    topics = events.topics_of(events.Exert)
    for number, event, undone in timeline.in_order(until=until, backwards=True, topics=topics, who=[character.key]):
        if isinstance(event, events.Exert) and event.march and not undone:
            if secrets.hides_entry(number):
                character.marched -= min(event.minutes, unexplained)
            if (unexplained := unexplained - event.minutes) <= 0:
                return


def on_known_sheet(outline: Outline, who: str, field: str, until: Position) -> Any:
    """What the last public sheet to give this field says, if any."""
    sheets = outline.visible(until=until, backwards=True, topics=_SHEETS, who=[who])
    return next((value for _, sheet in sheets if (value := getattr(sheet, field)) is not None), None)


def known_place(outline: Outline, secrets: Secrets, character: Character) -> CharacterPlace | None:
    """Where the players last saw a character, who may since have been moved in secret."""
    key, own = character.key, character.place
    hidden = outline.timeline.corrected(own.entry) if own and secrets.hides_entry(own.entry) else None
    if hidden is None:
        return own
    until = hidden.event.position
    for number, place in outline.visible(until=until, backwards=True, topics=events.topics_of(events.Place)):
        if isinstance(place, events.Place) and (key in place.who or place.party or not place.who):
            return CharacterPlace(number, place.safe, place.board, place.watch.get(key, 0), key in place.in_armor)
    return None
