"""The export panel, and downloading an export."""

from contextlib import ExitStack
from typing import BinaryIO

from flask import Blueprint, request, send_file
from werkzeug.wrappers import Response

from cli.formats.exports import exporters, format_of, write_export
from cli.output import harmless
from cli.web.site_context import gm_site
from ledger.files import scratch_file
from projections.reading import Reading

blueprint = Blueprint("exports", __name__)


@blueprint.get("/panel/export")
def show_formats() -> Response:
    return gm_site().views.show("panels/export.html", lambda _today: {"exporters": exporters()})


@blueprint.get("/export/<extension>")
def download(extension: str) -> Response:
    campaign = gm_site().opened.campaign
    suffix, players = f".{extension}", "players" in request.args
    media_type = format_of(suffix).media_type
    file = campaign.seen(players=players).read(lambda reading: _exported(reading, suffix))
    name = harmless(campaign.name) + ("-players" if players else "") + suffix
    return send_file(file, media_type, as_attachment=True, download_name=name)


def _exported(reading: Reading, suffix: str) -> BinaryIO:
    """The export in a temporary file, so that a slow download does not keep the campaign open."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(scratch_file())
        write_export(reading, suffix, file)
        file.seek(0)
        on_failure.pop_all()
    return file
