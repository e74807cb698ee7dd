"""Files that pass through the browser: exports to download, and character sheets to import."""

from pathlib import Path, PureWindowsPath
from tempfile import TemporaryFile
from typing import BinaryIO

from flask import Flask, request, send_file
from werkzeug.datastructures import FileStorage
from werkzeug.wrappers import Response

from cli.formats import sheets
from cli.formats.exports import format_of, write_export
from cli.formats.sheet_import import import_sheets
from cli.formats.sheets import SheetReading
from cli.language import N_
from cli.output import harmless
from cli.views.importing import sheet_import_lines
from cli.web.pages import Pages
from cli.web.recording import Desk
from cli.web.replies import Reply
from ledger.errors import BadInput, StorageError
from ledger.json_file import parse_json
from projections.campaign import Campaign
from projections.history import History

_OFFERED = {
    "html": N_("A chronicle with charts, to read or print"),
    "md": N_("Markdown, for a wiki or notes"),
    "xlsx": N_("An Excel workbook"),
    "csv": N_("A plain table"),
    "jsonl": N_("The whole ledger, which import reads back"),
}


def add_transfers(app: Flask, pages: Pages, campaign: Campaign) -> None:
    @app.get("/panel/export")
    def exports() -> Response:
        return pages.show("export.html", lambda _today: {"formats": _OFFERED})

    @app.get("/export/<extension>")
    def export(extension: str) -> Response:
        suffix, players = f".{extension}", "players" in request.args
        media_type = format_of(suffix).media_type
        file = campaign.seen(players=players).read(lambda history: _exported(history, suffix))
        name = harmless(campaign.path.stem) + ("-players" if players else "") + suffix
        return send_file(file, media_type, as_attachment=True, download_name=name)


def import_uploads(desk: Desk) -> Reply:
    readings = [reading for upload in request.files.getlist("sheets") if upload for reading in _sheets_of(upload)]
    if not readings:
        raise BadInput("no_upload", "No file is chosen. Choose a character sheet, exported as JSON.")
    result = import_sheets(desk.campaign, readings)
    return Reply("recorded", list(sheet_import_lines(result, "")), entries=range(result.first, result.last + 1))


def _exported(history: History, suffix: str) -> BinaryIO:
    """Written whole before it is sent, so that a slow download does not keep the campaign open."""
    try:
        file = TemporaryFile()  # noqa: SIM115 - the response closes it.
        write_export(history, suffix, file)
        file.seek(0)
    except OSError as error:
        raise StorageError(
            "no_scratch_space",
            "The export cannot be prepared: {reason}. Free some space, and try again.",
            reason=error.strerror,
        ) from error
    return file


def _sheets_of(upload: FileStorage) -> list[SheetReading]:
    # The name is only ever shown in a message. Some browsers send the whole path.
    name = Path(PureWindowsPath(upload.filename or "").name)
    return sheets.sheets_in(parse_json(upload.read(), name), name)
