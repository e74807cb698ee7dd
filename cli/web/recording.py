"""Records what the GM asked for, or shows it first, and puts the result into a reply."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from cli.commands.recording import Parsed, RecordingCommand
from cli.context import Context
from cli.language import _
from cli.output import Line, collected
from cli.parsing.catalogue import command_called
from cli.presentation.dice import losses, next_die
from cli.presentation.errors import reason_lines, remedies_of
from cli.presentation.outcome import outcome_lines
from cli.presentation.words.units import names
from cli.web.allowed import allowed_command, check_request
from cli.web.memory import Memory
from cli.web.replies import Proposal, Remedy, Reply
from ledger.errors import BadInput, LedgerError, Refused
from projections.campaign import Campaign
from projections.outcome import DiesInHindsight, Outcome
from projections.recording.remedies import REASON
from projections.recording.transaction import Transaction
from projections.requests import Request
from projections.requests.correcting import Correction

_PREVIEWS_KEPT = 200
_HTTP_STATUS = {Refused.exit_status: 409, BadInput.exit_status: 400}
_BLANKS = re.compile(r"\b(?:NAME|SET|WHO|TIME|DURATION|N)\b")


class Desk:
    """Where the GM's requests meet the campaign."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.table = Context(campaign, prefix="")
        self._proposals: Memory[Proposal] = Memory(_PREVIEWS_KEPT)

    def submit(self, requests: Sequence[Request], *, show_first: bool = False) -> Reply:
        """For a form or a button. Whatever changes the past is shown first."""
        if show_first or len(requests) > 1 or isinstance(requests[0], Correction) or requests[0].is_placed:
            return self.preview(requests)
        return self.record(Parsed(requests[0], dry_run=False, as_json=False))

    def record(self, parsed: Parsed) -> Reply:
        """As `play` does it: at once, unless it is a dry run, would lose hit dice, or kills in hindsight."""
        check_request(parsed.request)
        if warnings := self._dice_lost_by(parsed.request):
            return self.preview([parsed.request], " ".join(warnings))
        if not parsed.dry_run:
            with suppress(DiesInHindsight):
                return self._recorded([parsed], [self.campaign.record(parsed.request)])
        return self.preview([parsed.request])

    def preview(self, requests: Sequence[Request], warning: str = "") -> Reply:
        for request in requests:
            check_request(request)
        # Confirming is the consent, so a death is part of what is shown.
        consenting = [replace(request, yes=True) for request in requests]
        outcomes = self._entered(consenting, None)
        if deaths := dict.fromkeys(key for outcome in outcomes if outcome.hindsight for key in outcome.deaths):
            warning += " " + _("This would leave {names} dead.").format(names=names(deaths, outcomes[-1].info))
        lines = [line for outcome in outcomes for line in outcome_lines(outcome, "", footer=False)]
        ticket = self._proposals.put(Proposal(consenting, outcomes[0]))
        return Reply("preview", lines, warning=warning.strip(), ticket=ticket)

    def confirm(self, ticket: str) -> Reply:
        proposal = self._proposals.get(ticket)
        if proposal is None:
            raise Refused("forgotten_preview", "That preview is too old, so nothing was recorded. Ask for it again.")
        try:
            outcomes = self._entered(*proposal)
        except Refused as refusal:
            if refusal.code != "stale_preview":
                raise
            warning = _("Not recorded: the campaign changed after that preview. This is what it would do now.")
            return replace(self.preview(proposal.requests, warning), status=409)
        return self._recorded([Parsed(request, False, False) for request in proposal.requests], outcomes)

    def refusal(self, error: LedgerError) -> Reply:
        remedies = list(_clickable(remedies_of(error, self.campaign)))
        return Reply("refused", [*reason_lines(error)], http_status(error), remedies=remedies)

    def _dice_lost_by(self, request: Request) -> list[str]:
        if request.yes:
            return []
        party = self.campaign.status().characters.values()
        holding_spares = [each for each in party if each.spare_dice and next_die(self.campaign, each)]
        return list(losses(self.campaign, request, holding_spares))

    def _entered(self, requests: Sequence[Request], previewed: Outcome | None) -> list[Outcome]:
        """All or none. Without `previewed`, a dry run."""

        def work(transaction: Transaction) -> list[Outcome]:
            return [transaction.record(requests[0], previewed), *map(transaction.record, requests[1:])]

        return self.campaign.batch(work, dry_run=previewed is None, together=len(requests) > 1)

    def _recorded(self, asked: Sequence[Parsed], outcomes: Sequence[Outcome]) -> Reply:
        lines: list[Line] = []
        for parsed, outcome in zip(asked, outcomes, strict=True):
            outcome.recorded = True
            with collected() as said:
                recording_command(parsed.request.command).report(outcome, parsed, self.table)
            lines += said
        return Reply("recorded", lines, entries=range(outcomes[0].entry, outcomes[-1].entry + 1))


def recording_command(name: str) -> RecordingCommand:
    """`name` is a request's command, such as `damage` or `rules use`."""
    first, _space, second = name.partition(" ")
    command = command_called(first)
    command = getattr(command, "commands", {}).get(second, command)
    if not isinstance(command, RecordingCommand):
        raise BadInput("no_form", "That command has no form. Type it on the command line.")
    return command


def http_status(error: LedgerError) -> int:
    return _HTTP_STATUS.get(error.exit_status, 503)


def _clickable(remedies: list[tuple[str, str]]) -> Iterator[Remedy]:
    for label, line in remedies:
        words = shlex.split(line)
        with suppress(BadInput):
            if words != ["--help"]:
                allowed_command(words[0])
            if f" --force {REASON}" in line:
                yield Remedy(label, line, "reason")
            else:
                yield Remedy(label, line, "editing" if _BLANKS.search(line) else "")
