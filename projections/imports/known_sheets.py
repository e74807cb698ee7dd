"""The characters as their sheets describe them, and every name that they have gone by."""

from msgspec import Struct

from ledger import events
from ledger.name_matching import caseless
from projections.engine.state import Character
from projections.recording.writer import Writer
from projections.snapshots.history import History


class KnownSheet(Struct):
    """A character's sheet as the ledger has it today.

    `max_hp` is before any drain. `ailments` are the kinds of their afflictions.

    `uses` has how many each ability holds, and `left` how many are left, by caseless name.
    """

    name: str
    dice: dict[int, int]
    con: int
    max_hp: int
    drain: int
    trance: bool
    needs_no: tuple[str, ...]
    resist: tuple[str, ...]
    immune: tuple[str, ...]
    vulnerable: tuple[str, ...]
    life: str
    death_saves: tuple[int, int]
    ailments: frozenset[str]
    classes: dict[str, int]
    hp_per_level: int
    hp_per_class_level: dict[str, int]
    uses: dict[str, int]
    left: dict[str, int]
    effects: frozenset[str]


def keys_by_name(history: History) -> dict[str, str]:
    """Caseless names, past and present. A name that has passed to someone else is theirs."""
    characters = history.latest.state.characters
    sheets = history.timeline.in_order(topics=events.topics_of(events.Join, events.Sheet))
    keys = {caseless(key): key for key in characters}
    for _number, event, undone in sheets:
        if not undone and isinstance(event, events.Sheet) and event.name and event.who[0] in characters:
            keys[caseless(event.name)] = event.who[0]
    return keys | {caseless(character.name): key for key, character in characters.items()}


def sheets_by_name(history: History) -> dict[str, KnownSheet]:
    """Each character's sheet, under every name that they have had, made caseless."""
    characters = history.latest.state.characters
    return {name: _sheet_of(characters[key]) for name, key in keys_by_name(history).items()}


def current_sheet(writer: Writer, name: str) -> KnownSheet | None:
    """The sheet of whoever is called this today, after every entry so far."""
    writer.projector.catch_up()
    characters = reversed(writer.state.characters.values())
    return next((_sheet_of(each) for each in characters if caseless(each.name) == caseless(name)), None)


def _sheet_of(character: Character) -> KnownSheet:
    return KnownSheet(
        character.name,
        dict(character.dice),
        character.con_score - character.con_bonus,
        character.sheet_max_hp,
        character.drain + character.lasting_drain,
        character.trance,
        character.needs_no,
        character.resist,
        character.immune,
        character.vulnerable,
        character.life,
        (character.death_successes, character.death_failures),
        frozenset(affliction.kind for affliction in character.afflictions),
        dict(character.classes),
        character.hp_per_level,
        dict(character.hp_per_class_level),
        {caseless(name): ability.uses for name, ability in character.abilities.items()},
        {caseless(name): ability.left for name, ability in character.abilities.items()},
        frozenset(effect.name for effect in character.effects),
    )
