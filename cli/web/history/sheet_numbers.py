"""What the players' sheets say, as the GM has typed it under today's row."""

import re
from collections.abc import Iterator

from cli.web.history.view_state import ViewState
from projections.campaign_info import CampaignInfo
from projections.queries.running_balances import Balance, Balances


class SheetNumbers:
    """The numbers that are typed. `stated` has them by character key, under the names that `claim` and `set` use."""

    def __init__(self, state: ViewState, today: Balances, info: CampaignInfo) -> None:
        typed = {key: dict(_typed(state, info.name(key), balance)) for key, balance in today.items()}
        self.stated = {key: values for key, values in typed.items() if values}

    def differing(self, balances: Balances) -> dict[str, dict[str, int]]:
        """The stated numbers that these balances do not have."""
        found = {
            key: {name: number for name, number in values.items() if number != _in_ledger(balances[key], name)}
            for key, values in self.stated.items()
        }
        return {key: values for key, values in found.items() if values}

    def differences(self, balances: Balances, key: str, value: str) -> list[int]:
        """By how much one character's sheet is above the ledger, in the value that the columns show."""
        stated = self.stated.get(key, {}) if key in balances else {}
        names = [
            name for name in stated if name == value or (value == "slots" and name not in Balance.__struct_fields__)
        ]
        return [stated[name] - _in_ledger(balances[key], name) for name in names]


def _typed(state: ViewState, name: str, balance: Balance) -> Iterator[tuple[str, int]]:
    for box, text in state.sheets.items():
        value, _colon, whose = box.partition(":")
        if whose == name:
            names = [slot for slot, _left in balance.slots] if value == "slots" else [value]
            yield from zip(names, map(int, re.findall(r"\d{1,6}", text)), strict=False)


def _in_ledger(balance: Balance, name: str) -> int:
    return getattr(balance, name) if name in Balance.__struct_fields__ else dict(balance.slots).get(name, 0)
