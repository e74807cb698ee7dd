"""The GM's Approve: what it recorded, or why it did not and the ways to go on."""

from msgspec.structs import replace

from cli.language import _
from cli.presentation.outcome import outcome_lines
from cli.web.forms.controls import Values
from cli.web.player.approval_queue import Desk, Masked
from cli.web.recording.submissions import death_warning
from cli.web.replies.errors import refusal
from cli.web.replies.reply import Press, Reply
from ledger.errors import BadInput, Refused
from projections.outcome import DiesInHindsight
from projections.requests import Undo


def approve(desk: Desk, form: Values) -> Reply | None:
    waiting = desk.undecided(form.get("waiting", ""))
    now, deadly = "now" in form, "deadly" in form
    try:
        outcome = desk.approve(waiting.intention, now=now, deadly=deadly)
    except (BadInput, Refused) as error:
        if error.code == "decided":
            raise
        named = {"waiting": waiting.intention}
        as_asked = named | ({"now": "yes"} if now else {})
        reply = refusal(error, desk.campaign)
        # A remedy that recorded the request itself would leave it waiting, to be recorded again.
        offers = [each._replace(then=None) for each in reply.offers if type(each.command) is not type(waiting.request)]
        presses, may_be_now = [], not now and not isinstance(waiting.request, Undo)
        if isinstance(error, DiesInHindsight):
            lines = list(outcome_lines(error.outcome, "", footer=False))
            reply = Reply("preview", lines, reply.status, [death_warning(error.data["names"])])
            presses.append(Press(_("Approve anyway"), "desk/approve", as_asked | {"deadly": "yes"}))
        if isinstance(error, Masked):
            presses.append(Press(_("Approve anyway"), "desk/approve", as_asked))
        elif may_be_now and (error.code == "outdated" or desk.is_overtaken(waiting)):
            presses.append(Press(_("Record it as happening now"), "desk/approve", named | {"now": "yes"}))
        return replace(reply, offers=offers, presses=[*presses, Press(_("Decline"), "desk/decline", named)])
    if outcome is None:
        return None
    return Reply("recorded", list(outcome_lines(outcome, "")), entries=range(outcome.entry, outcome.entry + 1))
