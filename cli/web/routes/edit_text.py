"""The page's "Edit as text" panel: the text, its preview, and recording it once that is confirmed."""

from flask import Flask, Response, request

from cli.formats.story_text import Edited, read_story_text, story_text
from cli.language import _
from cli.presentation.edit import edit_lines
from cli.presentation.words.units import names
from cli.web.access.allowed_commands import check_allowed
from cli.web.recording.submissions import Submissions, death_warning, shown_again
from cli.web.replies.errors import http_status, reasons
from cli.web.replies.reply import Reply
from cli.web.view_cache import Pages
from ledger.errors import LedgerError, Refused
from projections.recording.editing.editor import EditResult
from projections.recording.editing.lines import naming_line


def add_editing(app: Flask, pages: Pages) -> None:
    @app.get("/panel/edit")
    def edit() -> Response:
        part = request.args.get("part", "")
        return pages.show("edit.html", lambda today: {"part": part, "text": story_text(today.story(part or None))})


def preview_edited(submissions: Submissions) -> Reply:
    """Answers the panel's form with a preview, or with the line that is wrong."""
    try:
        edited = read_story_text(request.form.get("text", ""), submissions.campaign, request.form.get("part") or None)
        for line in edited.lines:
            if line.request:
                with naming_line(line):
                    check_allowed(line.request)
        return _preview(submissions, edited)
    except LedgerError as error:
        # It offers no remedies: they would be for one command, and not for the text.
        where = "" if error.line is None else _("Line {line}: ").format(line=error.line)
        return Reply("refused", [where + reason for reason in reasons(error)], http_status(error))


def _preview(submissions: Submissions, edited: Edited, rolled_as: EditResult | None = None) -> Reply:
    shown = submissions.campaign.preview_edit(*edited, rolled_as=rolled_as)
    if not shown.changes:
        return Reply("answer", list(edit_lines(shown)))

    def confirm() -> Reply:
        try:
            result = submissions.campaign.edit(*edited, previewed=shown)
        except Refused as refusal:
            if refusal.code != "stale_preview":
                raise
            return shown_again(_preview(submissions, edited, shown))
        return Reply("recorded", list(edit_lines(result)), entries=result.draft.entries)

    warnings = [death_warning(names(shown.draft.deaths, shown.draft.info))] if shown.draft.deaths else []
    return submissions.preview(list(edit_lines(shown)), warnings, confirm)
