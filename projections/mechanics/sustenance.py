"""Food, water and the party's supplies."""

from functools import lru_cache
from typing import NamedTuple

from ledger import events
from ledger.clock import DAY
from projections.mechanics.exhaustion import shift_exhaustion
from projections.mechanics.saves import make_due
from projections.rules.formulas import Values, evaluate, evaluate_exactly
from projections.rules.model import SustenanceRules
from projections.scene import Scene, values_of
from projections.state import Character, Ongoing
from projections.trace import Step

_DECIMALS = 6


def meal(scene: Scene, character: Character, served: events.Meal) -> None:
    food, water = served.food, served.water
    if food is None and water is None:
        food = 0 if "food" in character.needs_no else scene.rules.sustenance.food
        water = 0 if "water" in character.needs_no else scene.rules.sustenance.water
    eat(scene, character, food or 0, water or 0)


def eat(scene: Scene, character: Character, food: float, water: float) -> None:
    meals = character.meals
    while meals and meals[0][0] < scene.minute - DAY:
        del meals[0]
    if meals and meals[-1][0] == scene.minute:
        _, earlier_food, earlier_water = meals.pop()
        meals.append((scene.minute, earlier_food + food, earlier_water + water))
    else:
        meals.append((scene.minute, food, water))
    if scene.tracing:
        scene.tell(character.key, "ate", food=food, water=water)
    if scene.state.supplies:
        draw(scene, character, "food", food)
        draw(scene, character, "water", water)


def provisions(scene: Scene, character: Character, span: Ongoing) -> tuple[float, float]:
    """The food and water of the night that is ending. Its meals are used up."""
    needs = scene.rules.sustenance
    food: float = 0
    water: float = 0
    if character.meals:
        for at, rations, pints in character.meals:
            if at >= scene.minute - DAY:
                food += rations
                water += pints
        character.meals = []
    elif span.food is None and span.water is None and not scene.state.supplies:
        return needs.food, needs.water
    return (
        _made_up(scene, character, "food", food, span.food, needs.food),
        _made_up(scene, character, "water", water, span.water, needs.water),
    )


def _made_up(scene: Scene, character: Character, supply: str, eaten: float, stated: float | None, need: float) -> float:
    if supply in character.needs_no:
        return need
    added = stated if stated is not None else need - eaten if eaten < need else 0
    if scene.state.supplies:
        draw(scene, character, supply, added)
    total = eaten + added
    # Ten meals of 0.1 are a whole ration.
    return round(total, _DECIMALS) if total % 0.5 else total


def stock(scene: Scene, counted: events.Stock) -> None:
    for supply, amount in (("food", counted.food), ("water", counted.water), ("kits", counted.kits)):
        if amount is not None:
            _set_supply(scene, supply, amount)


def draw(scene: Scene, character: Character, supply: str, amount: float) -> None:
    left = scene.state.supplies.get(supply)
    if left is None or not amount:
        return
    remaining = round(left - amount, _DECIMALS)
    if remaining < 0:
        scene.object_to(character.key, "overdraft", supply=supply, needed=round(amount, _DECIMALS), left=left)
    _set_supply(scene, supply, max(remaining, 0))


def _set_supply(scene: Scene, supply: str, amount: float) -> None:
    before = scene.state.supplies.get(supply)
    scene.state.supplies[supply] = float(amount)
    if scene.tracing:
        scene.steps.append(
            Step(scene.entry, scene.minute, "", "supply", {"supply": supply}, "supplies", before, amount)
        )


class _Reckoning(NamedTuple):
    thirst_levels: int
    thirst_save_dc: int
    hungry_days: float
    hunger_levels: int
    hunger_save_dc: int


@lru_cache(maxsize=4096)
def _reckoning(rules: SustenanceRules, values: Values) -> _Reckoning:
    thirst_levels = evaluate(rules.thirst_levels, values)
    hungry_days = evaluate_exactly(rules.hungry_days, values)
    later = values._replace(hungry_days=hungry_days, exhaustion=values.exhaustion + thirst_levels)
    return _Reckoning(
        thirst_levels,
        evaluate(rules.thirst_save_dc, values),
        hungry_days,
        evaluate(rules.hunger_levels, later),
        evaluate(rules.hunger_save_dc, later),
    )


def reckon(scene: Scene, character: Character, food: float, water: float, ruling: str = "") -> None:
    """Thirst, then hunger. A full day's need of both does no harm under any rules."""
    rules = scene.rules.sustenance
    character.reckoned_at = scene.minute
    fed, watered = food >= rules.food, water >= rules.water
    if fed and watered:
        character.hungry_days = character.thirst_levels = character.hunger_levels = 0
        return
    if not rules.lifted_together:
        character.hunger_levels *= not fed
        character.thirst_levels *= not watered
    found = _reckoning(rules, values_of(character, food, water))
    data = {"food": food, "water": water, "days": found.hungry_days}
    character.thirst_levels += found.thirst_levels
    shift_exhaustion(scene, character, found.thirst_levels, "thirst", ruling, **data)
    character.hungry_days = found.hungry_days
    scene.tell(character.key, "went_short", fed=fed, watered=watered, **data)
    character.hunger_levels += found.hunger_levels
    shift_exhaustion(scene, character, found.hunger_levels, "hunger", ruling, **data)
    if found.thirst_save_dc:
        make_due(scene, character, found.thirst_save_dc, "thirst")
    if found.hunger_save_dc:
        make_due(scene, character, found.hunger_save_dc, "hunger")


def end_day_awake(scene: Scene, character: Character, span: Ongoing) -> None:
    if scene.minute - character.reckoned_at >= scene.rules.sustenance.reckon_gap_minutes:
        reckon(scene, character, *provisions(scene, character, span), "awake-meals")
