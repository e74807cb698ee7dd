"""The `edit` command: getting the edited text, showing what it would do, and recording it."""

import os
import sys
from functools import partial
from pathlib import Path
from tempfile import mkstemp

import click
from msgspec.structs import replace

from cli.commands.answer import Answer
from cli.commands.confirm_prompt import agrees
from cli.commands.file_arguments import rereadable, script_encoding
from cli.commands.record import ask_consent
from cli.commands.stale_preview import stale_warning, unless_stale
from cli.context import Context
from cli.formats.story_text import command_text, read_story_text, story_text
from cli.language import _
from cli.lines import suggested
from cli.output import Line, say, say_json, warn
from cli.parsing.terminal_commands import Edit
from cli.presentation.edit import edit_json, edit_lines
from cli.presentation.errors import error_lines
from cli.presentation.outcome import dry_run_line
from cli.presentation.words.units import names
from ledger.errors import BadInput, Refused
from projections.campaign import Campaign
from projections.imports.text_decoding import decoding, encoding_advice
from projections.outcome import death_refusal
from projections.queries.editable_story import StoryPart
from projections.recording.editing.editor import EditResult
from projections.requests import Undo

MOST_MEGABYTES = 20


def perform(edit: Edit, context: Context) -> Answer:
    campaign = context.campaign
    if edit.prints and edit.file:
        raise BadInput("print_and_from", "Give only one of --print and --from.")
    if edit.file:
        return _from_file(edit, context)
    part = campaign.seen().story(" ".join(edit.part) or None)
    return _printed(part) if edit.prints else _in_editor(edit, part, context)


def _printed(part: StoryPart) -> Answer:
    text = story_text(part)
    lines = [{"entry": line.entry, "command": command_text(line.request)} for line in part.lines]
    return Answer(lambda: text.split("\n")[:-1], lambda: {"text": text, "lines": lines})


def _from_file(edit: Edit, context: Context) -> Answer:
    content = _content_of(edit.file)
    try:
        return _record_text(content, edit, context)
    except BaseException as error:
        if content.strip():
            path = _saved(content, context.campaign) if edit.file == "-" else Path(edit.file)
            error.add_note(_where_kept(replace(edit, file=str(path)), context))
        raise


def _in_editor(edit: Edit, part: StoryPart, context: Context) -> Answer:
    """Opens the text in the editor. Its file stays until the text is recorded, so not even a crash loses it."""
    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise BadInput("no_editor", "There is no terminal for an editor to open in. Use --print, and then --from.")
    original = story_text(part).replace("\n", os.linesep).encode()
    path = _saved(original, context.campaign)
    edit = replace(edit, file=str(path))
    try:
        answer = _edited_until_right(edit, context)
    except BaseException as error:
        if path.exists() and path.read_bytes() != original:
            error.add_note(_where_kept(edit, context))
        else:
            path.unlink(missing_ok=True)
        raise
    if edit.dry_run and path.read_bytes() != original:
        return answer._replace(asides=[_where_kept(edit, context)])
    path.unlink(missing_ok=True)
    return answer


def _edited_until_right(edit: Edit, context: Context) -> Answer:
    while True:
        try:
            click.edit(filename=edit.file)
        except click.ClickException as error:
            raise Refused(
                "editor_failed",
                "The editor did not finish ({reason}), so nothing was recorded. To choose another, set EDITOR.",
                reason=error.message,
            ) from error
        try:
            return _record_text(_content_of(edit.file), edit, context)
        except (BadInput, Refused) as error:
            if error.line is None or not _can_ask(edit):
                raise
            warn(error_lines(error, context))
            if not agrees(_("Open the text again?")):
                raise Refused("declined", "Nothing was recorded.") from None


def _record_text(content: bytes, edit: Edit, context: Context) -> Answer:
    """Records the text once the GM has agreed to its preview."""
    campaign, path = context.campaign, Path(edit.file)
    encoding = script_encoding(content, edit.encoding) if content else "utf-8"
    with decoding(path, encoding):
        text = content.decode(encoding)
    try:
        edited = read_story_text(text, campaign, " ".join(edit.part) or None)
        if edit.yes and not edit.dry_run:
            return _answer(campaign.edit(*edited, by=edit.by, yes=True), context)
        shown = campaign.preview_edit(*edited)
    except BadInput as error:
        error.causes = [*error.causes, *encoding_advice(path, encoding, [error])]
        raise
    while shown.changes and not edit.dry_run:
        _ask(shown, edit)
        if unless_stale(partial(campaign.edit, *edited, by=edit.by, previewed=shown)) is not None:
            return Answer(lambda: [_recorded_line(context)])
        warn([stale_warning()])
        shown = campaign.preview_edit(*edited, rolled_as=shown)
    return _answer(shown, context)


def _ask(shown: EditResult, edit: Edit) -> None:
    """Shows a preview, and raises Refused unless the GM agrees to it."""
    if edit.as_json:
        say_json(edit_json(shown))
    else:
        say(edit_lines(shown))
    dead = names(shown.draft.deaths, shown.draft.info)
    if _can_ask(edit):
        question = _("This would leave {names} dead. Record it?") if dead else _("Record these changes?")
        ask_consent(question.format(names=dead))
    elif dead:
        raise death_refusal(map(shown.draft.info.name, shown.draft.deaths))
    else:
        raise Refused("needs_yes", "Nothing was recorded. To record these changes, give {field.yes}.")


def _can_ask(edit: Edit) -> bool:
    return sys.stdin.isatty() and edit.file != "-" and not edit.as_json


def _answer(result: EditResult, context: Context) -> Answer:
    footer = _recorded_line(context) if result.recorded else dry_run_line()
    return Answer(lambda: [*edit_lines(result), *([footer] if result.changes else [])], lambda: edit_json(result))


def _recorded_line(context: Context) -> Line:
    return [_("Recorded."), " ", _("To take it all back:"), " ", suggested(Undo(), context.prefix)]


def _content_of(file: str) -> bytes:
    with rereadable(file) as source:
        content = source.read(MOST_MEGABYTES * 2**20 + 1)
    if len(content) > MOST_MEGABYTES * 2**20:
        raise BadInput("story_too_large", "The text is over {most} MB. Edit a smaller part.", most=MOST_MEGABYTES)
    return content


def _saved(content: bytes, campaign: Campaign) -> Path:
    """A new file that only this user can read, since the text holds secrets. It is beside the campaign if it can be."""
    try:
        descriptor, name = mkstemp(".txt", "edit-", None if campaign.is_shared else campaign.path.parent)
    except OSError:
        descriptor, name = mkstemp(".txt", "edit-")
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
    path = Path(name)
    return Path(path.name) if path.parent == Path.cwd() else path


def _where_kept(edit: Edit, context: Context) -> str:
    again = Edit(part=edit.part, file=edit.file, by=edit.by, encoding=edit.encoding, yes=edit.yes)
    text = _("Your text is kept in {path}. To try it again: {command}")
    return text.format(path=edit.file, command=suggested(again, context.prefix))
