"""Features that give back other abilities, as Arcane Recovery gives back spell slots."""

from ledger.name_matching import plain_name
from projections.engine.effect_catalogue import catalogue, known_formula_value
from projections.engine.resource_names import SLOTS
from projections.engine.rules.model import KnownEffect, RuleSet
from projections.engine.state import Character


def recovery_feature(rules: RuleSet, ability: str) -> KnownEffect | None:
    """What the catalogue says of this ability, if it is one that gives back others, as Arcane Recovery does."""
    wanted = plain_name(ability)
    recovering = ((name, each) for name, each in catalogue(rules).items() if each.restores_up_to)
    return next((each for name, each in recovering if wanted in (plain_name(name), plain_name(each.russian))), None)


def recovery_budget(feature: KnownEffect, user: Character) -> int:
    return known_formula_value(feature.restores_up_to, feature, user)


def recovery_costs(feature: KnownEffect, user: Character) -> dict[str, int]:
    """The abilities of theirs that it can give back, dearest first, each with what one use takes of the budget."""
    if feature.restores:
        return {name: 1 for name in user.abilities if plain_name(name) == plain_name(feature.restores)}
    slots = reversed(list(enumerate(SLOTS[: feature.highest_slot or None], 1)))
    return {name: level for level, name in slots if name in user.abilities}


def best_recovery(feature: KnownEffect, user: Character) -> dict[str, int]:
    """As much as it can give back of what they have spent, the highest slots first."""
    budget, regained = recovery_budget(feature, user), {}
    for name, cost in recovery_costs(feature, user).items():
        ability = user.abilities[name]
        if (count := min(ability.uses - ability.left, budget // cost)) > 0:
            regained[name] = count
            budget -= count * cost
    return regained
