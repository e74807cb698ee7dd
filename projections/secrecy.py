"""Takes the text out of secret entries, for what the players see. Their numbers stay."""

from typing import Any, TypeVar

from msgspec.structs import replace

from ledger import events
from projections.trace import Finding, Step

R = TypeVar("R", Step, Finding)

HIDDEN = "…"

_TEXTS = ("note", "text", "title", "source", "force")


def without_text(event: events.Event) -> events.Event:
    hidden: dict[str, Any] = {"secret": True}
    # A character's own name is on the party screen whatever its entry says.
    texts = _TEXTS if isinstance(event, events.Sheet | events.New) else (*_TEXTS, "name")
    if isinstance(event, events.Amend):
        hidden["event"] = events.stored_form(without_text(event.fact))
    elif isinstance(event, events.Damage):
        hidden |= {"type": "", "source": ""}
    if isinstance(event, events.Rolled):
        hidden |= {"dice": "", "rolls": ""}
    kept = {key: HIDDEN for key in texts if getattr(event, key, "")}
    return event.model_copy(update=kept | hidden | {"note": ""})


def without_names(report: R) -> R:
    """A step or finding about a secret affliction or ability."""
    return replace(report, data=report.data | {"name": HIDDEN}) if report.data.get("secret") else report
