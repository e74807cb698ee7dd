"""Takes the text out of secret entries, for what the players see. Their numbers stay."""

from typing import Any, TypeVar

from msgspec.structs import replace

from ledger import events
from ledger.store.entries import Entries
from projections.engine.trace import Finding, Step

R = TypeVar("R", Step, Finding)

HIDDEN = "…"

_TEXTS = ("text", "title", "force")
_DEFENCES = ("resist", "immune", "vulnerable")


def without_text(event: events.Event) -> events.Event:
    hidden: dict[str, Any] = {"secret": True, "note": ""}
    # These names head the party screen whatever their entries say.
    texts = _TEXTS if isinstance(event, events.Join | events.New) else (*_TEXTS, "name")
    if isinstance(event, events.Amend):
        hidden["event"] = events.stored_form(without_text(event.fact))
    elif isinstance(event, events.Damage):
        hidden |= {"type": "", "source": ""}
    elif isinstance(event, events.Sheet):
        hidden |= dict.fromkeys(_DEFENCES)
    if isinstance(event, events.Rolled):
        hidden |= {"dice": "", "rolls": ""}
    kept = {key: HIDDEN for key in texts if getattr(event, key, "")}
    return event.model_copy(update=kept | hidden)


def without_names(report: R, of_secret_entry: bool = False) -> R:
    """A step or finding does not name a secret affliction or ability, nor the one that a secret entry was about."""
    if "name" in report.data and (of_secret_entry or report.data.get("secret")):
        return replace(report, data=report.data | {"name": HIDDEN})
    return report


def has_secrets(entries: Entries, last: int) -> bool:
    # Quotes within a text are escaped, so only the field itself can match.
    return any(b'"secret":true' in stored for _, _, stored in entries.stored(1, last))
