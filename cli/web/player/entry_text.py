"""A player's entry in words, and in the same words what waits to become one."""

from typing import Any

from cli.language import _
from cli.presentation.words.entries import entry_text, hit_dice_text, what_text
from cli.web.forms.button_labels import in_words, name_of
from cli.web.player.allowed_requests import CLAIMED
from ledger import events
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.command_fields import fields_of
from projections.reading import Reading

# The words of an entry do not depend on its place.
_ANYWHERE: dict[str, Any] = {"at": 0, "order": ""}


def entry_in_words(event: events.Event, today: Reading) -> str:
    """An entry as a sentence. An undo says what it took back, since a player's page shows no entry numbers."""
    info = today.info()
    if not isinstance(event, events.Undo):
        return entry_text(event, info)
    undone = "; ".join(entry_text(today.entry(each).event, info) for each in event.targets if each <= today.entries())
    return f"{entry_text(event, info)}: {undone}"


def request_in_words(request: requests.Request, who: str, today: Reading) -> str:
    """A waiting request as a sentence.

    It is not tried out: the rules may refuse it, and its dice are not rolled yet.
    """
    if isinstance(request, requests.Undo):
        targets: Any = request.entries
        return entry_in_words(events.Undo(**_ANYWHERE, targets=targets), today)
    info = today.info()
    return f"{info.name(who)}: {what}" if (what := _action_text(request, who, info)) else in_words(request, info)


def _action_text(request: Any, who: str, info: CampaignInfo) -> str:
    event: events.Event
    resist = (request.resist,) if getattr(request, "resist", None) else ()
    match request.command:
        case "damage":
            event = events.Damage(**_ANYWHERE, amount=request.amount, type=request.type, crit=request.crit)
        case "heal":
            event = events.Heal(**_ANYWHERE, amount=request.amount)
        case "use":
            on: dict[str, Any] = {"who": request.on, "actor": who, "on": request.on} if request.on else {}
            event = events.Use(**_ANYWHERE, name=request.name, count=request.count, heals=request.heals or 0, **on)
        case "cast":
            slot = f"slot{request.slot}" if str(request.slot).isdecimal() else request.slot or ""
            terms: dict[str, Any] = {"amount": request.amount or 0, "slot": slot, "resist": resist}
            event = events.Cast(**_ANYWHERE, name=request.name, actor=who, who=request.on, on=request.on, **terms)
        case "effect":
            event = events.Effect(**_ANYWHERE, name=request.name, amount=request.amount or 0, resist=resist)
        case "end":
            event = events.End(**_ANYWHERE, name=request.name)
        case "save":
            event = events.Save(**_ANYWHERE, result=request.result)
        case "claim":
            values = {name: value for name, value in request.values.items() if name in CLAIMED}
            left = {name: value for name, value in request.values.items() if name not in CLAIMED}
            event = events.Claim(**_ANYWHERE, values=values, left=left)
        case "deathsave":
            return _("death save: {roll}").format(
                roll=name_of(fields_of(requests.DeathSave)["roll"], str(request.roll))
            )
        case "spend":
            rolls = (name_of(fields_of(requests.Spend)["dice"], die) for die in request.dice)
            return hit_dice_text(list(rolls))
        case _:
            return ""
    return what_text(event, info)
