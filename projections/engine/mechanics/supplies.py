"""The party's stock of food, water and healer's kits."""

from ledger import events, limits
from projections.engine.handler_registry import for_campaign
from projections.engine.mechanic_context import MechanicContext
from projections.engine.state import Character, SupplyUse
from projections.engine.steps_and_findings import Step

DECIMALS = 6


@for_campaign(events.Stock)
def stock(game: MechanicContext, counted: events.Stock) -> None:
    supplies = game.state.supplies
    for supply, amount in (("food", counted.food), ("water", counted.water), ("kits", counted.kits)):
        if amount is not None:
            _set_supply(game, supply, amount)
    for supply, change in counted.changes.items():
        left = supplies.get(supply, 0)
        after = round(left + change, DECIMALS)
        if after < 0:
            game.object_to("", "overdraft", supply=supply, needed=-change, left=left, helpings=0)
        if after >= 0 or supply in supplies:
            _set_supply(game, supply, min(max(after, 0), limits.AMOUNT))
    for supply in counted.uncounted:
        if supply in supplies:
            _set_supply(game, supply, None)


def draw(game: MechanicContext, character: Character, supply: str, amount: float, tally: dict[str, SupplyUse]) -> None:
    """Takes an amount from the stock, or as much as there is. `tally` is the entry's, for `report_shortfalls`."""
    left = game.state.supplies.get(supply)
    if left is None or character.companion:
        return
    drawn = tally.get(supply) or tally.setdefault(supply, SupplyUse())
    drawn.helpings += 1
    if amount:
        remaining = round(left - amount, DECIMALS)
        drawn.needed += amount
        drawn.got += min(amount, left)
        if remaining < 0:
            drawn.short = True
        _set_supply(game, supply, max(remaining, 0))


def report_shortfalls(game: MechanicContext, tally: dict[str, SupplyUse]) -> None:
    """Reports each supply that ran short, with the figures of the whole entry.

    It names nobody: the stock is the party's.
    """
    for supply, drawn in tally.items():
        if drawn.short:
            needed, left = round(drawn.needed, DECIMALS), round(drawn.got, DECIMALS)
            game.object_to("", "overdraft", supply=supply, needed=needed, left=left, helpings=drawn.helpings)


def _set_supply(game: MechanicContext, supply: str, amount: float | None) -> None:
    supplies = game.state.supplies
    before = supplies.get(supply)
    if amount is None:
        del supplies[supply]
    else:
        supplies[supply] = float(amount)
    game.changed_values.add(("", "supplies"))
    if game.keeps_steps:
        game.steps.append(Step(game.entry, game.minute, "", "supply", {"supply": supply}, "supplies", before, amount))
