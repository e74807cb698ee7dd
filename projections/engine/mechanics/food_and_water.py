"""Food and water, hunger and thirst."""

from functools import lru_cache
from typing import NamedTuple

from ledger import events
from ledger.clock import DAY
from projections.engine.effect_stacking import does_without
from projections.engine.handler_registry import for_span
from projections.engine.mechanic_context import MechanicContext, values_of
from projections.engine.mechanics.effects_in_rests import effects_counting, effects_lasting
from projections.engine.mechanics.exhaustion import shift_exhaustion
from projections.engine.mechanics.saves import make_due
from projections.engine.mechanics.supplies import DECIMALS, draw, report_shortfalls
from projections.engine.rules.formulas import Values, evaluate, evaluate_exactly
from projections.engine.rules.model import RestKind, SustenanceRules
from projections.engine.state import Character, Effect, OngoingSpan, SupplyUse


@for_span(events.Meal)
def meal(game: MechanicContext, who: tuple[str, ...], served: events.Meal) -> None:
    tally: dict[str, SupplyUse] = {}
    for character in map(game.state.characters.__getitem__, who):
        food, water = served.food, served.water
        if food is None and water is None:
            food = 0 if does_without(character, "food") else game.rules.sustenance.food
            water = 0 if does_without(character, "water") else game.rules.sustenance.water
        is_free = served.free or (character.place and character.place.board) or _has_board(character.effects)
        eat(game, character, food or 0, water or 0, None if is_free else tally)
    report_shortfalls(game, tally)


def _has_board(effects: list[Effect]) -> bool:
    return bool(effects) and any(effect.terms.board for effect in effects)


def tally_for(character: Character, span: OngoingSpan, effects: list[Effect]) -> dict[str, SupplyUse] | None:
    """The span's tally of supplies drawn; or None if their meals in it draw nothing from the stock."""
    return None if span.estimated or character.key in span.boarded or _has_board(effects) else span.drawn


def eat(
    game: MechanicContext, character: Character, food: float, water: float, tally: dict[str, SupplyUse] | None
) -> None:
    meals = character.meals
    while meals and meals[0][0] < game.minute - DAY:
        del meals[0]
    if meals and meals[-1][0] == game.minute:
        _, earlier_food, earlier_water = meals.pop()
        meals.append((game.minute, earlier_food + food, earlier_water + water))
    else:
        meals.append((game.minute, food, water))
    if game.tracing:
        game.tell(character.key, "ate", food=food, water=water)
    if game.state.supplies and tally is not None:
        draw(game, character, "food", food, tally)
        draw(game, character, "water", water, tally)


def provisions(
    game: MechanicContext, character: Character, span: OngoingSpan, kind: RestKind | None, *, uses_up: bool = True
) -> tuple[float, float]:
    """The food and water of the night that is ending, or with no `kind`, of the day awake.

    With `uses_up`, it takes its meals and draws on the stock.
    """
    needs = game.rules.sustenance
    food: float = 0
    water: float = 0
    if character.meals:
        for at, rations, pints in character.meals:
            if at >= game.minute - DAY:
                food += rations
                water += pints
        if uses_up:
            character.meals = []
    elif span.food is None and span.water is None and not game.state.supplies:
        return needs.food, needs.water
    effects = effects_counting(character, span, kind) if kind else effects_lasting(character, span, DAY)
    tally = tally_for(character, span, effects) if uses_up and game.state.supplies else None
    if does_without(character, "food", effects):
        food = needs.food
    else:
        food = _made_up(game, character, tally, "food", food, span.food, needs.food)
    if does_without(character, "water", effects):
        water = needs.water
    else:
        water = _made_up(game, character, tally, "water", water, span.water, needs.water)
    if effects and any(effect.terms.never_starves for effect in effects):
        return max(food, needs.food), max(water, needs.water)
    return food, water


def _made_up(
    game: MechanicContext,
    character: Character,
    tally: dict[str, SupplyUse] | None,
    supply: str,
    eaten: float,
    stated: float | None,
    need: float,
) -> float:
    added = stated if stated is not None else need - eaten if eaten < need else 0
    if tally is not None:
        draw(game, character, supply, added, tally)
    total = eaten + added
    # Ten meals of 0.1 are a whole ration.
    return round(total, DECIMALS) if total % 0.5 else total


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


def reckon(game: MechanicContext, character: Character, food: float, water: float, ruling: str = "") -> None:
    """Applies a day's thirst, and then its hunger. A full day's need of both does no harm under any rules."""
    rules = game.rules.sustenance
    character.reckoned_at = game.minute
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
    shift_exhaustion(game, character, found.thirst_levels, "thirst", ruling, **data)
    character.hungry_days = found.hungry_days
    game.tell(character.key, "went_short", fed=fed, watered=watered, **data)
    character.hunger_levels += found.hunger_levels
    shift_exhaustion(game, character, found.hunger_levels, "hunger", ruling, **data)
    if found.thirst_save_dc:
        make_due(game, character, found.thirst_save_dc, "thirst")
    if found.hunger_save_dc:
        make_due(game, character, found.hunger_save_dc, "hunger")


def end_day_awake(game: MechanicContext, character: Character, span: OngoingSpan) -> None:
    if game.minute - character.reckoned_at >= game.rules.sustenance.reckon_gap_minutes:
        reckon(game, character, *provisions(game, character, span, None), "awake-meals")
