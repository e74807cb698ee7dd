"""The GM's box beside Hit and Heal. After its amount, it takes what the prompt does: `10 slashing`, `+7 potion`."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from cli.parsing.invocation import parse_record
from cli.parsing.shorthand import expanded
from cli.web.forms.amount_signs import amount_and_words, command_meant, without_minus
from cli.web.forms.controls import Values
from cli.web.forms.request_form import request_from
from projections.command_fields import fields_of
from projections.engine.name_lookup import PARTY
from projections.queries.status import Status
from projections.requests import Heal, Request


def hit_from(form: Values, status: Callable[[], Status]) -> Request:
    """The damage or healing that was entered in the box on a card, or in the one for several."""
    values, ticked, halved = Values(form), form.getlist("who"), form.getlist("half")
    amount, words = amount_and_words(form.get("amount", ""))
    values["command"] = command_meant(form)
    heals = values["command"] == Heal.command
    values["amount"] = amount if heals else without_minus(amount)
    # Whoever takes half is hit.
    values.setlist("who", ticked if PARTY in ticked else list(dict.fromkeys(ticked + halved)))
    pressed = request_from(values)
    if not words:
        return pressed
    # The form says who and how much, so the prompt's parser is given stand-ins for those.
    typed = parse_record(expanded([PARTY, "+1" if heals else "1", *words], status())).request
    given: dict[str, Any] = {
        name: value
        for name, field in fields_of(type(typed)).items()
        if (value := getattr(pressed, name, None)) and (name in ("who", "amount") or not getattr(typed, name))
        if value != field.default
    }
    if getattr(typed, "half", None) in (PARTY, (PARTY,)):
        given["half"] = given["who"]
    if getattr(typed, "more", None):
        # Each part has its type already.
        given.pop("type", None)
    return replace(typed, **given)
