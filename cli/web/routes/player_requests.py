"""The GM's buttons for what the players have sent: approve, decline, and put a failed claim aside."""

from flask import Blueprint, g, request

from cli.web.player import approval
from cli.web.replies.reply import Reply
from cli.web.routes.gm_responses import safe_to_repeat
from cli.web.site_context import gm_site
from ledger.number_parsing import entry_number

blueprint = Blueprint("player_requests", __name__, url_prefix="/desk")


@blueprint.before_app_request
def offer_notices() -> None:
    g.notices = gm_site().notices.view


@blueprint.post("/approve")
@safe_to_repeat
def approve() -> Reply | None:
    return approval.approve(gm_site().opened.approvals, request.form)


@blueprint.post("/decline")
@safe_to_repeat
def decline() -> None:
    gm_site().opened.approvals.decline(request.form.get("waiting", ""))


@blueprint.post("/aside")
@safe_to_repeat
def dismiss_claim() -> None:
    opened = gm_site().opened
    opened.approvals.dismiss_claim(entry_number(request.form.get("entry", "")))
    opened.notifier.notify()
