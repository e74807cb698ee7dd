"""A separate application for each kind of link, so that none has a route which its holder may not use."""

from pathlib import Path

from flask import Blueprint, Flask, g, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from cli.language import LANGUAGES, N_, _, language
from cli.presentation.html.environment import STYLE
from cli.web.access.key_gate import LINK
from cli.web.access.network_sharing import NetworkSharing
from cli.web.access.sockets import FORM_BYTES, UPLOAD_BYTES
from cli.web.database import Role
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.open_campaign import OpenCampaign
from cli.web.player.allowed_requests import NotAllowed
from cli.web.preferences import language_for, preference
from cli.web.rendering import THEMES, rendered, response_of
from cli.web.replies.errors import http_status, reasons
from cli.web.routes import (
    command_line,
    draft_changes,
    edit_text,
    exports,
    find_cause,
    first_run,
    gm,
    history,
    history_draft,
    home_screen,
    imports,
    player,
    player_links,
    player_requests,
    start_page,
    table,
    views,
)
from cli.web.site_context import CONTEXT, CampaignSite, GmSite, StartSite
from ledger.errors import LedgerError, StorageError

_YEAR_SECONDS = 365 * 24 * 60 * 60
_HTTP_ERRORS = {
    404: N_("There is no such page."),
    405: N_("This address does not take that kind of request."),
    413: N_("That is too large to send, so nothing was recorded."),
    500: N_("Something went wrong. The terminal that runs the page has the details."),
}

_PLAYERS_VIEWS = (views.blueprint, history.blueprint, history.read_only_blueprint)

_shared_style = Blueprint("shared_style", __name__)


@_shared_style.get("/static/shared.css")
def shared_style() -> Response:
    """The style sheet that the page shares with the HTML export."""
    return send_file(STYLE, "text/css")


def gm_app(opened: OpenCampaign, network: NetworkSharing, folders: CampaignFolders) -> Flask:
    """The GM's site."""
    routes = [table, views, gm, command_line, edit_text, imports, exports]
    routes += [history, history_draft, draft_changes, find_cause]
    routes += [player_links, player_requests, first_run]
    return _application("gm", GmSite(opened, network, folders), [each.blueprint for each in routes])


def shared_view_app(opened: OpenCampaign) -> Flask:
    """The site that all the players share. It only shows."""
    return _application("shared", CampaignSite(opened, players=True), [table.blueprint, *_PLAYERS_VIEWS])


def player_app(opened: OpenCampaign) -> Flask:
    """The site of a player's own link, which has their page in place of the table."""
    return _application("own", CampaignSite(opened, players=True), [player.blueprint, *_PLAYERS_VIEWS])


def start_app(site: StartSite) -> Flask:
    """The start page, which belongs to no campaign."""
    return _application("start", site, [start_page.blueprint])


def _application(role: Role, site: CampaignSite | StartSite, blueprints: list[Blueprint]) -> Flask:
    """An application with these routes, and with the settings, static files and error pages that all sites have."""
    app = Flask(__name__, static_folder=Path(__file__).parent / "static")
    app.extensions[CONTEXT] = site
    # FLASK_DEBUG in the GM's environment must not change what a visitor is shown.
    app.config.update(DEBUG=False, MAX_CONTENT_LENGTH=FORM_BYTES)
    players, terminal_language = role in ("shared", "own"), language.get()

    @app.before_request
    def begin_visit() -> None:
        # Templates know `g` as `visit`.
        g.opened = site.opened if isinstance(site, CampaignSite) else None
        g.link = request.environ.get(LINK)
        g.role = role
        g.players = players
        g.theme = preference(request, "theme", THEMES) or THEMES[0]
        g.reply = g.notices = None
        language.set(language_for(request, terminal_language))
        if request.path == "/import" and not players:
            request.max_content_length = UPLOAD_BYTES

    @app.after_request
    def end_visit(response: Response) -> Response:
        for name, choices in (("lang", LANGUAGES), ("theme", THEMES)):
            if (choice := request.args.get(name, "")) in choices:
                # The cookie serves every link under the same sub-path.
                path, secure = request.script_root.rpartition("/")[0] or "/", request.is_secure
                cookie = f"restledger_{name}", choice, _YEAR_SECONDS
                response.set_cookie(*cookie, path=path, secure=secure, httponly=True, samesite="Lax")
        # Even a script's address holds the key, so no cache on the way may keep it.
        response.headers["Cache-Control"] = "private, no-cache" if request.path.startswith("/static/") else "no-store"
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
            status, reason = 403, reasons(NotAllowed())[0]
        return response_of(rendered("page/error.html", reasons=[reason]), status)

    for blueprint in (_shared_style, *blueprints):
        app.register_blueprint(blueprint)
    if isinstance(site, CampaignSite):
        app.register_blueprint(home_screen.blueprint)
    return app
