"""Says what armour, food, water, the place and a healer cost a character in a rest, or gave them."""

from functools import lru_cache

from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.hit_points import cannot_heal
from projections.engine.rules.formulas import Values, evaluate
from projections.engine.rules.model import RestKind
from projections.engine.state import Character

_VALUES = ("exhaustion", "hp", "hd")


def tell_circumstances(game: MechanicContext, character: Character, kind: RestKind, values: Values) -> None:
    """Reports each circumstance without which this rest would have left the character with other numbers."""
    pool, needs = character.form or character, game.rules.sustenance
    missing_hp = 0 if cannot_heal(character) else pool.max_hp - pool.hp
    for cause, value, amount in _differences(kind, values, missing_hp, needs.food, needs.water):
        cause = "heavy_armor" if cause == "armor" and game.rules.armor_means_heavy else cause
        game.tell(character.key, "rest_circumstance", cause=cause, gain=value, amount=amount)


@lru_cache(maxsize=1024)
def _differences(
    kind: RestKind, values: Values, missing_hp: int, food: float, water: float
) -> list[tuple[str, str, int]]:
    """The cause, the value, and how much of it was gained; or missed, if that is negative."""
    actual = _gains(kind, values, missing_hp)
    fed, watered = values._replace(food=max(food, values.food)), values._replace(water=max(water, values.water))
    otherwise = {
        "armor": values._replace(armored=False),
        "unsafe": values._replace(safe=True),
        "deprived": values._replace(deprived=0),
        "food": fed,
        "water": watered,
        "tended": values._replace(tended=False),
    }
    if values.food < food and values.water < water:
        del otherwise["food"], otherwise["water"]
        otherwise["food_and_water"] = fed._replace(water=water)
    return [
        (cause, name, gained - other)
        for cause, changed in otherwise.items()
        if changed != values
        for name, gained, other in zip(_VALUES, actual, _gains(kind, changed, missing_hp), strict=True)
        if gained != other
    ]


def _gains(kind: RestKind, values: Values, missing_hp: int) -> tuple[int, int, int]:
    """The levels of exhaustion lifted, and the HP and hit dice regained, as far as the character has use for them."""
    return (
        min(evaluate(kind.exhaustion_relief, values), values.exhaustion),
        min(evaluate(kind.hp, values), missing_hp),
        min(evaluate(kind.dice, values), values.spent),
    )
