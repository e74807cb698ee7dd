"""From a recorded fact back to a request, as the start of an amendment."""

from typing import Any

from ledger import events
from projections.campaign_info import CampaignInfo
from projections.command_fields import DECLARED, Field, fields_of
from projections.engine.name_lookup import PARTY
from projections.requests.base import Request
from projections.requests.spend_hit_dice import Spend


def request_of(fact: events.Event, info: CampaignInfo) -> Request | None:
    """The request that would record this fact.

    None for an entry that adopts rules, or a correction. Dice come back as dice, which keeps their roll.
    """
    if isinstance(fact, events.Adoption | events.Correction):
        return None
    kind = Spend if isinstance(fact, events.SpendWithoutRest) else DECLARED[fact.kind]
    assert issubclass(kind, Request)
    stored = events.stored_form(fact)
    stored["duration"] = stored.get("minutes")
    fields = {
        name: _value(field, stored[name], fact, info)
        for name, field in fields_of(kind).items()
        if stored.get(name) is not None and not field.shared
    }
    if isinstance(fact, events.Routine) and fact.party == fact.who:
        fields["who"] = PARTY
    return kind(**fields | kind.retyped(fact, info))


def _value(field: Field, stored: Any, fact: events.Event, info: CampaignInfo) -> Any:
    # An undo for one character leaves them in the other fields, though not in `who`.
    match field.kind:
        case "characters" | "character":
            return tuple(info.name(key) for key in stored if key in fact.who or field.name == "healer")
        case "watches":
            return {info.name(key): minutes for key, minutes in stored.items() if key in fact.who}
        case "amount" if isinstance(fact, events.Rolled):
            return fact.dice or fact.amount
    return stored
