"""Which of a Foundry actor's effects are in force. An export holds its values from before them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from projections.imports.sheets.defences import SWITCHED_ON
from projections.imports.sheets.effects import SheetEffect, raises_the_maximum, running_key
from projections.imports.sheets.formulas import Change, evaluate, in_order
from projections.imports.sheets.foundry.model import Actor, Effect, Item

OPERATION_BY_MODE = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}
WORN_CONSUMABLES = ("rod", "trinket", "wand")


def changes_by_key(actor: Actor) -> defaultdict[str, list[Change]]:
    """The changes that an actor's effects make, by the value that they change.

    Keys lack the leading `system.` or `data.`.
    """
    changes: defaultdict[str, list[Change]] = defaultdict(list)
    for effect, is_passing in effects_in_force(actor):
        for change in effect.changes:
            key = change.key.removeprefix("system.").removeprefix("data.")
            operation = OPERATION_BY_MODE.get(change.mode, change.mode)
            at_times = is_passing or _has_filter(effect.filters) or _has_filter(change.filters)
            changes[key].append(Change(effect.title, operation, change.value, change.priority, at_times))
    return changes


def effects_in_force(actor: Actor) -> Iterator[tuple[Effect, bool]]:
    """The actor's effects that apply now, each with whether it is passing."""
    # Before dnd5e 3.0 an item's effect was copied to the actor, and only the copy counted.
    originals = {(item.id, effect.title): item for item in actor.items for effect in _transferred(item)}
    items = {item.id: item for item in actor.items if item.id}
    copied = set()
    for effect in actor.effects:
        item_id = effect.source_item
        copied.add((item_id, effect.title))
        owner = items.get(item_id) if _is_old(effect) else originals.get((item_id, effect.title))
        if effect.is_active and (owner is None or is_in_use(owner)):
            is_from_someone_else = bool(item_id) and item_id not in items
            yield effect, is_from_someone_else or _is_passing(effect, items.get(item_id))
    for item in filter(is_in_use, actor.items):
        for effect in _transferred(item):
            if effect.is_active and not (_is_old(effect) or (item.id, effect.title) in copied):
                yield effect, _is_passing(effect, item)


def take_running(
    actor: Actor, changes: dict[str, list[Change]], references: Mapping[str, int], world_time: int | None
) -> list[SheetEffect]:
    """The known effects and the passing bonuses to the maximum. Those bonuses are taken out of `changes`."""
    in_force = {effect.title: effect for effect, _passing in effects_in_force(actor)}
    bonuses = dict.fromkeys(filter(running_key, in_force), 0)
    for key in ["attributes.hp.max", "attributes.hp.tempmax", "attributes.hp.bonuses.overall"]:
        for change in in_order(changes[key]):
            amount = int(evaluate(change.formula, references) or 0) if change.operation == "add" else 0
            passes = change.is_passing or key.endswith("tempmax") or change.label in bonuses
            if amount > 0 and passes:
                bonuses[change.label] = bonuses.get(change.label, 0) + amount
                changes[key].remove(change)
    running = []
    for title, bonus in bonuses.items():
        known = running_key(title)
        known = known if not bonus or raises_the_maximum(known) else None
        running.append(
            SheetEffect(known or title, bonus or None, in_force[title].minutes_left(world_time), bool(known))
        )
    return running


def _has_filter(stored: object) -> bool:
    """Whether an effect or a change has a condition.

    From dnd5e 6, an effect or a change may apply only while a filter matches. An empty one is only brackets.
    """
    return any(map(str.isalpha, str(stored or "")))


def _is_passing(effect: Effect, item: Item | None) -> bool:
    if effect.has_end or effect.conditions:
        return True
    if item is None:
        return bool(SWITCHED_ON.search(effect.title))
    is_applied_by_use = any(each.title == effect.title and not each.transfer for each in item.effects)
    is_switched_on = item.type == "feat" and bool(SWITCHED_ON.search(f"{item.name} {effect.title}"))
    return is_applied_by_use or is_switched_on or item.type == "spell" or is_used_up(item)


def is_used_up(item: Item) -> bool:
    return item.type == "consumable" and item.state.subtype not in WORN_CONSUMABLES


def _is_old(effect: Effect) -> bool:
    """Whether the export is from before Foundry 11.

    `label` became `name` in Foundry 11, while effects were still being copied.
    """
    return bool(effect.label) and not effect.name


def _transferred(item: Item) -> list[Effect]:
    # An enchantment changes the item, not its bearer.
    return [effect for effect in item.effects if effect.transfer and effect.type != "enchantment"]


def is_in_use(item: Item) -> bool:
    return (item.state.equipped is not False or is_used_up(item)) and not lacks_attunement(item)


def lacks_attunement(item: Item) -> bool:
    # Attunement was once a number: 1 for needed, 2 for done.
    return item.state.attunement == "1" or (item.state.attunement == "required" and not item.state.attuned)
