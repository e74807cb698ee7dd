"""The requests that change History's draft, keep it as a version, and record it."""

from collections.abc import Callable, Sequence
from functools import wraps
from hashlib import sha256

from flask import Blueprint, request
from msgspec.structs import replace
from werkzeug.wrappers import Response

from cli.language import _
from cli.lines import command_line
from cli.presentation.edit import draft_consequence_lines
from cli.web.access.allowed_commands import check_allowed
from cli.web.forms.hit_box import hit_from
from cli.web.forms.request_form import requests_from
from cli.web.history.draft_marks import change_texts
from cli.web.history.draft_store import Drafts, KeptVersion, requests_in
from cli.web.history.view_state import numbers_in
from cli.web.recording.idempotency import current_request_id
from cli.web.recording.submissions import Submissions
from cli.web.rendering import wants_fragment
from cli.web.replies.errors import plain_refusal
from cli.web.replies.reply import Reply
from cli.web.routes.gm_responses import records_once, safe_to_repeat
from cli.web.site_context import gm_site
from ledger import limits
from ledger.errors import BadInput, Refused
from ledger.name_matching import bounded
from ledger.number_parsing import entry_number, whole
from projections.recording.draft_changes import Draft, entries_named
from projections.recording.draft_trial import MOST_REQUESTS, TriedDraft
from projections.requests import Move, Redo, Request, Spend, Undo

MOST_VERSIONS = 3

blueprint = Blueprint("draft_changes", __name__, url_prefix="/history")


def _changes_drafts(change: Callable[[Drafts], Drafts]) -> Callable[[], Response]:
    """Makes a route that changes the drafts. The view shows the effect, so only a refusal needs a reply."""

    @wraps(change)
    def route() -> Response:
        def act() -> Reply | None:
            try:
                gm_site().drafts.update(current_request_id(), change)
            except (BadInput, Refused) as error:
                if not wants_fragment():
                    raise
                # A remedy would be for the record, and not for the draft.
                return plain_refusal(error)
            return None

        return safe_to_repeat(act, back_to="history")()

    return route


@blueprint.post("/change")
@_changes_drafts
def add_change(drafts: Drafts) -> Drafts:
    draft, last = drafts.draft, gm_site().opened.campaign.seen().entries()
    # What is stored fitted the campaign as it was then.
    draft = _tried(draft).draft if draft.changes and draft.base != last else draft.rebased(last)
    change, seen = _requests_sent(), whole(request.args.get("draft", 0), 0, limits.ENTRIES)
    if seen != draft.base and any(number > seen for each in change for number in entries_named(each)):
        raise _changed_meanwhile()
    if (opposite := _taken_back_by(change, draft)) is not None:
        return replace(drafts, draft=draft.without(opposite))
    stories = gm_site().stories
    after = stories.drafted(draft.with_change(change), stories.state).tried
    assert after is not None
    for _change, error in after.left_out:
        raise error
    return replace(drafts, draft=after.draft)


@blueprint.post("/remove")
@_changes_drafts
def remove_change(drafts: Drafts) -> Drafts:
    draft = _as_shown(drafts.draft).draft
    return replace(drafts, draft=draft.without(whole(request.form.get("change", ""), 0, len(draft.changes) - 1)))


@blueprint.post("/discard")
@_changes_drafts
def discard(drafts: Drafts) -> Drafts:
    return replace(drafts, draft=Draft())


@blueprint.post("/keep")
@_changes_drafts
def keep_as_version(drafts: Drafts) -> Drafts:
    return Drafts(Draft(), _with_version(drafts.versions, request.form.get("name", ""), drafts.draft))


@blueprint.post("/version")
@_changes_drafts
def open_or_drop_version(drafts: Drafts) -> Drafts:
    """Takes a kept version as the draft, or drops it. A draft that was in hand is kept in its place."""
    name = request.form.get("open") or request.form.get("drop")
    others = tuple(version for version in drafts.versions if version.name != name)
    for version in drafts.versions:
        if version.name == request.form.get("open"):
            return Drafts(version.draft, _with_version(others, "", drafts.draft))
    return replace(drafts, versions=others)


@blueprint.post("/back")
def step_back() -> Response:
    return safe_to_repeat(lambda: gm_site().drafts.step_back(current_request_id()), back_to="history")()


@blueprint.post("/record")
@records_once
def record(submissions: Submissions) -> Reply:
    """Records the draft as one step, if it and the campaign are still as the GM saw them."""
    store = gm_site().drafts
    drafts = store.current()
    tried = _as_shown(drafts.draft)
    if not tried.draft.changes:
        raise BadInput("empty_draft", "The draft is empty, so there is nothing to record.")
    changes = tuple(tuple(replace(each, typed=command_line(each)) for each in change) for change in tried.draft.changes)
    store.begin_recording(current_request_id())
    result = submissions.campaign.record_draft(replace(tried, draft=replace(tried.draft, changes=changes)))
    store.clear()
    lines = [*(text for text, _entry in change_texts(tried)), *draft_consequence_lines(result)]
    if others := ", ".join(version.name for version in drafts.versions):
        lines.append(_("The other versions are removed: {names}.").format(names=others))
    return Reply("recorded", lines, entries=result.entries)


def fingerprint(tried: TriedDraft) -> str:
    """Differs if the draft does, or the campaign under it."""
    return sha256(repr((tried.result.previous_hash, tried.draft)).encode()).hexdigest()[:32]


def _tried(draft: Draft) -> TriedDraft:
    return gm_site().opened.campaign.try_draft(draft, lambda _reading, tried: tried)


def _as_shown(draft: Draft) -> TriedDraft:
    if fingerprint(tried := _tried(draft)) != request.args.get("shown"):
        raise _changed_meanwhile()
    return tried


def _changed_meanwhile() -> Refused:
    return Refused(
        "stale_draft",
        "The campaign or the draft changed just now, so nothing was done. Look at the numbers, and press it again.",
    )


def _requests_sent() -> list[Request]:
    """What the button or the form stands for. A row's own buttons give only numbers, since a view has hundreds."""
    form, campaign = request.form, gm_site().opened.campaign
    requests: list[Request]
    if "strike" in form:
        requests = [Undo(numbers_in(form["strike"]))]
    elif "restore" in form:
        requests = [Redo(entry_number(form["restore"]))]
    elif "move" in form:
        entries, _space, after = form["move"].partition(" ")
        requests = [Move(numbers_in(entries), after=entry_number(after))]
    elif "gaps" in form:
        draft = gm_site().drafts.current().draft
        accepting = campaign.try_draft(draft, lambda reading, _tried: reading.accepting_gaps())
        requests = accepting[: MOST_REQUESTS - len(draft.requests)]
    elif "commands" in form:
        requests = list(requests_in(form["commands"]))
    elif "dice_of" in form:
        rolls = zip(form.getlist("dice_of"), form.getlist("dice"), strict=False)
        words = {name: tuple(typed.replace(",", " ").split()) for name, typed in rolls}
        requests = [Spend(name, dice, entry_number(form.get("rest", ""))) for name, dice in words.items() if dice]
    else:
        requests = [hit_from(form, campaign.status)] if "hit_box" in form else requests_from(form)
    if not requests:
        raise BadInput("nothing_to_draft", "There is nothing to put in the draft. Fill in a box first.")
    for each in requests:
        check_allowed(each)
    return requests


def _taken_back_by(change: Sequence[Request], draft: Draft) -> int | None:
    """The earlier change that this one only takes back. Leaving that out keeps both from the ledger."""
    for index, (earlier, made) in enumerate(zip(draft.changes, draft.entries, strict=True)):
        match change, earlier:
            case [Undo(entries=struck, only="")], _ if made[0] in struck and set(struck) <= set(made):
                is_whole = len(struck) == len(made) or all(isinstance(each, Spend) for each in earlier[1:])
                if is_whole and not (isinstance(earlier[0], Spend) and len(struck) < len(made)):
                    return index
            case [Redo(entry=restored)], [Undo(entries=struck, only="")] if struck == (restored,):
                return index
    return None


def _with_version(versions: tuple[KeptVersion, ...], name: str, draft: Draft) -> tuple[KeptVersion, ...]:
    if not draft.changes:
        return versions
    if len(versions) == MOST_VERSIONS:
        raise BadInput(
            "too_many_versions", "Up to {most} versions can be kept. Remove one of them first.", most=MOST_VERSIONS
        )
    taken, name = {version.name for version in versions}, bounded(name.strip(), limits.NAME_CHARACTERS)
    numbered = (f"{name or _('Version')} {number}" for number in range(1, MOST_VERSIONS + 1))
    return (*versions, KeptVersion(next(each for each in (name, *numbered) if each and each not in taken), draft))
