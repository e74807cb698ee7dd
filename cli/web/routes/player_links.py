"""The GM's page of links: handing them out, revoking them, and opening the page to the network or the internet."""

from collections.abc import Callable
from functools import wraps
from io import BytesIO

import segno
from flask import Blueprint, abort, g, redirect, request
from werkzeug.wrappers import Response

from cli.web.access.internet_sharing import USUAL_PUBLIC_PORT, public_settings
from cli.web.access.network_sharing import NetworkSharing
from cli.web.access.setup_check import setup_problems
from cli.web.access.visitors import is_through_proxy
from cli.web.database import Link
from cli.web.player.approval_queue import MOST_A_MINUTE
from cli.web.rendering import address, address_of_link, rendered, response_of
from cli.web.replies.errors import http_status, reasons
from cli.web.site_context import gm_site
from ledger.errors import BadInput, Refused
from ledger.name_matching import name_from

blueprint = Blueprint("player_links", __name__, url_prefix="/players")


def _changes_links(act: Callable[[], str | None]) -> Callable[[], Response]:
    """Makes a route that leads back to the page of links, or to the address that `act` returns."""

    @wraps(act)
    def route() -> Response:
        try:
            destination = act()
        except (BadInput, Refused) as error:
            return _links_page(reasons(error), http_status(error))
        gm_site().opened.notifier.notify()
        return redirect(destination or address("players"), 303)

    return route


@blueprint.get("")
def show_links() -> Response:
    return _links_page([])


@blueprint.get("/<key>.svg")
def qr_code(key: str) -> Response:
    link = _players_link(key) or abort(404)
    picture = BytesIO()
    segno.make_qr(_addresses(link)[0]).save(picture, kind="svg", light="#fff", omitsize=True)
    return Response(picture.getvalue(), mimetype="image/svg+xml")


@blueprint.post("/link")
@_changes_links
def create_link() -> str:
    opened = gm_site().opened
    names = {each.key: each.name for each in opened.campaign.seen(players=True).status().characters.values()}
    who = request.form.get("who", "")
    if who not in names:
        raise BadInput("no_such_seat", "That character is no longer in the campaign. Choose another.")
    player = name_from(request.form.get("player", "").strip() or names[who])
    link = opened.database.link(opened.place, "own", who, player)
    return address("players", show=link.who) + "#shown"


@blueprint.post("/revoke")
@_changes_links
def revoke_link() -> None:
    if link := _players_link(request.form.get("key", "")):
        gm_site().opened.database.revoke(link)


@blueprint.post("/renew")
@_changes_links
def renew_gm_link() -> str:
    opened = gm_site().opened
    opened.database.revoke(g.link)
    return address_of_link(opened.link("gm").key) + "players"


@blueprint.post("/approval")
@_changes_links
def set_approval() -> None:
    gm_site().opened.approvals.set_approves_first(request.form.get("first") == "yes")


@blueprint.post("/open")
@_changes_links
def open_to_network() -> None:
    _network_to_change().open()


@blueprint.post("/close")
@_changes_links
def close_to_network() -> None:
    _network_to_change().close()


@blueprint.post("/address")
@_changes_links
def choose_address() -> None:
    _network_to_change().choose(request.form.get("address", ""))


@blueprint.post("/public")
@_changes_links
def open_to_internet() -> str:
    form = request.form
    settings = public_settings(form.get("url", ""), form.get("port", "").strip(), lets_gm_in="gm" in form)
    _network_to_change().internet.open(settings)
    return address("players") + "#internet"


@blueprint.post("/private")
@_changes_links
def close_to_internet() -> None:
    _network_to_change().internet.close()


@blueprint.post("/check")
def check_setup() -> Response:
    if (public := gm_site().network.internet.settings) is None:
        return redirect(address("players"), 303)
    return _links_page([], problems=setup_problems(public.address, public.port))


def _network_to_change() -> NetworkSharing:
    if is_through_proxy(request.environ):
        raise BadInput("change_here", "Who can reach the page cannot be changed from the internet.")
    return gm_site().network


def _addresses(link: Link) -> list[str]:
    return gm_site().network.addresses_of(link.key)


def _players_link(key: str) -> Link | None:
    """The shared link or a player's own, if one of them has this key."""
    opened = gm_site().opened
    shared = opened.link("shared")
    return shared if key == shared.key else opened.approvals.links().get(key)


def _links_page(errors: list[str], status: int = 200, problems: list[str] | None = None) -> Response:
    """The page, with the `problems` that a check of the proxy's set-up found, if one was made."""
    site = gm_site()
    today, approvals = site.opened.campaign.status(), site.opened.approvals
    own = {link.who: link for link in approvals.links().values()}
    characters = {each.key: each.name for each in today.characters.values() if each.present or each.key in own}
    # Someone whose joining was undone may still have a link to revoke.
    characters |= {key: key for key in own if key not in characters}
    page = rendered(
        "page/views/player_links.html",
        reasons=errors,
        title=today.info.campaign,
        characters=characters,
        own=own,
        shared=site.opened.link("shared"),
        addresses=_addresses,
        network=site.network,
        is_remote=is_through_proxy(request.environ),
        usual_port=USUAL_PUBLIC_PORT,
        problems=problems,
        approves_first=approvals.approves_first,
        most=MOST_A_MINUTE,
    )
    return response_of(page, status)
