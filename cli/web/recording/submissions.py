"""Records the requests that the GM submits, or shows them first and keeps them until they are confirmed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from cli.commands.record import report
from cli.context import Context
from cli.language import _
from cli.lines import command_line
from cli.output import Line
from cli.presentation.hit_dice_preview import losses_in, next_die
from cli.presentation.outcome import outcome_lines, types_offered
from cli.web.access.allowed_commands import check_allowed
from cli.web.expiring_store import Memory
from cli.web.recording.one_press_undo import takes_back_last_step
from cli.web.replies.confirm_questions import warnings_for, ways_round
from cli.web.replies.reply import Reply
from ledger import events
from ledger.errors import LedgerError, Refused
from projections.campaign import Campaign
from projections.outcome import DiesInHindsight, Outcome
from projections.recording.transaction import Transaction
from projections.requests import Amend, Redo, Request, RulesUse, Undo
from projections.requests.undo_redo import Correction

_PREVIEWS_KEPT = 50


class _Proposal(NamedTuple):
    requests: Sequence[Request]
    confirm: Callable[[], Reply]


class _ShowFirst(Exception):
    """Rolls a transaction back, and carries out what it would have done."""

    def __init__(self, outcomes: list[Outcome], warnings: list[str]) -> None:
        self.outcomes, self.warnings = outcomes, warnings


class Submissions:
    """The one way by which the page's forms, buttons and command line record anything."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.context = Context(campaign, prefix="")
        self._proposals: Memory[_Proposal] = Memory(_PREVIEWS_KEPT)

    def submit(self, requests: Sequence[Request], *, show_first: bool = False, seen: int | None = None) -> Reply:
        """For a form or a button. Whatever changes the past is shown first, unless it takes back the last step.

        `seen` is the last entry that the GM's page has shown.
        """

        def needs_preview(outcome: Outcome, transaction: Transaction) -> bool:
            return not takes_back_last_step(outcome, transaction.seen(), seen)

        if len(requests) == 1 and isinstance(requests[0], Undo | Redo):
            return self.record(requests, show_first=show_first, show_if=needs_preview)
        return self.record(requests, show_first=show_first or any(map(_changes_past, requests)))

    def adopt(self, account: Sequence[Request]) -> Reply:
        return self.record(account, show_first=True, as_account=True)

    def record(
        self,
        requests: Sequence[Request],
        *,
        show_first: bool,
        show_if: Callable[[Outcome, Transaction], bool] | None = None,
        rolled_as: Sequence[Outcome] = (),
        as_account: bool = False,
    ) -> Reply:
        """All or none, and at once, unless there is something to warn of, or `show_if` holds for the last outcome.

        An account is one batch even if it is a single undo, so that one undo takes it back.
        """
        for request in requests:
            check_allowed(request)
        party = list(self.campaign.status().characters.values())
        holding_spares = [each for each in party if each.spare_dice and next_die(self.campaign, each)]

        def work(transaction: Transaction) -> list[Outcome]:
            outcomes, warnings = [], []
            for request, earlier in zip_longest(requests, rolled_as):
                try:
                    outcomes.append(transaction.record(_as_typed(request), rolled_as=earlier))
                except DiesInHindsight as refusal:
                    outcomes.append(refusal.outcome)
                    warnings.append(death_warning(refusal.data["names"]))
                if not request.yes:
                    warnings += losses_in(outcomes[-1], holding_spares)
                    warnings += warnings_for(request, outcomes[-1], party)
            if show_first or warnings or (show_if and show_if(outcomes[-1], transaction)):
                raise _ShowFirst(outcomes, warnings)
            return outcomes

        try:
            return self._recorded(self.campaign.batch(work, together=as_account or len(requests) > 1))
        except _ShowFirst as shown:
            outcomes = shown.outcomes
            # These mend an entry that is recorded. A preview has remedies of its own.
            told = (replace(outcome, prolonged=None, short_instead=None) for outcome in outcomes)
            lines = [line for outcome in told for line in outcome_lines(outcome, "", footer=False)]
            reply = self.preview(
                lines, shown.warnings, lambda: self._confirmed(requests, outcomes, as_account), requests
            )
            reply.offers = [] if as_account else list(ways_round(self.campaign, requests, outcomes, party))
            return reply if as_account or not can_be_compared(requests) else replace(reply, account=list(requests))

    def preview(
        self, lines: list[Line], warnings: list[str], confirm: Callable[[], Reply], requests: Sequence[Request] = ()
    ) -> Reply:
        return Reply("preview", lines, warnings=warnings, ticket=self._proposals.put(_Proposal(requests, confirm)))

    def confirm(self, ticket: str, on_show: Sequence[Request] = ()) -> Reply:
        """`on_show` is what the form of that preview holds by now."""
        proposal = self._proposals.get(ticket)
        if proposal is None:
            raise Refused("forgotten_preview", "That preview is too old, so nothing was recorded. Ask for it again.")
        if on_show and list(on_show) != list(proposal.requests):
            warning = _("Not recorded: the form changed after that preview. This is what it would do now.")
            return shown_again(self.record(on_show, show_first=True), warning)
        return proposal.confirm()

    def _confirmed(self, requests: Sequence[Request], shown: Sequence[Outcome], as_account: bool) -> Reply:
        def work(transaction: Transaction) -> list[Outcome]:
            first, *others = (replace(_as_typed(request), yes=True) for request in requests)
            outcomes = [transaction.record(first, shown[0])]
            return outcomes + [transaction.record(r, rolled_as=o) for r, o in zip(others, shown[1:], strict=True)]

        try:
            return self._recorded(self.campaign.batch(work, together=as_account or len(requests) > 1))
        except Refused as refusal:
            if refusal.code != "stale_preview":
                raise
            requests = list(map(_aimed, requests, shown))
            return shown_again(self.record(requests, show_first=True, rolled_as=shown, as_account=as_account))

    def _recorded(self, outcomes: Sequence[Outcome]) -> Reply:
        lines: list[Line] = []
        last, types = outcomes[-1], types_offered(outcomes[-1].offers)
        # They get a row of buttons in place of a line.
        last.offers = [each for each in last.offers if each.request not in types.values()]
        for outcome in outcomes:
            outcome.recorded = True
            said = outcome_lines(outcome, "")
            # A report may read the campaign again. The entry stands even if that fails, so this is no refusal.
            with suppress(LedgerError):
                said = iter(report(outcome, self.context).lines())
            lines += said
        is_undo = len(outcomes) == 1 and isinstance(last.event, events.Undo)
        return Reply("recorded", lines, entries=range(outcomes[0].entry, last.entry + 1), types=types, is_undo=is_undo)


def _changes_past(request: Request) -> bool:
    """To give a hit the type that was offered for it only completes that hit."""
    gives_type = isinstance(request, Amend) and not request.request and "type" in request.options
    return (isinstance(request, Correction) and not gives_type) or request.is_placed


def can_be_compared(requests: Sequence[Request]) -> bool:
    """An account tells what happened, which other rules do not."""
    return not any(isinstance(each.told, RulesUse) for each in requests)


def death_warning(names: str) -> str:
    return _("This would leave {names} dead.").format(names=names)


def shown_again(preview: Reply, why: str = "") -> Reply:
    why = why or _("Not recorded: the campaign changed after that preview. This is what it would do now.")
    return replace(preview, status=409, warnings=[why, *preview.warnings])


def _aimed(request: Request, shown: Outcome) -> Request:
    """A bare undo or redo stays with what it was shown to take, whatever has been recorded since."""
    if isinstance(request, Undo) and not request.entries and isinstance(shown.event, events.Undo):
        return replace(request, entries=shown.event.targets, typed="")
    if isinstance(request, Redo) and request.entry is None and isinstance(shown.event, events.Redo):
        return replace(request, entry=shown.event.undo, typed="")
    return request


def _as_typed(request: Request) -> Request:
    """An entry keeps the line that it was typed as, or the one that its form or button stands for."""
    return request if request.typed else replace(request, typed=command_line(request))
