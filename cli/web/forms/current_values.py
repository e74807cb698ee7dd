"""How things stand today, as the values of a form that would change them."""

from typing import Any

from cli.presentation.words.units import class_name, slots_text
from ledger.name_matching import plain_name
from projections.engine.classes import healing_names, is_pool_of_healing
from projections.engine.recovery_features import recovery_feature
from projections.engine.resource_names import PACT, SLOTS
from projections.engine.rules.model import RuleSet
from projections.queries.status import CharacterStatus, PlaceStatus, Status
from projections.requests import Request, Sheet, Stock
from projections.values import Use, names_for


def presets(kind: type[Request], status: Status, character: CharacterStatus | None) -> dict[str, Any]:
    """The values with which a form opens, by field. `character` is the one whom it names, if it names just one."""
    if kind is Stock:
        return {supply: amount if supply != "kits" else int(amount) for supply, amount in status.supplies.items()}
    return _sheet(character, status) if kind is Sheet and character else {}


def place_kept(status: Status) -> dict[str, Any]:
    """The present place, by field. A new place replaces all of the old one, so its form opens with all of that."""
    if len(status.places) != 1:
        return {}
    place = status.places[0]
    return {"safety": "safe" if place.safe else "wild", **place_terms(place, status)}


def place_terms(place: PlaceStatus, status: Status) -> dict[str, Any]:
    """All of a place but its safety, by field, for those who are still there."""
    there = {each.key: each.name for each in status.characters.values() if each.key in place.who and each.is_in_play}
    return {
        "name": place.name,
        "board": place.board,
        "watch": {there[key]: minutes for key, minutes in place.watch.items() if key in there},
        "in_armor": tuple(there[key] for key in place.in_armor if key in there),
        "secret": place.secret,
    }


def numbers_of(character: CharacterStatus) -> dict[str, int]:
    """A character's numbers, by the names that `set` and `claim` give them."""
    left = {name: ability.left for name, ability in character.abilities.items()}
    return {name: character.value(name) for name in names_for(Use.SET | Use.CLAIMED)} | left


def field_asked_on_use(ability: str, rules: RuleSet) -> str:
    """The field of `use` that a tap on this ability must ask for: what it heals, or what it gives back."""
    if ability in healing_names() and not is_pool_of_healing(ability):
        return "heals"
    return "regains" if recovery_feature(rules, ability) else ""


def spends_again(character: CharacterStatus, effect: str) -> bool:
    """Whether an effect is running already, and to begin it takes a use of their ability of that name."""
    running = character.effects.get(effect)
    return bool(running and not running.spent) and plain_name(effect) in map(plain_name, character.abilities)


def _sheet(character: CharacterStatus, status: Status) -> dict[str, Any]:
    uses = {name: ability.uses for name, ability in character.abilities.items()}
    highest = max((level for level, name in enumerate(SLOTS, 1) if name in uses), default=0)
    sheet: dict[str, Any] = {
        "name": character.name,
        "hd": character.max_hit_dice,
        "classes": tuple(f"{class_name(name)} {level}" for name, level in character.classes.items()),
        "slots": (slots_text(uses.get(name, 0) for name in SLOTS[:highest]),) if highest else None,
        "pact": uses.get(PACT),
    }
    # The status has these as they are for the time being, which is not what the sheet says.
    halved_from = status.info.rules.max_hp_halved_from
    if not (character.effects or character.drained or (halved_from and character.exhaustion >= halved_from)):
        sheet |= {"con": character.con, "hp": character.max_hp}
    return {name: value for name, value in sheet.items() if value}
