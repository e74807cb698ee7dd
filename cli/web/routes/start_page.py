"""The start page's routes. Each that succeeds leads to a campaign's own address."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from flask import Blueprint, redirect, request
from werkzeug.wrappers import Response

from cli.formats.importing import import_into
from cli.language import ngettext
from cli.web.database import place_of
from cli.web.forms.uploads import PENDING_UPLOADS, uploads
from cli.web.home import new_campaign
from cli.web.home.backups import DAYS_KEPT
from cli.web.recording.idempotency import current_request_id
from cli.web.rendering import address, address_of_link, rendered, response_of
from cli.web.replies.errors import http_status, reasons
from cli.web.replies.reply import Reply
from cli.web.routes.first_run import IMPORT_REPORTS
from cli.web.routes.imports import import_reply
from cli.web.site_context import start_site
from ledger import limits
from ledger.errors import BadInput, LedgerError
from projections.campaign import Campaign
from projections.engine.rules.loading import BUNDLED, load_rules, options_of
from projections.imports.importer import Archive
from projections.imports.vtt.game_record import GameRecord
from projections.queries.status import Status
from projections.requests import New

blueprint = Blueprint("start_page", __name__)


class ListedCampaign(NamedTuple):
    """A campaign on the start page. One that cannot be read has `reasons` in place of a `status`."""

    campaign: Campaign
    place: str
    changed: datetime
    status: Status | None
    reasons: list[str]


@blueprint.get("/")
def show_start_page() -> Response:
    return _start_page([])


@blueprint.get("/new")
def show_rules_page() -> Response:
    return _rules_page([])


@blueprint.get("/open")
def open_campaign() -> Response:
    try:
        return redirect(_gm_address(_chosen_campaign()), 303)
    except LedgerError as error:
        return _start_page(reasons(error), http_status(error))


@blueprint.post("/new")
def create_campaign() -> Response:
    return _redirect_once(_create, _rules_page)


@blueprint.post("/import")
def import_files() -> Response:
    return _redirect_once(_import, _start_page)


@blueprint.post("/move")
def move_campaigns() -> Response:
    return _redirect_once(_move, _start_page)


@blueprint.post("/demo")
def create_demo() -> Response:
    return _redirect_once(lambda: _gm_address(new_campaign.create_demo(start_site().folders)), _start_page)


def _redirect_once(act: Callable[[], str], error_page: Callable[[list[str], int], Response]) -> Response:
    """Runs `act` once, however often its form is sent, and leads to the address that it returns."""
    try:
        return redirect(start_site().redirects.get_or_make(current_request_id(), act), 303)
    except LedgerError as error:
        return error_page(reasons(error), http_status(error))


def _start_page(errors: list[str], status: int = 200) -> Response:
    folders = start_site().folders
    listed = sorted(map(_listed, folders.campaigns()), key=lambda each: each.changed, reverse=True)
    values = {"listed": listed, "folder": folders.folder, "backups": folders.backups, "days": DAYS_KEPT}
    values["to_move"] = [each for each in listed if each.status and folders.is_in_documents(each.campaign)]
    return response_of(rendered("page/home/start_page.html", reasons=errors, **values), status)


def _rules_page(errors: list[str], status: int = 200) -> Response:
    sets = [(load_rules(name), options_of(name)) for name in BUNDLED]
    kept = PENDING_UPLOADS.get(request.values.get("kept", "")) or []
    return response_of(rendered("page/home/new_campaign.html", reasons=errors, sets=sets, kept=kept), status)


def _gm_address(campaign: Campaign) -> str:
    return address_of_link(start_site().open_campaign(campaign).link("gm").key)


def _chosen_campaign() -> Campaign:
    for campaign in start_site().folders.campaigns():
        if place_of(campaign.path) == request.args.get("place"):
            return campaign
    raise BadInput("not_on_shelf", "That campaign is no longer there. Choose another.")


def _move() -> str:
    site = start_site()
    for campaign in site.folders.campaigns():
        if site.folders.is_in_documents(campaign) and place_of(campaign.path) in request.form.getlist("place"):
            site.move(campaign)
    return address(moved="yes")


def _create() -> str:
    form, rules = request.form, request.form.get("rules", "")
    options = tuple(form.getlist(f"options.{rules}"))
    start, calendar = form.get("start", "").strip() or None, form.get("calendar") or None
    campaign = new_campaign.create(start_site().folders, New(form.get("name", ""), rules, options, start, calendar))
    query = ""
    if kept := PENDING_UPLOADS.get(form.get("kept", "")):
        query = f"?kept={form['kept']}"
        # A log may need its characters first. The next step offers it again, and then says what is wrong.
        with suppress(LedgerError):
            result = import_into(campaign, [each for file in kept for each in file.brought()])
            query = f"?report={IMPORT_REPORTS.put(import_reply(result))}"
    return f"{_gm_address(campaign)}first-run{query}"


def _import() -> str:
    sent = uploads()
    match [each for file in sent for each in file.brought()]:
        case [Archive() as whole]:
            campaign = new_campaign.restore(start_site().folders, whole)
            count = campaign.seen().entries()
            text = ngettext("{count} entry imported into {path}.", "{count} entries imported into {path}.", count)
            report = Reply("recorded", [text.format(count=count, path=campaign.path.name)])
            return f"{_gm_address(campaign)}?report={IMPORT_REPORTS.put(report)}"
        case [GameRecord() as game]:
            return address(
                "new", kept=PENDING_UPLOADS.put(sent), name=game.title[: limits.NAME_CHARACTERS], rules=game.rules
            )
        case brought if any(isinstance(each, Archive) for each in brought):
            raise BadInput("whole_not_alone", "One of these files is a whole campaign. Import it by itself.")
    return address("new", kept=PENDING_UPLOADS.put(sent))


def _listed(campaign: Campaign) -> ListedCampaign:
    changed, status, said = datetime.min, None, []
    with suppress(OSError):
        changed = datetime.fromtimestamp(campaign.path.stat().st_mtime)
    try:
        status = campaign.status()
    except LedgerError as error:
        said = reasons(error)
    return ListedCampaign(campaign, place_of(campaign.path), changed, status, said)
