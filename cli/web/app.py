"""A separate application for each kind of link, so that none has a route which its holder may not use."""

from collections.abc import Callable
from pathlib import Path

from flask import Flask, g, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from cli.language import LANGUAGES, N_, _, language
from cli.presentation.html.environment import STYLE
from cli.web.access.key_gate import LINK
from cli.web.access.network_sharing import Network
from cli.web.access.sockets import FORM_BYTES, UPLOAD_BYTES
from cli.web.database import Role
from cli.web.home.campaign_folder import Shelf
from cli.web.home.first_run import add_first_run
from cli.web.home.routes import add_start
from cli.web.open_campaign import Game
from cli.web.player.allowed_requests import NotYours
from cli.web.player.gm_notices import add_notices
from cli.web.player.routes import add_playing
from cli.web.preferences import chosen, language_for
from cli.web.recording.submissions import Submissions
from cli.web.rendering import THEMES, rendered, response_of
from cli.web.replies.errors import http_status, reasons
from cli.web.routes.downloads import add_transfers
from cli.web.routes.gm import add_acting
from cli.web.routes.player_links import add_sharing
from cli.web.routes.views import add_looking
from cli.web.view_cache import Pages
from ledger.errors import LedgerError, StorageError
from projections.campaign import Campaign

_YEAR_SECONDS = 365 * 24 * 60 * 60
_HTTP_ERRORS = {
    404: N_("There is no such page."),
    405: N_("This address does not take that kind of request."),
    413: N_("That is too large to send, so nothing was recorded."),
    500: N_("Something went wrong. The terminal that runs the page has the details."),
}


def gm_app(game: Game, network: Network, shelf: Shelf) -> Flask:
    app, pages = _site(game, "gm"), Pages(game.campaign, game.pulse, players=False)
    add_looking(app, pages, game.pulse)
    add_acting(app, pages, Submissions(game.campaign))
    add_transfers(app, pages, game)
    add_sharing(app, game, network)
    add_notices(app, game.desk)
    add_first_run(app, pages, shelf, game.keyring)
    return app


def players_app(game: Game) -> Flask:
    app = _site(game, "shared")
    add_looking(app, Pages(game.campaign, game.pulse, players=True), game.pulse)
    return app


def own_app(game: Game) -> Flask:
    app, pages = _site(game, "own"), Pages(game.campaign, game.pulse, players=True)
    # First, so that their own page takes the table's address.
    add_playing(app, pages, game.desk)
    add_looking(app, pages, game.pulse)
    return app


def start_app(shelf: Shelf, opened: Callable[[Campaign], Game], move: Callable[[Campaign], None]) -> Flask:
    app = _site(None, "start")
    add_start(app, shelf, opened, move)
    return app


def _site(game: Game | None, role: Role) -> Flask:
    app = Flask(__name__, static_folder=Path(__file__).parent / "static")
    # FLASK_DEBUG in the GM's environment must not change what a visitor is shown.
    app.config.update(DEBUG=False, MAX_CONTENT_LENGTH=FORM_BYTES)
    players, terminal_language = role in ("shared", "own"), language.get()
    app.add_url_rule("/static/shared.css", "style", lambda: send_file(STYLE, "text/css"))

    @app.before_request
    def begin_visit() -> None:
        g.game, g.link, g.role, g.notices = game, request.environ.get(LINK), role, None
        g.players, g.reply, g.theme = players, None, chosen(request, "theme", THEMES) or THEMES[0]
        language.set(language_for(request, terminal_language))
        if request.path == "/import" and not players:
            request.max_content_length = UPLOAD_BYTES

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
        if role == "shared" and request.method == "POST":
            status, reason = 403, _("This link only shows the game. Ask the GM to record it.")
        elif role == "own" and request.method == "POST" and request.path != "/own":
            status, reason = 403, reasons(NotYours())[0]
        return response_of(rendered("page/error.html", reasons=[reason]), status)

    return app
