"""What the page says back when the GM has asked for something."""

from typing import Literal, NamedTuple

from msgspec import Struct

from cli.lines import Command
from cli.output import Line
from cli.web.forms.controls import Values
from projections.requests import Amend, Redo, Request, Undo


class RemedyButton(NamedTuple):
    """A remedy as the page offers it: a button, one that first asks for a reason, or a form to open.

    `then` is what was refused, if this remedy only clears its way. `before` is what was to be recorded ahead of that.
    """

    label: str
    command: Command
    needs_reason: bool = False
    form: Values | None = None
    then: Request | None = None
    before: tuple[Request, ...] = ()

    @property
    def commands(self) -> list[Command]:
        return [*self.before, self.command, *filter(None, [self.then])]


class PostButton(NamedTuple):
    """A button that posts these fields to a route of its own."""

    label: str
    path: str
    fields: dict[str, str]


class Reply(Struct):
    """The page's answer to a request. `ticket` confirms a preview. `entries` are those that were recorded.

    An answer in `prose` has no columns.
    """

    kind: Literal["recorded", "preview", "refused", "answer"]
    lines: list[Line]
    status: int = 200
    warnings: list[str] = []
    offers: list[RemedyButton] = []
    post_buttons: list[PostButton] = []
    ticket: str = ""
    entries: range = range(0)
    prose: bool = False
    # Those that a refusal names.
    fields: list[str] = []
    # The label and the address of a panel that the GM has asked for.
    link: tuple[str, str] | None = None
    # For a hit without a type: each type that would change it, with the amendment that gives it.
    types: dict[str, Amend] = {}
    is_undo: bool = False
    # What the steps that are marked as rulings rest on.
    rulings: list[str] = []
    # The text of a recap among the lines, to copy or download.
    recap: str = ""

    @property
    def reversal(self) -> Request:
        """The request that takes back what was recorded."""
        return Redo(self.entries.start) if self.is_undo else Undo((self.entries,))
