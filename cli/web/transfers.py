"""Files that pass through the browser: exports to download, and sheets or logs to import."""

from tempfile import TemporaryFile
from typing import BinaryIO

from flask import Flask, request, send_file
from werkzeug.wrappers import Response

from cli.formats.exports import exporters, format_of, write_export
from cli.formats.import_report import import_lines
from cli.formats.importing import Brought, Import, NeedsConsent, brought_in, import_into
from cli.output import harmless
from cli.presentation.words.units import names
from cli.web.pages import Pages
from cli.web.replies import Reply
from cli.web.submissions import Submissions, death_warning, shown_again
from cli.web.uploads import uploads
from ledger.errors import Refused, StorageError
from projections.campaign import Campaign
from projections.reading import Reading


def add_transfers(app: Flask, pages: Pages, campaign: Campaign) -> None:
    @app.get("/panel/export")
    def exports() -> Response:
        return pages.show("export.html", lambda _today: {"exporters": exporters()})

    @app.get("/panel/import")
    def imports() -> Response:
        return pages.show("import.html", lambda _today: {})

    @app.get("/export/<extension>")
    def export(extension: str) -> Response:
        suffix, players = f".{extension}", "players" in request.args
        media_type = format_of(suffix).media_type
        file = campaign.seen(players=players).read(lambda reading: _exported(reading, suffix))
        name = harmless(campaign.name) + ("-players" if players else "") + suffix
        return send_file(file, media_type, as_attachment=True, download_name=name)


def import_uploads(submissions: Submissions) -> Reply:
    return _import(submissions, [each for file in uploads() for each in brought_in(file.content, file.path)])


def _import(submissions: Submissions, brought: list[Brought], previewed: Import | None = None) -> Reply:
    try:
        result = import_into(submissions.campaign, brought, previewed=previewed)
    except NeedsConsent as refusal:
        return _preview(submissions, brought, refusal.preview)
    except Refused as refusal:
        if refusal.code != "stale_preview":
            raise
        return shown_again(_preview(submissions, brought, import_into(submissions.campaign, brought, dry_run=True)))
    entries = range(result.first, result.last + 1)
    return Reply("recorded" if entries else "answer", list(import_lines(result, "")), entries=entries)


def _preview(submissions: Submissions, brought: list[Brought], shown: Import) -> Reply:
    warnings = [death_warning(names(shown.deaths, shown.info))] if shown.deaths else []
    lines = list(import_lines(shown, "", footer=False))
    return submissions.preview(lines, warnings, lambda: _import(submissions, brought, shown))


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
