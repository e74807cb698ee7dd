"""The GM's Approve: what it recorded, or why it did not and the ways to go on."""

from msgspec.structs import replace

from cli.language import _
from cli.presentation.outcome import outcome_lines
from cli.web.forms.controls import Values
from cli.web.player.approval_queue import ApprovalQueue, SharesSecretWord
from cli.web.recording.submissions import death_warning
from cli.web.replies.errors import refusal
from cli.web.replies.reply import PostButton, Reply
from ledger.errors import BadInput, Refused
from projections.outcome import DiesInHindsight
from projections.requests import Undo


def approve(approvals: ApprovalQueue, form: Values) -> Reply | None:
    """Approves the waiting request that the form names. If it is refused, the reply has buttons for going on."""
    waiting = approvals.undecided(form.get("waiting", ""))
    now, deadly = "now" in form, "deadly" in form
    try:
        outcome = approvals.approve(waiting.request_id, now=now, deadly=deadly)
    except (BadInput, Refused) as error:
        if error.code == "decided":
            raise
        named = {"waiting": waiting.request_id}
        as_asked = named | ({"now": "yes"} if now else {})
        reply = refusal(error, approvals.campaign)
        # A remedy that recorded the request itself would leave it waiting, to be recorded again.
        offers = [each._replace(then=None) for each in reply.offers if type(each.command) is not type(waiting.request)]
        post_buttons, may_be_now = [], not now and not isinstance(waiting.request, Undo)
        if isinstance(error, DiesInHindsight):
            lines = list(outcome_lines(error.outcome, "", footer=False))
            reply = Reply("preview", lines, reply.status, [death_warning(error.data["names"])])
            post_buttons.append(PostButton(_("Approve anyway"), "desk/approve", as_asked | {"deadly": "yes"}))
        if isinstance(error, SharesSecretWord):
            post_buttons.append(PostButton(_("Approve anyway"), "desk/approve", as_asked))
        elif may_be_now and (error.code == "outdated" or approvals.is_overtaken(waiting)):
            post_buttons.append(PostButton(_("Record it as happening now"), "desk/approve", named | {"now": "yes"}))
        return replace(
            reply, offers=offers, post_buttons=[*post_buttons, PostButton(_("Decline"), "desk/decline", named)]
        )
    if outcome is None:
        return None
    return Reply("recorded", list(outcome_lines(outcome, "")), entries=range(outcome.entry, outcome.entry + 1))
