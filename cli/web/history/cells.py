"""The numbers in History's columns. A view has a thousand of them, so they are written here and not in a template."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from cli.language import _
from cli.web.rendering import why_address
from projections.campaign_info import CampaignInfo
from projections.queries.running_balances import Balance, Balances

_STRIP_HEIGHT = 30
# Keeps a line at either edge whole.
_STRIP_MARGIN = 2


class Sparkline(NamedTuple):
    """The paths of one character's value along the rows: as it is, and as it is without the draft."""

    name: str
    path: str
    old_path: str
    width: int


def number_text(balance: Balance, value: str) -> str:
    """A value as its column shows it. HP have temporary HP and a form's after them, as in `26+5`."""
    if value == "slots":
        return " ".join(str(left) for _name, left in balance.slots) or "–"
    extra = balance.temp_hp + balance.form_hp if value == "hp" else 0
    return f"{getattr(balance, value)}+{extra}" if extra else str(getattr(balance, value))


class Columns:
    """Writes the cells of some characters' columns, which show one value. `own` is the key of the player who reads."""

    def __init__(self, keys: Sequence[str], value: str, info: CampaignInfo, own: str = "") -> None:
        self.keys, self.value = keys, value
        self.names = {key: info.name(key) for key in keys}
        self.classes = {key: "other" if own in keys and key != own else "" for key in keys}
        self._links: dict[tuple[str, str], str] = {}
        self._dead, self._was, self._dropped = (escape(text) for text in (_("dead"), _("was"), _("dropped to 0")))

    def cells(
        self, balances: Balances, before: Balances, old: Balances | None, at: int | None, dropped: Collection[str] = ()
    ) -> Markup:
        """The cells of a line, each a link to its explanation after the entry `at`. That is 0 for today.

        `before` is the line above, and `old` this one without the draft. `dropped` fell to 0 somewhere in the line.
        """
        cells, value, when = [], self.value, f"&amp;at=%23{at}" if at else ""
        for key in self.keys:
            if (balance := balances.get(key)) is None:
                cells.append(f'<td class="{self.classes[key]}"></td>')
                continue
            text, earlier = number_text(balance, value), before.get(key)
            look = "same" if earlier is not None and number_text(earlier, value) == text else "new"
            shown = f"<b>{text}</b>"
            if value == "hp" and balance.life == "dead":
                shown, look = f'<b title="{self._dead}">†</b>', f"{look} zero"
            elif value == "hp" and not balance.hp:
                look += " zero"
            elif value == "hp" and key in dropped:
                shown = f'<i title="{self._dropped}">0↗</i>{shown}'
            if old and key in old and (old_text := number_text(old[key], value)) != text:
                shown, look = f'<s title="{self._was}">{old_text}</s> {shown}', f"{look} drafted"
            if at is not None and (asked := self._asked_about(balance, earlier)):
                shown = f'<a href="{self._link(key, asked)}{when}" tabindex="-1">{shown}</a>'
            cells.append(f'<td class="{look} {self.classes[key]}">{shown}</td>')
        return Markup("".join(cells))

    def text(self, balance: Balance) -> str:
        return number_text(balance, self.value)

    def sparklines(self, rows: Sequence[Balances], old_rows: Sequence[Balances]) -> list[Sparkline]:
        """A small chart for each column."""
        lines = []
        for key, name in self.names.items():
            amounts, old_amounts = ([self._amount(each.get(key)) for each in side] for side in (rows, old_rows))
            ceilings = [each[key].max_hp for each in rows if key in each] if self.value == "hp" else []
            highest = max([1, *amounts, *old_amounts, *ceilings])
            old_path = "" if old_amounts == amounts else _path(old_amounts, highest)
            lines.append(Sparkline(name, _path(amounts, highest), old_path, len(rows)))
        return lines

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

    def _link(self, key: str, value: str) -> str:
        if (key, value) not in self._links:
            self._links[key, value] = escape(why_address(self.names[key], value))
        return self._links[key, value]


def _path(amounts: Sequence[int], highest: int) -> str:
    if not amounts:
        return ""
    heights = [_STRIP_MARGIN + round(_STRIP_HEIGHT * (1 - amount / highest), 1) for amount in amounts]
    steps = (f"H{x}V{y:g}" for x, y in enumerate(heights) if x and y != heights[x - 1])
    return f"M0 {heights[0]:g}{''.join(steps)}H{len(heights)}"
