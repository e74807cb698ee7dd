"""Shows the GM the players' link, to pass round the table."""

from io import BytesIO

import segno
from flask import Flask, Response

from cli.web.pages import Pages


def add_sharing(app: Flask, pages: Pages, links: list[str], *, on_network: bool) -> None:
    @app.get("/panel/players")
    def players_link() -> Response:
        return pages.show("players.html", lambda _today: {"links": links, "on_network": on_network})

    @app.get("/players.svg")
    def players_code() -> Response:
        picture = BytesIO()
        segno.make_qr(links[0]).save(picture, kind="svg", light="#fff", omitsize=True)
        return Response(picture.getvalue(), mimetype="image/svg+xml")
