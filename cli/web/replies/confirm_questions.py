"""What the GM is asked about before it is recorded, since it is probably not what they meant, and the ways round it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from cli.language import _
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.remedies import Remedy
from cli.presentation.words.units import effect_name
from cli.web.forms.controls import Values
from cli.web.forms.current_values import spends_again
from cli.web.replies.errors import offers_for
from cli.web.replies.reply import Offer
from ledger import events
from ledger.errors import LedgerError
from projections.campaign import Campaign
from projections.engine.steps_and_findings import Finding
from projections.outcome import Forbidden, Outcome
from projections.queries.status import CharacterStatus
from projections.recording.remedies import candidates
from projections.recording.transaction import Transaction
from projections.requests import DeathSave, Effect, Request, Rest, Wake
from projections.requests.rests import RestTerms

Party = Sequence[CharacterStatus]


def warnings_for(request: Request, outcome: Outcome, party: Party) -> Iterator[str]:
    """`party` is as it stood before the request."""
    for each in _dying_in(outcome, party):
        yield _("{name} is dying. Record the death saves first: if you confirm, {name} becomes stable.").format(
            name=each.name
        )
    yield from (text for _finding, text in finding_lines(_shortfalls(outcome), outcome.info))
    event = outcome.event
    # With an amount or a type of its own, it is no second tap.
    if isinstance(request, Effect) and isinstance(event, events.Effect) and not (request.amount or request.resist):
        for each in party:
            if each.key in event.who and not outcome.hindsight and spends_again(each, event.name):
                text = _("{name} already has {effect}. To begin it again spends another use.")
                yield text.format(name=each.name, effect=effect_name(event.name, outcome.info))


def ways_round(
    campaign: Campaign, requests: Sequence[Request], outcomes: Sequence[Outcome], party: Party
) -> Iterator[Offer]:
    """For a preview of these requests: the death saves that are due, and the remedies of a rest that falls short."""
    for name in dict.fromkeys(each.name for outcome in outcomes for each in _dying_in(outcome, party)):
        label = _("Death save of {name}").format(name=name) + ":"
        yield Offer(label, DeathSave(name, "roll"), form=Values({"who": name}))
    if isinstance(requests[-1], RestTerms) and _shortfalls(outcomes[-1]):
        yield from _rest_remedies(campaign, tuple(requests[:-1]), requests[-1], outcomes[-1])


def _dying_in(outcome: Outcome, party: Party) -> list[CharacterStatus]:
    """Death saves are over within a minute, so any span but a fight settles them."""
    event = outcome.event
    is_fight = isinstance(event, events.Exert) and event.strain == "fight"
    if not isinstance(event, events.Span | events.Camp) or is_fight or outcome.hindsight:
        return []
    return [each for each in party if each.present and each.life == "dying" and each.key in event.who]


def _shortfalls(outcome: Outcome) -> list[Finding]:
    """Where a rest fails for someone, or counts as a lesser kind."""
    is_rest = isinstance(outcome.event, events.Rest | events.Downtime)
    return [each for each in outcome.findings if is_rest and (each.problem or each.code == "fell_back")]


def _rest_remedies(
    campaign: Campaign, before: tuple[Request, ...], rest: RestTerms, outcome: Outcome
) -> Iterator[Offer]:
    """Those of a rest that is refused for the same causes, if they make this one count for more."""
    causes = [
        replace(each, code=because["code"], data=because, problem=True)
        if (because := each.data.get("because")) and not each.problem
        else each
        for each in _shortfalls(outcome)
    ]
    refusal = Forbidden(rest, replace(outcome, findings=causes))
    remedies = list(candidates(refusal))
    if outcome.prolonged and isinstance(rest, Rest | Wake):
        remedies.insert(0, ("longer", replace(rest, duration=outcome.prolonged[0] - outcome.event.at, typed="")))
    offers = [offer for remedy in remedies for offer in offers_for(Remedy(*remedy), refusal)]
    if any(each.code == "unsafe" for each in causes):
        offers.insert(0, Offer(_("If it is safe there:"), replace(rest, safe=True, unsafe=False, typed="")))
    tried: list[Offer] = []
    # A form to fill in would leave out what comes before.
    for offer in (each._replace(before=before) for each in offers if not (before and each.form)):
        if offer not in tried and _helps(campaign, offer, len(causes)):
            yield offer
        tried.append(offer)


def _helps(campaign: Campaign, offer: Offer, shortfalls: int) -> bool:
    def work(transaction: Transaction) -> list[Outcome]:
        return [transaction.record(each) for each in offer.commands if isinstance(each, Request)]

    with suppress(LedgerError):
        return len(_shortfalls(campaign.batch(work, dry_run=True)[-1])) < shortfalls
    return False
