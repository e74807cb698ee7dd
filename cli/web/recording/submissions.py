"""Records the requests that the GM submits, or shows them first and keeps them until they are confirmed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from cli.commands.recap import previous_session_recap
from cli.commands.record import report
from cli.commands.stale_preview import stale_warning, unless_stale
from cli.context import Context
from cli.language import _
from cli.lines import command_line
from cli.output import Line, plain
from cli.presentation.hit_dice_preview import next_die, waste_warnings_of
from cli.presentation.outcome import outcome_lines, types_offered
from cli.presentation.words.steps import rulings_behind
from cli.web.access.allowed_commands import check_allowed
from cli.web.lru_store import LruStore
from cli.web.recording.one_press_undo import takes_back_last_step
from cli.web.replies.confirm_questions import alternatives_to, warnings_for
from cli.web.replies.reply import Reply
from ledger import events
from ledger.errors import LedgerError, Refused
from projections.campaign import Campaign
from projections.outcome import DiesInHindsight, Outcome
from projections.recording.transaction import Transaction
from projections.requests import Amend, Redo, Request, Undo
from projections.requests.undo_redo import Correction

_PREVIEWS_KEPT = 50


class _PendingPreview(NamedTuple):
    """A preview that waits for Confirm. `preview_again` makes a new one if the campaign has changed by then."""

    requests: Sequence[Request]
    confirm: Callable[[], Reply]
    preview_again: Callable[[], Reply]


class _NeedsPreview(Exception):
    """Rolls a transaction back, and carries out what it would have done."""

    def __init__(self, outcomes: list[Outcome], warnings: list[str]) -> None:
        self.outcomes, self.warnings = outcomes, warnings


class Submissions:
    """The one way by which the page's forms, buttons and command line record anything."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.context = Context(campaign, prefix="")
        self._previews: LruStore[_PendingPreview] = LruStore(_PREVIEWS_KEPT)

    def submit(self, requests: Sequence[Request], *, show_first: bool = False, seen: int | None = None) -> Reply:
        """Records the requests of a form or a button.

        What changes the past is shown first, unless it takes back the last step.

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
        """Records all the requests or none.

        They are shown first if there is a warning, or `show_if` holds for the last outcome.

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
                    warnings += waste_warnings_of(outcomes[-1], holding_spares)
                    warnings += warnings_for(request, outcomes[-1], party)
            if show_first or warnings or (show_if and show_if(outcomes[-1], transaction)):
                raise _NeedsPreview(outcomes, warnings)
            return outcomes

        try:
            return self._recorded(self.campaign.batch(work, together=as_account or len(requests) > 1))
        except _NeedsPreview as shown:
            reply = self._preview_of(requests, shown.outcomes, shown.warnings, as_account)
            if not as_account:
                reply.offers = list(alternatives_to(self.campaign, requests, shown.outcomes))
            return reply

    def preview(
        self,
        lines: list[Line],
        warnings: list[str],
        confirm: Callable[[], Reply],
        preview_again: Callable[[], Reply],
        requests: Sequence[Request] = (),
    ) -> Reply:
        """A reply with a Confirm button, whose ticket is good for the method `confirm`."""
        ticket = self._previews.put(_PendingPreview(requests, confirm, preview_again))
        return Reply("preview", lines, warnings=warnings, ticket=ticket)

    def confirm(self, ticket: str, in_form: Sequence[Request] = ()) -> Reply:
        """Records a preview, or shows it anew if the campaign or its form has changed.

        `in_form` is what the form of that preview holds by now.
        """
        pending = self._previews.get(ticket)
        if pending is None:
            raise Refused("forgotten_preview", "That preview is too old, so nothing was recorded. Ask for it again.")
        if in_form and list(in_form) != list(pending.requests):
            warning = _("Not recorded: the form changed after that preview. This is what it would do now.")
            return shown_again(self.record(in_form, show_first=True), warning)
        return unless_stale(pending.confirm) or shown_again(pending.preview_again(), stale_warning())

    def _preview_of(
        self, requests: Sequence[Request], shown: Sequence[Outcome], warnings: list[str], as_account: bool
    ) -> Reply:
        def record_as_shown(transaction: Transaction) -> list[Outcome]:
            first, *others = (replace(_as_typed(request), yes=True) for request in requests)
            outcomes = [transaction.record(first, shown[0])]
            for request, earlier in zip(others, shown[1:], strict=True):
                outcomes.append(transaction.record(request, rolled_as=earlier))
            return outcomes

        def confirm() -> Reply:
            return self._recorded(self.campaign.batch(record_as_shown, together=as_account or len(requests) > 1))

        def preview_again() -> Reply:
            same_targets = list(map(_with_shown_target, requests, shown))
            return self.record(same_targets, show_first=True, rolled_as=shown, as_account=as_account)

        lines: list[Line] = []
        for outcome in shown:
            # These two mend an entry that is recorded. A preview has remedies of its own.
            lines += outcome_lines(replace(outcome, prolonged=None, short_instead=None), "", footer=False)
        return replace(self.preview(lines, warnings, confirm, preview_again, requests), rulings=_rulings(shown))

    def _recorded(self, outcomes: Sequence[Outcome]) -> Reply:
        lines: list[Line] = []
        last, types = outcomes[-1], types_offered(outcomes[-1].offers)
        # They get a row of buttons in place of a line.
        last.offers = [each for each in last.offers if each.request not in types.values()]
        # A button would record a made-up amount. The table asks for the real one.
        last.offers = [each for each in last.offers if each.code != "rest_amount"]
        for outcome in outcomes:
            outcome.recorded = True
            said = outcome_lines(outcome, "")
            # A report may read the campaign again. The entry stands even if that fails, so this is no refusal.
            with suppress(LedgerError):
                said = iter(report(outcome, self.context).lines())
            lines += said
        is_undo = len(outcomes) == 1 and isinstance(last.event, events.Undo)
        entries = range(outcomes[0].entry, last.entry + 1)
        reply = Reply("recorded", lines, entries=entries, types=types, is_undo=is_undo, rulings=_rulings(outcomes))
        if isinstance(last.event, events.Session):
            with suppress(LedgerError):
                recap, _json = previous_session_recap(last.entry, last.event, self.context)
                reply.recap = "\n".join(map(plain, recap)).strip()
        return reply


def _rulings(outcomes: Sequence[Outcome]) -> list[str]:
    return rulings_behind((step for each in outcomes for step in each.steps), outcomes[-1].info)


def _changes_past(request: Request) -> bool:
    """Whether the request corrects or backdates.

    To give a hit the type that was offered for it only completes that hit.
    """
    gives_type = isinstance(request, Amend) and not request.request and "type" in request.options
    return (isinstance(request, Correction) and not gives_type) or request.is_placed


def death_warning(names: str) -> str:
    return _("This would leave {names} dead.").format(names=names)


def shown_again(preview: Reply, why: str) -> Reply:
    """A new preview as the answer to Confirm, with the reason why nothing was recorded."""
    return replace(preview, status=409, warnings=[why, *preview.warnings])


def _with_shown_target(request: Request, shown: Outcome) -> Request:
    """A bare undo or redo with the target that its preview showed, whatever has been recorded since."""
    if isinstance(request, Undo) and not request.entries and isinstance(shown.event, events.Undo):
        return replace(request, entries=shown.event.targets, typed="")
    if isinstance(request, Redo) and request.entry is None and isinstance(shown.event, events.Redo):
        return replace(request, entry=shown.event.undo, typed="")
    return request


def _as_typed(request: Request) -> Request:
    """The request with its command line: the one that was typed, or the one that its form or button stands for."""
    return request if request.typed else replace(request, typed=command_line(request))
