"""The numbers in History's columns. A view has a thousand of them, so they are written here and not in a template."""

from collections.abc import Collection, Sequence
from functools import cache
from html import escape
from itertools import groupby
from typing import NamedTuple

from cli.language import _
from cli.web.rendering import why_address
from projections.campaign_info import CampaignInfo
from projections.queries.running_balances import Balance, Balances

_STRIP_HEIGHT = 30
# Keeps a line at either edge whole.
_STRIP_MARGIN = 2
# Stands in a cell for the part of its link that differs from line to line.
_WHEN = "\0"


class Sparkline(NamedTuple):
    """The paths of one character's value along the rows: as it is, and as it is without the draft."""

    name: str
    path: str
    old_path: str
    width: int


def number_text(balance: Balance, value: str) -> str:
    """A value as its column shows it. HP have temporary HP and a form's after them, as in `26+5`."""
    if value == "slots":
        return "/".join(str(left) for _name, left in balance.slots) or "–"
    extra = balance.temp_hp + balance.form_hp if value == "hp" else 0
    return f"{getattr(balance, value)}+{extra}" if extra else str(getattr(balance, value))


class Columns:
    """Writes the cells of some characters' columns, which show one value. `own` is the key of the player who reads."""

    def __init__(self, keys: Sequence[str], value: str, info: CampaignInfo, own: str = "") -> None:
        self.keys, self.value = keys, value
        self.names = {key: info.name(key) for key in keys}
        self.classes = {key: "other" if own in keys and key != own else "" for key in keys}
        # Most lines change one number, so most cells have been written before.
        self._cell = cache(self._write_cell)
        self._link = cache(lambda key, value: escape(why_address(self.names[key], value)))

    def cells(
        self, balances: Balances, before: Balances, old: Balances | None, at: int | None, dropped: Collection[str] = ()
    ) -> str:
        """The HTML of a line's cells, each a link to its explanation after the entry `at`. That is 0 for today.

        `before` is the line above, and `old` this one without the draft. `dropped` fell to 0 somewhere in the line.
        """
        when, old = f"&amp;at=%23{at}" if at else "", old or {}
        cells = (
            self._cell(key, balances.get(key), before.get(key), old.get(key), key in dropped, at is not None)
            for key in self.keys
        )
        return "".join(cells).replace(_WHEN, when)

    def _write_cell(
        self, key: str, balance: Balance | None, earlier: Balance | None, old: Balance | None, fell: bool, links: bool
    ) -> str:
        if balance is None:
            return f'<td class="{self.classes[key]}"></td>'
        value, text = self.value, self.text(balance)
        look = "same" if earlier and self.text(earlier) == text else "new"
        shown = f"<b>{text}</b>"
        if value == "hp" and balance.life == "dead":
            shown, look = f'<b title="{escape(_("dead"))}">†</b>', f"{look} zero"
        elif value == "hp" and not balance.hp:
            look += " zero"
        elif value == "hp" and fell:
            shown = f'<i title="{escape(_("dropped to 0"))}">0↗</i>{shown}'
        if old and self.text(old) != text:
            shown, look = f'<s title="{escape(_("was"))}">{self.text(old)}</s> {shown}', f"{look} drafted"
        if links and (asked := self._asked_about(balance, earlier)):
            shown = f'<a href="{self._link(key, asked)}{_WHEN}" tabindex="-1">{shown}</a>'
        return f'<td class="{look} {self.classes[key]}">{shown}</td>'

    def text(self, balance: Balance) -> str:
        return number_text(balance, self.value)

    def sparklines(self, rows: Sequence[Balances], old_rows: Sequence[Balances]) -> list[Sparkline]:
        """A small chart for each column."""
        lines = []
        for key, name in self.names.items():
            balances, old_balances = ([each.get(key) for each in side] for side in (rows, old_rows))
            ceiling = max((each.max_hp for each in balances if each), default=0) if self.value == "hp" else 0
            steps = self._steps(balances)
            old_steps = steps if old_balances == balances else self._steps(old_balances)
            highest = max(1, ceiling, *(amount for amount, _rows in steps + old_steps))
            old_path = "" if old_steps == steps else _path(old_steps, highest)
            lines.append(Sparkline(name, _path(steps, highest), old_path, len(rows)))
        return lines

    def _steps(self, balances: Sequence[Balance | None]) -> list[tuple[int, int]]:
        """Each amount in turn, with the number of rows for which it lasts."""
        return [(amount, len([*run])) for amount, run in groupby(map(self._amount, balances))]

    def _amount(self, balance: Balance | None) -> int:
        if balance is None:
            return 0
        return sum(left for _name, left in balance.slots) if self.value == "slots" else getattr(balance, self.value)

    def _asked_about(self, balance: Balance, earlier: Balance | None) -> str:
        """The value that a click explains. Of several kinds of slot, the one that has just changed."""
        if self.value != "slots":
            return self.value
        changed = [slot for slot in balance.slots if earlier and slot not in earlier.slots]
        return next((name for name, _left in changed or balance.slots), "")


def _path(steps: Sequence[tuple[int, int]], highest: int) -> str:
    levels = (f"{_STRIP_MARGIN + _STRIP_HEIGHT * (1 - amount / highest):.1f}h{rows}" for amount, rows in steps)
    return "M0 " + "V".join(levels)
