"""A campaign's way back to the start page, and the steps that follow its rules: the party, and the place."""

from typing import Any

from flask import Blueprint, g, redirect, request
from werkzeug.wrappers import Response

from cli.web.forms.uploads import PENDING_UPLOADS
from cli.web.lru_store import LruStore
from cli.web.rendering import address_of_link
from cli.web.replies.reply import Reply
from cli.web.site_context import gm_site
from projections.reading import Reading

# What the start page has imported, for the first page of the campaign to say.
IMPORT_REPORTS: LruStore[Reply] = LruStore(5)


blueprint = Blueprint("first_run", __name__)


@blueprint.before_app_request
def find_import_report() -> None:
    g.reply = IMPORT_REPORTS.get(request.args.get("report", "")) or g.reply


@blueprint.get("/campaigns")
def go_to_start_page() -> Response:
    site = gm_site()
    link = site.opened.database.link(site.folders.place, "start")
    return redirect(address_of_link(link.key), 303)


@blueprint.get("/first-run")
def show_first_run() -> Response:
    return gm_site().views.show("home/first_run.html", _view)


def _view(today: Reading) -> dict[str, Any]:
    return {"status": today.status(), "kept": PENDING_UPLOADS.get(request.args.get("kept", "")) or []}
