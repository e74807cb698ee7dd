"""The GM's page of links: handing them out, revoking them, and opening the page to the network."""

from collections.abc import Callable
from io import BytesIO

import segno
from flask import Flask, abort, g, redirect, request
from werkzeug.wrappers import Response

from cli.web.access.network_sharing import Network
from cli.web.database import Link
from cli.web.open_campaign import Game
from cli.web.player.approval_queue import MOST_A_MINUTE
from cli.web.rendering import address, rendered, response_of
from cli.web.replies.errors import http_status, reasons
from ledger.errors import BadInput, Refused
from ledger.name_matching import name_from


def add_sharing(app: Flask, game: Game, network: Network) -> None:
    keyring, desk = game.keyring, game.desk

    def addresses(link: Link) -> list[str]:
        return [f"{origin}/{link.key}/" for origin in network.origins or [network.started.own]]

    def players_link(key: str) -> Link | None:
        return (desk.links() | {(shared := game.link("shared")).key: shared}).get(key)

    def page(said: list[str], status: int = 200) -> Response:
        today, own = game.campaign.status(), {link.who: link for link in desk.links().values()}
        seats = {each.key: each.name for each in today.characters.values() if each.present or each.key in own}
        # Someone whose joining was undone may still have a link to revoke.
        seats |= {key: key for key in own if key not in seats}
        values = {"title": today.info.campaign, "seats": seats, "own": own, "shared": game.link("shared")}
        settings = {"network": network, "approves_first": desk.approves_first, "most": MOST_A_MINUTE}
        return response_of(
            rendered("page/players.html", reasons=said, addresses=addresses, **values, **settings), status
        )

    def button(path: str, act: Callable[[], str | None]) -> None:
        def respond() -> Response:
            try:
                leads_to = act()
            except (BadInput, Refused) as error:
                return page(reasons(error), http_status(error))
            game.pulse.stir()
            return redirect(leads_to or address("players"), 303)

        app.add_url_rule(f"/players/{path}", f"players {path}", respond, methods=["POST"])

    def hand_out() -> str:
        known = {each.key: each.name for each in game.campaign.seen(players=True).status().characters.values()}
        if (who := request.form.get("who", "")) not in known:
            raise BadInput("no_such_seat", "That character is no longer in the campaign. Choose another.")
        link = keyring.link(game.place, "own", who, name_from(request.form.get("player", "").strip() or known[who]))
        return address("players", show=link.who) + "#shown"

    def revoke() -> None:
        if link := players_link(request.form.get("key", "")):
            keyring.revoke(link)

    def renew_own() -> str:
        keyring.revoke(g.link)
        return f"/{game.link('gm').key}/players"

    app.add_url_rule("/players", "players", lambda: page([]))
    button("link", hand_out)
    button("revoke", revoke)
    button("renew", renew_own)
    button("approval", lambda: desk.approve_first(request.form.get("first") == "yes"))
    button("open", network.open)
    button("close", network.close)
    button("address", lambda: network.choose(request.form.get("address", "")))

    @app.get("/players/<key>.svg")
    def code(key: str) -> Response:
        picture = BytesIO()
        segno.make_qr(addresses(players_link(key) or abort(404))[0]).save(
            picture, kind="svg", light="#fff", omitsize=True
        )
        return Response(picture.getvalue(), mimetype="image/svg+xml")
