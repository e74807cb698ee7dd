"""What the page says back when the GM has asked for something."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from cli.output import Line
from projections.outcome import Outcome
from projections.requests import Request


class Remedy(NamedTuple):
    """With `needs` the GM first has to give a reason, or to fill in the capitals of the line."""

    label: str
    line: str
    needs: Literal["", "reason", "editing"] = ""


class Proposal(NamedTuple):
    """Requests that the GM has been shown, and what the first of them would do."""

    requests: Sequence[Request]
    previewed: Outcome


class Reply(Struct):
    """`ticket` confirms a preview. `entries` are those that were recorded."""

    kind: Literal["recorded", "preview", "refused", "answer"]
    lines: list[Line]
    status: int = 200
    warning: str = ""
    remedies: list[Remedy] = []
    ticket: str = ""
    entries: range = range(0)
