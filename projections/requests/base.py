"""What every request shares."""

from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct

from ledger.events import Event

if TYPE_CHECKING:
    from projections.requests.drafting import Drafting

Time = str | int
"""Text as the command line takes it, or minutes since day 1 00:00."""
Duration = str | int
"""Text such as `1h30m`, or minutes."""
Whole = str | int
Quantity = str | float


class Request(Struct, kw_only=True):
    """What the GM asked for, with names, times and dice still as typed. Recording turns it into an event."""

    command: ClassVar[str]

    at: Time | None = None
    after: Whole | None = None
    before: Whole | None = None
    meanwhile: bool = False
    note: str = ""
    secret: bool = False
    # Consent to a correction that kills someone in hindsight.
    yes: bool = False
    by: str = ""
    typed: str = ""
    # Identifies the row of a file that this came from, so that importing it again adds nothing.
    origin: str = ""

    @property
    def is_placed(self) -> bool:
        return self.meanwhile or not (self.at is None and self.after is None and self.before is None)

    def event(self, draft: "Drafting") -> Event:
        raise NotImplementedError
