"""What the players' sheets say, as the GM has typed it under today's row."""

import re
from collections.abc import Iterator

from cli.web.history.view_state import ViewState
from projections.campaign_info import CampaignInfo
from projections.queries.running_balances import Balance, Balances


def stated_values(state: ViewState, today: Balances, info: CampaignInfo) -> dict[str, dict[str, int]]:
    """By character key, the numbers that are typed, under the names that `claim` and `set` give them."""
    stated = {key: dict(_typed(state, info.name(key), balance)) for key, balance in today.items()}
    return {key: values for key, values in stated.items() if values}


def differences(stated: dict[str, dict[str, int]], balances: Balances) -> dict[str, dict[str, int]]:
    """By how much each stated number is above the ledger's."""
    return {
        key: {name: number - _in_ledger(balances[key], name) for name, number in values.items()}
        for key, values in stated.items()
        if key in balances
    }


def in_column(gaps: dict[str, int], value: str) -> list[int]:
    """One character's differences in the value that the columns show."""
    return [gap for name, gap in gaps.items() if name == value or (value == "slots" and name not in Balance._fields)]


def _typed(state: ViewState, name: str, balance: Balance) -> Iterator[tuple[str, int]]:
    for box, text in state.sheets.items():
        value, _colon, whose = box.partition(":")
        if whose == name:
            names = [slot for slot, _left in balance.slots] if value == "slots" else [value]
            yield from zip(names, map(int, re.findall(r"\d{1,6}", text)), strict=False)


def _in_ledger(balance: Balance, name: str) -> int:
    return getattr(balance, name) if name in Balance._fields else dict(balance.slots).get(name, 0)
