"""Which of a Foundry actor's effects are in force. An export holds its values from before them."""

from collections import defaultdict
from collections.abc import Iterator

from cli.formats.sheets.formulas import Change
from cli.formats.sheets.foundry_model import Actor, Effect, Item

OPERATION_BY_MODE = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}
WORN_CONSUMABLES = ("rod", "trinket", "wand")


def changes_by_key(actor: Actor) -> defaultdict[str, list[Change]]:
    """Keys lack the leading `system.` or `data.`."""
    changes: defaultdict[str, list[Change]] = defaultdict(list)
    for effect in _effects_in_force(actor):
        for change in effect.changes:
            key = change.key.removeprefix("system.").removeprefix("data.")
            operation = OPERATION_BY_MODE.get(change.mode, change.mode)
            changes[key].append(Change(effect.title, operation, change.value, change.priority))
    return changes


def _effects_in_force(actor: Actor) -> Iterator[Effect]:
    # Before dnd5e 3.0 an item's effect was copied to the actor, and only the copy counted.
    originals = {(item.id, effect.title): item for item in actor.items for effect in _transferred(item)}
    items = {item.id: item for item in actor.items if item.id}
    copied = set()
    for effect in actor.effects:
        item_id = effect.origin.partition("Item.")[2].partition(".")[0]
        copied.add((item_id, effect.title))
        owner = items.get(item_id) if _is_old(effect) else originals.get((item_id, effect.title))
        if not effect.disabled and (owner is None or _is_in_use(owner)):
            yield effect
    for item in filter(_is_in_use, actor.items):
        for effect in _transferred(item):
            if not (effect.disabled or _is_old(effect) or (item.id, effect.title) in copied):
                yield effect


def _is_old(effect: Effect) -> bool:
    """`label` became `name` in Foundry 11, while effects were still being copied."""
    return not effect.name


def _transferred(item: Item) -> list[Effect]:
    # An enchantment changes the item, not its bearer.
    return [effect for effect in item.effects if effect.transfer and effect.type != "enchantment"]


def _is_in_use(item: Item) -> bool:
    state = item.state
    if state.equipped is False and (item.type != "consumable" or state.subtype in WORN_CONSUMABLES):
        return False
    # Attunement was once a number: 1 for needed, 2 for done.
    return state.attunement != "1" and (state.attunement != "required" or state.attuned)
