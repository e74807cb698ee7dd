"""The GM's site and the players'. Theirs is a separate application, built without any route that writes."""

from pathlib import Path

from flask import Flask, g, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from cli.language import LANGUAGES, N_, _, language
from cli.presentation.html.environment import STYLE
from cli.web.acting import add_acting
from cli.web.looking import add_looking
from cli.web.pages import Pages
from cli.web.pulse import Pulse
from cli.web.refusals import http_status, reasons
from cli.web.rendering import THEMES, rendered, response_of
from cli.web.sharing import add_sharing
from cli.web.submissions import Submissions
from cli.web.transfers import add_transfers
from ledger.errors import LedgerError, StorageError
from ledger.json_file import MAX_MEGABYTES
from projections.campaign import Campaign

FORM_BYTES = 500_000
UPLOAD_BYTES = (MAX_MEGABYTES + 1) * 2**20

_YEAR_SECONDS = 365 * 24 * 60 * 60
_HTTP_ERRORS = {
    404: N_("There is no such page."),
    405: N_("This address does not take that kind of request."),
    413: N_("That is too large to send, so nothing was recorded."),
    500: N_("Something went wrong. The terminal that runs the page has the details."),
}


def gm_app(campaign: Campaign, pulse: Pulse, players_links: list[str], *, on_network: bool) -> Flask:
    app, pages = _site(campaign, pulse, players=False)
    add_acting(app, pages, Submissions(campaign))
    add_transfers(app, pages, campaign)
    add_sharing(app, pages, players_links, on_network=on_network)

    @app.before_request
    def allow_upload() -> None:
        if request.path == "/import":
            request.max_content_length = UPLOAD_BYTES

    return app


def players_app(campaign: Campaign, pulse: Pulse) -> Flask:
    return _site(campaign, pulse, players=True)[0]


def _site(campaign: Campaign, pulse: Pulse, *, players: bool) -> tuple[Flask, Pages]:
    app = Flask(__name__, static_folder=Path(__file__).parent / "static")
    # FLASK_DEBUG in the GM's environment must not change what a visitor is shown.
    app.config.update(DEBUG=False, MAX_CONTENT_LENGTH=FORM_BYTES, SEND_FILE_MAX_AGE_DEFAULT=_YEAR_SECONDS)
    pages, terminal_language = Pages(campaign, pulse, players=players), language.get()
    add_looking(app, pages, pulse)
    app.add_url_rule("/static/shared.css", "style", lambda: send_file(STYLE, "text/css"))

    @app.before_request
    def begin_visit() -> None:
        g.players, g.reply, g.theme = players, None, _chosen("theme", THEMES) or THEMES[0]
        # English is what a terminal gives when nobody has chosen, so then the browser's wish comes first.
        wished = request.accept_languages.best_match(LANGUAGES) if terminal_language == LANGUAGES[0] else None
        language.set(_chosen("lang", LANGUAGES) or wished or terminal_language)

    @app.after_request
    def end_visit(response: Response) -> Response:
        for name, choices in (("lang", LANGUAGES), ("theme", THEMES)):
            if (choice := request.args.get(name, "")) in choices:
                response.set_cookie(f"restledger_{name}", choice, _YEAR_SECONDS, httponly=True, samesite="Lax")
        if not request.path.startswith("/static/"):
            response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(LedgerError)
    def explain(error: LedgerError) -> Response:
        hidden = players and isinstance(error, StorageError)
        said = [_("The campaign cannot be read just now. Tell the GM.")] if hidden else reasons(error)
        return response_of(rendered("page/error.html", reasons=said), http_status(error))

    @app.errorhandler(HTTPException)
    def explain_http(error: HTTPException) -> Response:
        status = error.code or 500
        reason = _(_HTTP_ERRORS.get(status, N_("That request was not understood.")))
        if players and request.method == "POST":
            status, reason = 403, _("This link only shows the game. Ask the GM to record it.")
        return response_of(rendered("page/error.html", reasons=[reason]), status)

    return app, pages


def _chosen(name: str, choices: tuple[str, ...]) -> str | None:
    choice = request.args.get(name) or request.cookies.get(f"restledger_{name}")
    return choice if choice in choices else None
