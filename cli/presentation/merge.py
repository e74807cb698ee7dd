"""What a merge brings from another copy, and where the two copies disagree."""

from collections.abc import Iterator
from pathlib import Path

from cli.language import N_, _, ngettext
from cli.lines import suggested
from cli.output import Line, Styled
from cli.parsing.terminal_commands import Import
from cli.presentation.json_rows import Json, entry_json
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import entry_period, secret_mark, with_details
from ledger.corrections import CorrectedEntry
from projections.campaign_info import CampaignInfo
from projections.imports.merge.conflicts import BOTH, OURS, THEIRS, Conflict
from projections.imports.merge.merger import MergeResult

_MOST_LISTED = 40
_HEADINGS = {
    "correction": N_("Conflict {number}: both copies have corrected this entry."),
    "join": N_("Conflict {number}: the same character has joined in both copies."),
    "time": N_("Conflict {number}: the same hours have passed in both copies."),
    "repeat": N_("Conflict {number}: both copies have these, at the same minutes. Keep both if they happened twice."),
    "name": N_("Conflict {number}: two characters have been given one name. The other side's gets (2) after it."),
    "settlement": N_("Conflict {number}: earlier merges in the two copies have chosen differently."),
}


def merge_lines(path: Path, merged: MergeResult, info: CampaignInfo, prefix: str, *, recorded: bool) -> Iterator[Line]:
    count = len(merged.added)
    text = ngettext("{count} entry is only in {path}:", "{count} entries are only in {path}:", count)
    yield (text if count else _("{path} has nothing that is not here already.")).format(count=count, path=path)
    for item, author in merged.added[:_MOST_LISTED]:
        yield ["  ", *_entry(item, info), Styled(with_details("", [author, _("undone") * item.undone]), "dim")]
    if count > _MOST_LISTED:
        yield "  " + _("...and {count} more.").format(count=count - _MOST_LISTED)
    for number, conflict in enumerate(merged.conflicts, 1):
        yield Styled(_(_HEADINGS[conflict.kind]).format(number=number), "bold yellow")
        yield from _sides(conflict, info)
        if not (recorded or conflict.is_chosen or conflict.allows_both):
            yield "  " + _("In conflict {number}, only one side can be kept. Choose one.").format(number=number)
    for number in merged.revealed[:_MOST_LISTED]:
        yield Styled("  " + _("The players now see #{entry}.").format(entry=number), "yellow")
    if not recorded and not all(conflict.is_chosen for conflict in merged.conflicts):
        ways = _ways(merged.conflicts)
        yield from ([label, " ", suggested(Import((str(path),), keep=(keep,)), prefix)] for label, keep in ways)
    if merged.only_here and recorded:
        text = ngettext(
            "The other copy lacks {count} entry of this one. Import this one there, or go on with this one only.",
            "The other copy lacks {count} entries of this one. Import this one there, or go on with this one only.",
            merged.only_here,
        )
        yield text.format(count=merged.only_here)


def _ways(conflicts: list[Conflict]) -> Iterator[tuple[str, str]]:
    """Labels and choices. Each choice settles every conflict."""
    yield _("To keep ours:"), OURS
    yield _("To keep theirs:"), THEIRS
    one_sided = [f"{number}={OURS}" for number, conflict in enumerate(conflicts, 1) if not conflict.allows_both]
    if not one_sided:
        yield _("To keep both:"), BOTH
    elif len(one_sided) < len(conflicts):
        yield _("To keep both wherever that is possible, and otherwise ours:"), ",".join([BOTH, *one_sided])
    if len(conflicts) > 1:
        others = f"1={OURS}" if len(conflicts) == 2 else OURS
        yield _("To choose for each, like this:"), f"{others},2={THEIRS}"


def _sides(conflict: Conflict, info: CampaignInfo) -> Iterator[Line]:
    if conflict.about:
        yield ["  ", *_entry(conflict.about, info)]
    for side, items, if_kept, if_not in (
        (OURS, conflict.ours, _("Ours, kept:"), _("Ours, taken back:")),
        (THEIRS, conflict.theirs, _("Theirs, kept:"), _("Theirs, taken back:")),
    ):
        if conflict.kind == "name":
            if_not = _("Ours, renamed:") if side == OURS else _("Theirs, renamed:")
        yield "  " + (if_kept if conflict.kept in (side, BOTH) else if_not)
        yield from (["    ", *_entry(item, info)] for item in items[:_MOST_LISTED])
        if len(items) > _MOST_LISTED:
            yield "    " + _("...and {count} more.").format(count=len(items) - _MOST_LISTED)


def _entry(item: CorrectedEntry, info: CampaignInfo) -> list[str]:
    number, event, _undone = item
    when = Styled(entry_period(event, info), "dim")
    return [Styled(f"#{number}", "cyan"), " ", when, "  ", entry_text(event, info) + secret_mark(event.secret)]


def merge_json(merged: MergeResult, info: CampaignInfo) -> Json:
    def rows(items: list[CorrectedEntry]) -> list[Json]:
        return [entry_json(*item, info) for item in items]

    return {
        "added": [entry_json(*item, info) | {"by": author} for item, author in merged.added],
        "only_here": merged.only_here,
        "conflicts": [
            {
                "kind": conflict.kind,
                "entry": conflict.about and conflict.about.number,
                "ours": rows(conflict.ours),
                "theirs": rows(conflict.theirs),
                "kept": conflict.kept,
            }
            for conflict in merged.conflicts
        ],
    }
