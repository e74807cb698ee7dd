"""Recording one request from the terminal, and reporting what it did."""

import sys
from pathlib import Path

from msgspec.structs import replace

from cli.commands.answer import Answer
from cli.context import Context
from cli.language import _
from cli.lines import suggested
from cli.output import Line, filled, say
from cli.parsing.invocation import Record
from cli.presentation.outcome import outcome_lines
from ledger import events
from ledger.errors import Refused
from projections import requests
from projections.campaign import Campaign
from projections.campaign_info import SUFFIX
from projections.outcome import DiesInHindsight, Outcome


def perform(asked: Record, context: Context) -> Answer:
    """Records a request. If someone would die in hindsight, it first asks the GM at the terminal."""
    campaign, request = destination(asked.request, context)
    if isinstance(request, requests.Spend) and request.takes_all:
        from cli.commands.spend_all import spend_for_several

        if answer := spend_for_several(asked, request, context):
            return answer
    try:
        outcome = campaign.record(request, dry_run=asked.dry_run)
    except DiesInHindsight as refusal:
        if asked.dry_run or asked.as_json or not sys.stdin.isatty():
            raise
        say(outcome_lines(refusal.outcome, "", footer=False))
        ask_consent(_("This would leave {names} dead. Record it?").format(names=refusal.data["names"]))
        consenting = replace(request, yes=True)
        outcome = campaign.record(consenting, previewed=refusal.outcome)
    if isinstance(request, requests.New):
        context.go_on_with(campaign)
    return report(outcome, context)


def destination(request: requests.Request, context: Context) -> tuple[Campaign, requests.Request]:
    """The campaign that a request goes to. The name of a new one may come with its folder and its suffix."""
    if not isinstance(request, requests.New):
        return context.campaign, request
    bare_name = Path(request.name.strip().removesuffix(SUFFIX)).name
    return context.new_campaign(request.name), replace(request, name=bare_name)


def report(outcome: Outcome, context: Context) -> Answer:
    """The answer for what was recorded, with what follows `new`, `session` and `undo`."""
    context.outcome = outcome
    more_lines: list[Line] = []
    more_json: dict[str, object] = {}
    if isinstance(outcome.event, events.New) and outcome.recorded:
        example = suggested(requests.Join(**{**requests.Join.about.example, "name": _("Mira")}), context.prefix)
        more_lines = [filled(_("Next, add each character: {command}"), command=example)]
    elif isinstance(outcome.event, events.Session):
        from cli.commands.recap import previous_session_recap

        more_lines, more_json = previous_session_recap(outcome.entry, outcome.event, context)
    elif isinstance(outcome.event, events.Undo) and outcome.recorded:
        from cli.commands.undo_warning import skipped_undo_lines

        more_lines = skipped_undo_lines(outcome.entry, outcome.event, context)
    return Answer(lambda: [*outcome_lines(outcome, context.prefix), *more_lines], lambda: _json(outcome) | more_json)


def _json(outcome: Outcome) -> dict[str, object]:
    from cli.presentation.outcome_json import outcome_json

    return outcome_json(outcome)


def ask_consent(question: str) -> None:
    """Asks a question at the terminal, and raises Refused unless the GM says yes."""
    from cli.commands.confirm_prompt import agrees

    if not agrees(question):
        raise Refused("declined", "Nothing was recorded.") from None
