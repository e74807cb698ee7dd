"""The page's "Edit as text" panel: the text, its preview, and recording it once that is confirmed."""

from flask import Blueprint, Response, request

from cli.formats.story_text import EditedStory, read_story_text, story_text
from cli.language import _
from cli.presentation.edit import edit_lines
from cli.presentation.words.units import names
from cli.web.access.allowed_commands import check_allowed
from cli.web.recording.submissions import Submissions, death_warning
from cli.web.replies.errors import http_status, reasons
from cli.web.replies.reply import Reply
from cli.web.routes.gm_responses import records_once
from cli.web.site_context import gm_site
from ledger.errors import LedgerError
from projections.recording.editing.editor import EditResult
from projections.recording.editing.lines import naming_line

blueprint = Blueprint("edit_text", __name__)


@blueprint.get("/panel/edit")
def show_text() -> Response:
    part = request.args.get("part", "")
    return gm_site().views.show(
        "panels/edit_text.html", lambda today: {"part": part, "text": story_text(today.story(part or None))}
    )


@blueprint.post("/edit")
@records_once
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


def _preview(submissions: Submissions, edited: EditedStory, rolled_as: EditResult | None = None) -> Reply:
    shown = submissions.campaign.preview_edit(*edited, rolled_as=rolled_as)
    if not shown.changes:
        return Reply("answer", list(edit_lines(shown)))

    def confirm() -> Reply:
        result = submissions.campaign.edit(*edited, previewed=shown)
        return Reply("recorded", list(edit_lines(result)), entries=result.draft.entries)

    warnings = [death_warning(names(shown.draft.deaths, shown.draft.info))] if shown.draft.deaths else []
    return submissions.preview(list(edit_lines(shown)), warnings, confirm, lambda: _preview(submissions, edited, shown))
