"""Files that pass through the browser: exports to download, and sheets or logs to import."""

from pathlib import Path, PureWindowsPath
from tempfile import TemporaryFile
from typing import BinaryIO

from flask import Flask, request, send_file
from werkzeug.datastructures import FileStorage
from werkzeug.wrappers import Response

from cli.formats.exports import exporters, format_of, write_export
from cli.formats.import_report import import_lines
from cli.formats.importing import Brought, brought_in, import_into
from cli.output import harmless
from cli.web.pages import Pages
from cli.web.replies import Reply
from cli.web.submissions import Submissions
from ledger.errors import BadInput, StorageError
from projections.campaign import Campaign
from projections.reading import Reading


def add_transfers(app: Flask, pages: Pages, campaign: Campaign) -> None:
    @app.get("/panel/export")
    def exports() -> Response:
        return pages.show("export.html", lambda _today: {"exporters": exporters()})

    @app.get("/export/<extension>")
    def export(extension: str) -> Response:
        suffix, players = f".{extension}", "players" in request.args
        media_type = format_of(suffix).media_type
        file = campaign.seen(players=players).read(lambda reading: _exported(reading, suffix))
        name = harmless(campaign.store.name) + ("-players" if players else "") + suffix
        return send_file(file, media_type, as_attachment=True, download_name=name)


def import_uploads(submissions: Submissions) -> Reply:
    brought = [each for upload in request.files.getlist("sheets") if upload for each in _brought_in(upload)]
    if not brought:
        raise BadInput("no_upload", "No file is chosen. Choose a character sheet, exported as JSON.")
    result = import_into(submissions.campaign, brought)
    return Reply("recorded", list(import_lines(result, "")), entries=range(result.first, result.last + 1))


def _exported(reading: Reading, suffix: str) -> BinaryIO:
    """Written whole before it is sent, so that a slow download does not keep the campaign open."""
    try:
        file = TemporaryFile()  # noqa: SIM115 - the response closes it.
        write_export(reading, suffix, file)
        file.seek(0)
    except OSError as error:
        raise StorageError(
            "no_scratch_space",
            "The export cannot be prepared: {reason}. Free some space, and try again.",
            reason=error.strerror,
        ) from error
    return file


def _brought_in(upload: FileStorage) -> list[Brought]:
    # The name is only ever shown in a message. Some browsers send the whole path.
    return brought_in(upload.read(), Path(PureWindowsPath(upload.filename or "").name))
