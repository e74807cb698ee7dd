"""From a recorded fact back to a request, as the start of an amendment."""

from typing import Any

from ledger import events
from ledger.clock import duration_text
from projections import requests
from projections.info import CampaignInfo

_RENAMED = {"minutes": "duration", "planned_minutes": "duration", "affliction": "kind", "max_hp": "hp"}


def request_of(fact: events.Event, info: CampaignInfo) -> requests.Request | None:
    """Dice come back as the number that they rolled. None for an entry that adopts rules, or a correction."""
    if isinstance(fact, events.Adoption | events.Correction):
        return None
    kind = requests.BY_COMMAND[fact.kind]
    stored = events.stored_form(fact)
    fields = {_RENAMED.get(key, key): value for key, value in stored.items() if key not in ("at", "order", "note")}
    for key in ("who", "half", "tended", "in_armor"):
        if key in fields:
            # An undo for one character leaves them in the options, but not in `who`.
            fields[key] = ",".join(info.name(name) for name in fields[key] if name in fact.who)
    for key in ("needs_no", "resist", "immune", "vulnerable"):
        if key in fields:
            fields[key] = ",".join(fields[key]) or "none"
    if "duration" in fields:
        fields["duration"] = duration_text(fields["duration"])
    fields |= _particular(fact, info)
    return kind(**{key: value for key, value in fields.items() if key in kind.__struct_fields__})


def _particular(fact: events.Event, info: CampaignInfo) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if isinstance(fact, events.RestTerms):
        watches = fact.watch.items()
        fields["watch"] = tuple(f"{info.name(k)}={duration_text(length)}" for k, length in watches if k in fact.who)
    if isinstance(fact, events.Sheet) and fact.dice:
        fields["hd"] = "+".join(f"{count}d{faces}" for count, faces in fact.dice)
    match fact:
        case events.Rest() | events.Camp():
            fields["kind"] = fact.rest
        case events.Join():
            fields["name"] = fact.name or (fact.who[0] if fact.dice else info.name(fact.who[0]))
        case events.Set() | events.Claim():
            pools = (f"d{faces}={count}" for count, faces in vars(fact).get("dice", ()))
            fields["values"] = (*(f"{name}={value}" for name, value in fact.values.items()), *pools)
        case events.Spend():
            fields["dice"] = tuple(f"d{faces}:{roll or 'wound'}" for faces, roll in fact.dice)
        case events.Exert():
            fields[fact.strain] = True
        case events.Afflict() | events.Cure():
            fields["what"] = fact.name or fact.amount or ""
            fields["days"] = fact.amount if fact.affliction == "injury" else None
    return fields
