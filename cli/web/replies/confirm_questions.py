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
from cli.web.replies.reply import RemedyButton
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
    """The reasons to ask before this request is recorded. `party` is as it stood before it."""
    for name in _stabilized_by(outcome):
        yield _("{name} is dying. Record the death saves first: if you confirm, {name} becomes stable.").format(
            name=name
        )
    yield from (text for _finding, text in finding_lines(_shortfalls(outcome), outcome.info))
    event = outcome.event
    # With an amount or a type of its own, it is no second tap.
    if isinstance(request, Effect) and isinstance(event, events.Effect) and not (request.amount or request.resist):
        for each in party:
            if each.key in event.who and not outcome.hindsight and spends_again(each, event.name):
                text = _("{name} already has {effect}. To begin it again spends another use.")
                yield text.format(name=each.name, effect=effect_name(event.name, outcome.info))


def alternatives_to(
    campaign: Campaign, requests: Sequence[Request], outcomes: Sequence[Outcome]
) -> Iterator[RemedyButton]:
    """For a preview of these requests: the death saves that are due, and the remedies of a rest that falls short."""
    for name in dict.fromkeys(name for outcome in outcomes for name in _stabilized_by(outcome)):
        label = _("Death save of {name}").format(name=name) + ":"
        yield RemedyButton(label, DeathSave(name, "roll"), form=Values({"who": name}))
    if isinstance(requests[-1], RestTerms) and _shortfalls(outcomes[-1]):
        yield from _rest_remedies(campaign, tuple(requests[:-1]), requests[-1], outcomes[-1])


def _stabilized_by(outcome: Outcome) -> list[str]:
    """The names of the dying who become stable only because this entry lets time pass."""
    if outcome.hindsight:
        return []
    return [outcome.info.name(step.who) for step in outcome.steps if step.rule == "saves_over"]


def _shortfalls(outcome: Outcome) -> list[Finding]:
    """Where a rest fails for someone, or counts as a lesser kind."""
    is_rest = isinstance(outcome.event, events.Rest | events.Downtime)
    return [each for each in outcome.findings if is_rest and (each.problem or each.code == "fell_back")]


def _rest_remedies(
    campaign: Campaign, before: tuple[Request, ...], rest: RestTerms, outcome: Outcome
) -> Iterator[RemedyButton]:
    """The remedies of a rest that is refused for the same causes, if they make this one count for more."""
    causes = list(map(_as_problem, _shortfalls(outcome)))
    refusal = Forbidden(rest, replace(outcome, findings=causes))
    remedies = list(candidates(refusal))
    if outcome.prolonged and isinstance(rest, Rest | Wake):
        remedies.insert(0, ("longer", replace(rest, duration=outcome.prolonged[0] - outcome.event.at, typed="")))
    offers = [offer for remedy in remedies for offer in offers_for(Remedy(*remedy), refusal)]
    if any(each.code == "unsafe" for each in causes):
        offers.insert(0, RemedyButton(_("If it is safe there:"), replace(rest, safe=True, unsafe=False, typed="")))
    tried: list[RemedyButton] = []
    # A form to fill in would leave out what comes before.
    for offer in (each._replace(before=before) for each in offers if not (before and each.form)):
        if offer not in tried and _helps(campaign, offer, len(causes)):
            yield offer
        tried.append(offer)


def _as_problem(shortfall: Finding) -> Finding:
    """For a rest that counts as a lesser kind, the problem that kept it from counting in full."""
    because = shortfall.data.get("because")
    if shortfall.problem or not because:
        return shortfall
    return replace(shortfall, code=because["code"], data=because, problem=True)


def _helps(campaign: Campaign, offer: RemedyButton, shortfalls: int) -> bool:
    def work(transaction: Transaction) -> list[Outcome]:
        return [transaction.record(each) for each in offer.commands if isinstance(each, Request)]

    with suppress(LedgerError):
        return len(_shortfalls(campaign.batch(work, dry_run=True)[-1])) < shortfalls
    return False
