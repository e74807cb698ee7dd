"""Files that pass through the browser: exports to download, and the panel that imports."""

from contextlib import ExitStack
from typing import BinaryIO

from flask import Flask, request, send_file
from werkzeug.wrappers import Response

from cli.formats.exports import exporters, format_of, write_export
from cli.output import harmless
from cli.web.folder_watcher import usual_folders
from cli.web.open_campaign import Game
from cli.web.routes.gm_buttons import add_button
from cli.web.view_cache import Pages
from ledger.files import scratch_file
from projections.reading import Reading


def add_transfers(app: Flask, pages: Pages, game: Game) -> None:
    campaign = game.campaign
    add_button(app, "/follow/stop", game.follower.stop)

    @app.get("/panel/export")
    def exports() -> Response:
        return pages.show("export.html", lambda _today: {"exporters": exporters()})

    @app.get("/panel/import")
    def imports() -> Response:
        folders = {"last": game.keyring.setting(game.place, "folder"), "usual": list(map(str, usual_folders()))}
        return pages.show_afresh("import.html", lambda _today: folders, 200)

    @app.get("/export/<extension>")
    def export(extension: str) -> Response:
        suffix, players = f".{extension}", "players" in request.args
        media_type = format_of(suffix).media_type
        file = campaign.seen(players=players).read(lambda reading: _exported(reading, suffix))
        name = harmless(campaign.name) + ("-players" if players else "") + suffix
        return send_file(file, media_type, as_attachment=True, download_name=name)


def _exported(reading: Reading, suffix: str) -> BinaryIO:
    """Written whole before it is sent, so that a slow download does not keep the campaign open."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(scratch_file())
        write_export(reading, suffix, file)
        file.seek(0)
        on_failure.pop_all()
    return file
