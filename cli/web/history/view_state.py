"""What History shows, as its address says it. So a reload, or a link that is passed on, shows the same."""

from collections.abc import Collection
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from cli.language import N_
from cli.web.forms.controls import Values
from cli.web.rendering import address
from ledger import limits
from ledger.name_matching import choose
from ledger.number_parsing import entry_number, whole

# The values that the columns can show.
COLUMN_VALUES = {"hp": N_("HP"), "hd": N_("Hit dice"), "exhaustion": N_("Exhaustion"), "slots": N_("Slots")}
_MOST_REMEMBERED = 40


class ViewState(Struct, frozen=True):
    """The choices that a reader has made in History.

    The sessions and parts that hold the entries in `open` are unfolded. Those that begin with an entry in `shut` are
    folded, though they would open by themselves. `show` is the entry to go to, and `moving` those that wait for their
    new place. `sheets` has what the players' sheets say, as typed, under names such as `hp:Mira`.
    """

    value: str = "hp"
    who: str = ""
    find: str = ""
    known: str = ""
    undone: bool = False
    listed: int = 0
    show: int = 0
    open: tuple[int, ...] = ()
    shut: tuple[int, ...] = ()
    moving: tuple[int, ...] = ()
    sheets: dict[str, str] = {}

    def query(self, **changes: Any) -> dict[str, object]:
        """The address's query, with some choices changed."""
        given = asdict(replace(self, **changes))
        sheets, value = given.pop("sheets"), given.pop("value")
        texts = {name: as_text(each) if isinstance(each, tuple) else each for name, each in given.items() if each}
        return ({} if value == "hp" else {"value": value}) | texts | dict(sheets)

    def link(self, **changes: Any) -> str:
        return address("history", self.query(**changes))

    def unfolding(self, first: int) -> str:
        return self.link(open=(*self.open, first)[-_MOST_REMEMBERED:], shut=_without(self.shut, [first]))

    def folding(self, first: int, inside: Collection[int], *, session: int = 0) -> str:
        """The link that folds what begins with the entry `first`. `session` is the first entry of one to stay open."""
        opened = _without(self.open, inside) + ((session,) if session and session not in self.open else ())
        show = 0 if self.show in inside and not self.find else self.show
        return self.link(open=opened, shut=(*self.shut, first)[-_MOST_REMEMBERED:], show=show)

    def going_to(self, entry: int, **changes: Any) -> str:
        return self.link(show=entry, shut=(), **changes)


def view_state(args: Values) -> ViewState:
    return ViewState(
        choose(args.get("value", "hp"), {name: name for name in COLUMN_VALUES}),
        args.get("who", ""),
        args.get("find", "").strip(),
        args.get("known", "").strip(),
        "undone" in args,
        whole(args.get("listed", 0), 0, limits.ENTRIES),
        entry_number(args["show"]) if args.get("show") else 0,
        numbers_in(args.get("open", ""))[-_MOST_REMEMBERED:],
        numbers_in(args.get("shut", "")),
        numbers_in(args.get("moving", "")),
        {
            box: typed
            for box, text in args.items()
            if box.partition(":")[0] in COLUMN_VALUES and (typed := text.strip())
        },
    )


def numbers_in(text: str) -> tuple[int, ...]:
    """The entries in a text such as `5,6,9`."""
    return tuple(map(entry_number, text.split(","))) if text else ()


def as_text(numbers: Collection[int]) -> str:
    return ",".join(map(str, numbers))


def _without(numbers: tuple[int, ...], others: Collection[int]) -> tuple[int, ...]:
    return tuple(number for number in numbers if number not in others)
