"""What the prompt asks before a night and offers after one, found by trying the night without writing."""

from cli.commands.confirm_prompt import NO_WORDS, YES_WORDS
from cli.language import _
from cli.output import Line, Styled
from ledger.errors import LedgerError
from ledger.name_matching import caseless, matches
from projections.campaign import Campaign
from projections.command_fields import spellings
from projections.engine.rules.model import OVERNIGHT_MINUTES
from projections.outcome import Forbidden
from projections.requests import Camp, Downtime, Place, Request, Rest, Wake
from projections.requests.places import SAFETIES

_SAFETY_WORDS = {**spellings(SAFETIES), **dict.fromkeys(YES_WORDS, "safe"), **dict.fromkeys(NO_WORDS, "wild")}


def wants_place(campaign: Campaign, request: Request, now: int) -> bool:
    """Whether to ask for the place: the rest begins now, and is safe only because nobody has said otherwise."""
    if not isinstance(request, Rest | Camp | Downtime) or request.is_placed:
        return False
    if isinstance(request, Camp):
        # Its rest cannot be tried until it ends.
        return not (request.safe or request.unsafe)
    try:
        outcome = campaign.preview(request)
    except LedgerError:
        return False
    return outcome.event.at >= now and any(step.rule == "assumed_safe" for step in outcome.steps)


def place_question() -> tuple[str, list[Line]]:
    """The prompt, and the lines above it."""
    why = _("Under these rules, a rest in the wild gives less. Your answer is used until you type another place.")
    return _("Is this place safe? y/n"), [why, Styled(_("Type y or n, or Enter to leave it unsaid."), "dim")]


def place_answer(answer: str) -> Place | None:
    found = matches(caseless(answer), _SAFETY_WORDS)
    return Place(found[0]) if len(found) == 1 else None


def alternative_rest(campaign: Campaign, request: Request) -> tuple[str, Request] | None:
    """What to suggest for a rest that will fail: the same one later if it is only early, or else a short rest."""
    if not isinstance(request, Rest | Wake):
        return None
    try:
        short = campaign.preview(request).short_instead
    except Forbidden as refusal:
        event, remedies = refusal.outcome.event, dict(campaign.remedies(refusal))
        is_overnight = event.end - event.at >= OVERNIGHT_MINUTES
        codes = ["when_ready", "short_instead"] if is_overnight else ["short_instead"]
        return next(((code, remedies[code]) for code in codes if code in remedies), None)
    except LedgerError:
        return None
    return None if short is None else ("short_instead", short)
