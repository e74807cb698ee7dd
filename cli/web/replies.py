"""What the page says back when the GM has asked for something."""

from typing import Literal, NamedTuple

from msgspec import Struct

from cli.lines import Command
from cli.output import Line
from cli.web.controls import Values
from projections.requests import Request, Undo


class Offer(NamedTuple):
    """A remedy as the page offers it: a button, one that first asks for a reason, or a form to open.

    `then` is what was refused, if this remedy only clears its way.
    """

    label: str
    command: Command
    needs_reason: bool = False
    form: Values | None = None
    then: Request | None = None

    @property
    def commands(self) -> list[Command]:
        return [self.command, self.then] if self.then else [self.command]


class Press(NamedTuple):
    """A button that posts these fields to a route of its own."""

    label: str
    path: str
    fields: dict[str, str]


class Reply(Struct):
    """`ticket` confirms a preview. `entries` are those that were recorded.

    `account` is what a preview would record, to be compared with the record. An answer in `prose` has no columns.
    """

    kind: Literal["recorded", "preview", "refused", "answer"]
    lines: list[Line]
    status: int = 200
    warnings: list[str] = []
    offers: list[Offer] = []
    presses: list[Press] = []
    ticket: str = ""
    entries: range = range(0)
    account: list[Request] = []
    prose: bool = False
    # Those that a refusal names.
    fields: list[str] = []
    # The label and the address of a panel that the GM has asked for.
    link: tuple[str, str] | None = None

    @property
    def undo(self) -> Undo:
        return Undo((self.entries,))
