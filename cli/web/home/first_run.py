"""A campaign's way back to the start page, and the steps that follow its rules: the party, and the place."""

from typing import Any

from flask import Flask, g, redirect, request
from werkzeug.wrappers import Response

from cli.web.database import Keyring
from cli.web.expiring_store import Memory
from cli.web.forms.uploads import KEPT
from cli.web.home.campaign_folder import Shelf
from cli.web.replies.reply import Reply
from cli.web.view_cache import Pages
from projections.reading import Reading

# What the start page has imported, for the first page of the campaign to say.
REPORTS: Memory[Reply] = Memory(5)


def add_first_run(app: Flask, pages: Pages, shelf: Shelf, keyring: Keyring) -> None:
    @app.before_request
    def show_report() -> None:
        g.reply = REPORTS.get(request.args.get("report", "")) or g.reply

    @app.get("/campaigns")
    def campaigns() -> Response:
        return redirect(f"/{keyring.link(shelf.place, 'start').key}/", 303)

    @app.get("/first-run")
    def first_run() -> Response:
        return pages.show("first_run.html", _view)


def _view(today: Reading) -> dict[str, Any]:
    return {"status": today.status(), "kept": KEPT.get(request.args.get("kept", "")) or []}
