"""What an edit of the story did: the changed entries, who is different today, and how the clock moved."""

from collections.abc import Iterator

from cli.language import N_, _, ngettext
from cli.output import Line, Styled, aligned, plain
from cli.presentation.consequences import now_change_text, numbered_problems, today_lines
from cli.presentation.json_rows import Json, difference_json, finding_json
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import entry_list, entry_period, moment, secret_mark
from ledger import events
from ledger.clock import time_text
from projections.campaign_info import CampaignInfo
from projections.recording.drafts import DraftResult
from projections.recording.editing.editor import Change, EditResult, Remark

_MOST_LISTED = 100
_ACTIONS = {
    "undone": (N_("undone"), "red"),
    "added": (N_("added"), "green"),
    "changed": (N_("changed"), "yellow"),
    "moved": (N_("moved"), "yellow"),
}
_REMARKS: dict[Remark, str] = {
    "stays_secret": N_("#{entry} stays secret. To show it to the players, put --reveal on its line."),
    "details_lost": N_("#{entry} had details that its line could not show. It now does only what the line says."),
}


def edit_lines(result: EditResult) -> Iterator[Line]:
    if since := result.since:
        text = ngettext(
            "The campaign has changed since this text was made. Its {count} newer entry stays: {entries}.",
            "The campaign has changed since this text was made. Its {count} newer entries stay: {entries}.",
            len(since),
        )
        entries = f"#{since[0]}..#{since[-1]}" if len(since) > 1 else f"#{since[0]}"
        yield Styled(text.format(count=len(since), entries=entries), "yellow")
    if result.changes:
        yield _("Changes to the story:")
        info = result.draft.info
        yield from aligned([row for change in result.changes[:_MOST_LISTED] for row in _rows(change, info)], indent=2)
        if len(result.changes) > _MOST_LISTED:
            yield "  " + _("...and {count} more.").format(count=len(result.changes) - _MOST_LISTED)
    yield from (Styled(_(_REMARKS[remark]).format(entry=entry), "yellow") for entry, remark in result.remarks.items())
    yield from (
        draft_consequence_lines(result.draft)
        if result.changes
        else [_("The story is unchanged, so nothing was recorded.")]
    )


def _action(change: Change) -> str:
    if change.before is None or change.after is None:
        return "added" if change.after else "undone"
    return "changed" if change.amended else "moved"


def _rows(change: Change, info: CampaignInfo) -> Iterator[list[str]]:
    label, style = _ACTIONS[_action(change)]
    number = Styled(f"#{change.entry}", "cyan")
    if event := change.after or change.before:
        yield [
            Styled(_(label), style),
            number,
            Styled(entry_period(event, info), "dim"),
            _marked_text(event, info),
        ]
    if change.before and change.amended:
        was = _("was: {text}").format(text=_marked_text(change.before, info))
        yield ["", "", Styled(entry_period(change.before, info), "dim"), Styled(was, "dim")]
        if change.moved:
            yield ["", "", "", Styled(_("It has moved too."), "dim")]


def _marked_text(event: events.Event, info: CampaignInfo) -> str:
    return entry_text(event, info) + secret_mark(event.secret)


def draft_consequence_lines(draft: DraftResult) -> Iterator[Line]:
    """Who differs today, how the clock has moved, and which problems have come and gone."""
    info = draft.info
    if draft.differences:
        yield from today_lines(draft.differences, info)
    else:
        yield _("No character differs today.")
    if draft.now_before != info.now:
        yield now_change_text(draft.now_before, info)
    else:
        yield _("It is still {time}.").format(time=moment(info.now, info))
    yield from numbered_problems(draft.problems, info, _MOST_LISTED)
    still = {finding.entry for finding in draft.problems}
    if solved := list(dict.fromkeys(each.entry for each in draft.solved if each.entry not in still)):
        yield Styled(
            "  + " + _("No longer a problem: {entries}").format(entries=entry_list(solved[:_MOST_LISTED])), "green"
        )


def edit_json(result: EditResult) -> Json:
    draft, info = result.draft, result.draft.info
    return {
        "recorded": result.recorded,
        "first": draft.entries[0] if draft.entries else None,
        "last": draft.entries[-1] if draft.entries else None,
        "now": time_text(info.now),
        "now_before": time_text(draft.now_before),
        "text": "\n".join(plain(line).rstrip() for line in edit_lines(result)),
        "changes": [
            {
                "entry": change.entry,
                "action": _action(change),
                "moved": change.moved,
                "before": change.before and entry_text(change.before, info),
                "after": change.after and entry_text(change.after, info),
            }
            for change in result.changes
        ],
        "differences": [difference_json(difference, info) for difference in draft.differences],
        "stopped": [finding_json(finding, info) for finding in draft.problems],
        "started": [{"entry": finding.entry, "who": info.name(finding.who)} for finding in draft.solved],
        "deaths": list(map(info.name, draft.deaths)),
        "recorded_since": len(result.since),
    }
