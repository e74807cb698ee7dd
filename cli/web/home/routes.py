"""The start page's routes. Each that succeeds leads to a campaign's own address."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from flask import Flask, redirect, request
from werkzeug.wrappers import Response

from cli.formats.importing import import_into
from cli.language import ngettext
from cli.web.database import place_of
from cli.web.expiring_store import Memory
from cli.web.forms.uploads import KEPT, uploads
from cli.web.home import new_campaign
from cli.web.home.backups import DAYS_KEPT
from cli.web.home.campaign_folder import Shelf
from cli.web.home.first_run import REPORTS
from cli.web.open_campaign import Game
from cli.web.recording.idempotency import intention_of_request
from cli.web.rendering import address, rendered, response_of
from cli.web.replies.errors import http_status, reasons
from cli.web.replies.reply import Reply
from cli.web.routes.imports import import_reply
from ledger import limits
from ledger.errors import BadInput, LedgerError
from projections.campaign import Campaign
from projections.engine.rules.loading import BUNDLED, load_rules, options_of
from projections.imports.importer import Archive
from projections.imports.vtt.game_record import GameRecord
from projections.queries.status import Status
from projections.requests import New

_VISITS_KEPT = 20


class Listed(NamedTuple):
    """One that cannot be read has `reasons` in place of a `status`."""

    campaign: Campaign
    place: str
    changed: datetime
    status: Status | None
    reasons: list[str]


def add_start(app: Flask, shelf: Shelf, opened: Callable[[Campaign], Game], move: Callable[[Campaign], None]) -> None:
    # A double click must not make two campaigns.
    led_to: Memory[str] = Memory(_VISITS_KEPT)

    def start_page(said: list[str], status: int = 200) -> Response:
        listed = sorted(map(_listed, shelf.campaigns()), key=lambda each: each.changed, reverse=True)
        values = {"listed": listed, "folder": shelf.folder, "backups": shelf.backups, "days": DAYS_KEPT}
        values["to_move"] = [each for each in listed if each.status and shelf.is_in_documents(each.campaign)]
        return response_of(rendered("page/start.html", reasons=said, **values), status)

    def rules_page(said: list[str], status: int = 200) -> Response:
        sets = [(load_rules(name), options_of(name)) for name in BUNDLED]
        kept = KEPT.get(request.values.get("kept", "")) or []
        return response_of(rendered("page/new.html", reasons=said, sets=sets, kept=kept), status)

    def step(path: str, act: Callable[[], str], again: Callable[[list[str], int], Response] = start_page) -> None:
        def respond() -> Response:
            try:
                return redirect(led_to.once(intention_of_request(), act), 303)
            except LedgerError as error:
                return again(reasons(error), http_status(error))

        app.add_url_rule(path, path, respond, methods=["POST"])

    def table_of(campaign: Campaign) -> str:
        return f"/{opened(campaign).link('gm').key}/"

    def chosen() -> str:
        for campaign in shelf.campaigns():
            if place_of(campaign.path) == request.args.get("place"):
                return table_of(campaign)
        raise BadInput("not_on_shelf", "That campaign is no longer there. Choose another.")

    def moved() -> str:
        for campaign in shelf.campaigns():
            if shelf.is_in_documents(campaign) and place_of(campaign.path) in request.form.getlist("place"):
                move(campaign)
        return address(moved="yes")

    def new() -> str:
        form, rules = request.form, request.form.get("rules", "")
        options = tuple(form.getlist(f"options.{rules}"))
        start, calendar = form.get("start", "").strip() or None, form.get("calendar") or None
        campaign = new_campaign.started(shelf, New(form.get("name", ""), rules, options, start, calendar))
        query = ""
        if kept := KEPT.get(form.get("kept", "")):
            query = f"?kept={form['kept']}"
            # A log may need its characters first. The next step offers it again, and then says what is wrong.
            with suppress(LedgerError):
                result = import_into(campaign, [each for file in kept for each in file.brought()])
                query = f"?report={REPORTS.put(import_reply(result))}"
        return f"{table_of(campaign)}first-run{query}"

    def imported() -> str:
        sent = uploads()
        match [each for file in sent for each in file.brought()]:
            case [Archive() as whole]:
                campaign = new_campaign.restored(shelf, whole)
                count = campaign.seen().entries()
                text = ngettext("{count} entry imported into {path}.", "{count} entries imported into {path}.", count)
                report = Reply("recorded", [text.format(count=count, path=campaign.path.name)])
                return f"{table_of(campaign)}?report={REPORTS.put(report)}"
            case [GameRecord() as game]:
                return address("new", kept=KEPT.put(sent), name=game.title[: limits.NAME_CHARACTERS], rules=game.rules)
            case brought if any(isinstance(each, Archive) for each in brought):
                raise BadInput("whole_not_alone", "One of these files is a whole campaign. Import it by itself.")
        return address("new", kept=KEPT.put(sent))

    @app.get("/open")
    def open_one() -> Response:
        try:
            return redirect(chosen(), 303)
        except LedgerError as error:
            return start_page(reasons(error), http_status(error))

    app.add_url_rule("/", "start", lambda: start_page([]))
    app.add_url_rule("/new", "rules", lambda: rules_page([]))
    step("/new", new, rules_page)
    step("/import", imported)
    step("/move", moved)
    step("/demo", lambda: table_of(new_campaign.demo(shelf)))


def _listed(campaign: Campaign) -> Listed:
    changed, status, said = datetime.min, None, []
    with suppress(OSError):
        changed = datetime.fromtimestamp(campaign.path.stat().st_mtime)
    try:
        status = campaign.status()
    except LedgerError as error:
        said = reasons(error)
    return Listed(campaign, place_of(campaign.path), changed, status, said)
