"""Importing on the page: uploads, another copy of the campaign, and the folder of a game that is being played."""

from collections.abc import Callable, Sequence
from pathlib import Path

from flask import Blueprint, Response, request

from cli.formats.folder_follower import folder_to_follow
from cli.formats.import_report import import_lines
from cli.formats.importing import NeedsConsent, import_into
from cli.language import _
from cli.lines import Suggested
from cli.output import Line
from cli.parsing import terminal_commands
from cli.presentation.words.units import names
from cli.web.access.visitors import is_this_computer
from cli.web.folder_watcher import usual_folders
from cli.web.forms.uploads import uploads
from cli.web.recording.submissions import Submissions, death_warning, shown_again
from cli.web.replies.reply import Reply
from cli.web.routes.gm_responses import records_once, safe_to_repeat
from cli.web.site_context import gm_site
from ledger.errors import BadInput
from ledger.name_matching import shortened
from projections.imports.import_result import ImportResult
from projections.imports.importer import Archive, Importable
from projections.imports.merge.conflicts import Conflict
from projections.imports.vtt.find_game import read_game
from projections.imports.vtt.game_files import Folder
from projections.imports.vtt.game_import_result import FollowMode
from projections.imports.vtt.game_record import GameRecord

blueprint = Blueprint("imports", __name__)


class MergePreview(Reply, kw_only=True):
    """The preview of a merge, whose Confirm comes with a side for each of the `conflicts`."""

    conflicts: Sequence[Conflict]


@blueprint.get("/panel/import")
def show_panel() -> Response:
    site = gm_site()
    folders: dict[str, object] = {}
    if is_this_computer(request.environ):
        last = site.opened.database.setting(site.opened.place, "folder")
        folders = {"last": last, "usual": list(map(str, usual_folders()))}
    return site.views.show_afresh("panels/import.html", lambda _today: folders, 200)


@blueprint.post("/follow/stop")
@safe_to_repeat
def stop_following() -> None:
    gm_site().opened.folder_watcher.stop()


@blueprint.post("/import")
@records_once
def import_uploads(submissions: Submissions) -> Reply:
    """Imports the uploaded files, or starts to follow a folder.

    A game and a copy are shown first: what they bring cannot be told from the file's name.
    """
    party = [typed] if (typed := request.form.get("party", "").strip()) else []
    if "folder" in request.form:
        return _follow(submissions, party)
    brought = [each for file in uploads() for each in file.brought()]
    importing = _UploadImport(submissions, brought, party)
    if any(isinstance(each, GameRecord | Archive) for each in brought):
        return importing.preview()
    return importing.record()


class _UploadImport:
    """The import of some uploaded files, from its preview to its recording."""

    def __init__(self, submissions: Submissions, brought: list[Importable], party: list[str]) -> None:
        self._submissions, self._brought, self._party = submissions, brought, party

    def record(self, previewed: ImportResult | None = None, keep: Sequence[str] = ()) -> Reply:
        try:
            return import_reply(self._run(keep, previewed))
        except NeedsConsent as refusal:
            return self._preview(refusal.preview, keep)

    def preview(self, keep: Sequence[str] = ()) -> Reply:
        result = self._run(keep, dry_run=True)
        return self._preview(result, keep) if result.last >= result.first else import_reply(result)

    def _run(
        self, keep: Sequence[str], previewed: ImportResult | None = None, *, dry_run: bool = False
    ) -> ImportResult:
        campaign = self._submissions.campaign
        return import_into(campaign, self._brought, party=self._party, keep=keep, previewed=previewed, dry_run=dry_run)

    def _preview(self, shown: ImportResult, keep: Sequence[str]) -> Reply:
        conflicts = shown.copy.merged.conflicts if shown.copy else []

        def confirm() -> Reply:
            sides = [request.form.get(f"keep.{number}", each.kept) for number, each in enumerate(conflicts, 1)]
            if sides == [each.kept for each in conflicts]:
                return self.record(shown, keep)
            chosen = [f"{number}={side}" for number, side in enumerate(sides, 1)]
            return shown_again(self.preview(chosen), _("Not recorded yet. This is what your choices would do."))

        reply = _preview(self._submissions, shown, confirm, self.preview)
        return MergePreview(reply.kind, reply.lines, warnings=reply.warnings, ticket=reply.ticket, conflicts=conflicts)


def _follow(submissions: Submissions, party: list[str]) -> Reply:
    opened = gm_site().opened
    if not is_this_computer(request.environ):
        raise BadInput("follow_here", "A folder can be followed only from the computer that runs the page.")
    # Windows puts quotes round a path that is copied.
    if not (typed := request.form["folder"].strip().strip('"')) or "\0" in typed:
        raise BadInput("no_folder_given", "No folder is given. Paste the path of the game's folder.")
    try:
        folder = folder_to_follow(Path(typed)).absolute()
    except OSError as error:
        raise BadInput(
            "unreadable_file",
            "{path} cannot be read: {reason}. Check the name.",
            path=shortened(typed),
            reason=error.strerror,
        ) from error
    encoding = request.form.get("encoding", "").strip()
    record = read_game(Folder.on_disk(folder), encoding)

    def confirm() -> Reply:
        first = opened.folder_watcher.start(folder, party, encoding)
        opened.database.save_setting(opened.place, "folder", str(folder))
        return Reply("recorded", _lines(first), entries=range(first.first, first.last + 1))

    def preview() -> Reply:
        shown = import_into(submissions.campaign, [record], party=party, following=FollowMode(False), dry_run=True)
        return _preview(submissions, shown, confirm, preview)

    return preview()


def _preview(
    submissions: Submissions, shown: ImportResult, confirm: Callable[[], Reply], again: Callable[[], Reply]
) -> Reply:
    warnings = [death_warning(names(shown.deaths, shown.info))] if shown.deaths else []
    return submissions.preview(_lines(shown), warnings, confirm, again)


def import_reply(result: ImportResult) -> Reply:
    entries = range(result.first, result.last + 1)
    return Reply("recorded" if entries else "answer", _lines(result), entries=entries)


def _lines(result: ImportResult) -> list[Line]:
    """The import's report, without the lines on running it again in a terminal: the page has controls for that."""
    return [
        line
        for line in import_lines(result, "", footer=result.recorded)
        if not any(
            isinstance(piece, Suggested) and isinstance(piece.command, terminal_commands.Import) for piece in line
        )
    ]
