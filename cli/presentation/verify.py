"""What verify found, and what that is worth."""

from collections.abc import Iterator

from cli.language import N_, _, ngettext
from cli.output import Line, Styled
from cli.presentation.json_rows import Json
from projections.queries.verify import Fault, Verification

_FAULTS = {
    "missing": N_("Entry {number} is missing."),
    "unreadable": N_("Entry {number} was altered or damaged: it cannot be read."),
    "altered": N_("Entry {number} was altered after it was recorded."),
    "altered_or_previous": N_(
        "Entry {number} was altered after it was recorded, or the one before it was rewritten with a new hash."
    ),
    "rehashed": N_("Entry {number} was altered after it was recorded, and given a new hash."),
    "rewritten": N_(
        "Entry {number}, or one before it, was altered: the hash is not the one that it was recorded with."
    ),
    "invalid": N_("Entry {number} does not fit its schema: it was altered, or is from a newer restledger."),
}
_PARTS = {
    "timeline": N_("the timeline"),
    "checkpoints": N_("the checkpoints"),
    "head": N_("the current state"),
    "findings": N_("the audit's findings"),
    "indexes": N_("the file's indexes"),
}


def verify_lines(result: Verification) -> Iterator[Line]:
    if result.fault:
        yield Styled(_fault_text(result.fault), "bold red")
        yield _("Nothing was changed. Restore a backup, or import an earlier JSONL export into a new campaign.")
        return
    text = ngettext(
        "{count} entry is intact: its number, schema and hash are in order.",
        "{count} entries are intact: their numbers, schemas and hashes are in order.",
        result.entries,
    )
    yield Styled(text.format(count=result.entries), "green")
    yield from _stored_state(result)
    yield [_("Hash after #{entry}:").format(entry=result.entries), " ", Styled(result.head or "", "bold")]
    yield _("If it matches a hash that a player has kept, nothing up to that entry has been rewritten since.")
    yield _("It does not prove that the entries are true. Whoever has the file could also rewrite all the hashes.")


def _fault_text(fault: Fault) -> str:
    return _(_FAULTS[fault.code]).format(number=fault.entry)


def _stored_state(result: Verification) -> Iterator[Line]:
    if result.disagreements:
        parts = ", ".join(_(_PARTS[part]) for part in result.disagreements)
        yield Styled(
            _("Working everything out again gives other results than the saved totals, in: {parts}.").format(
                parts=parts
            ),
            "bold red",
        )
    elif result.outdated:
        yield _("The saved totals were missing or out of date.")
    elif result.disagreements is not None:
        yield Styled(_("Working everything out again gives the same totals as those saved."), "green")
    if result.rebuilt:
        yield _("They have been worked out again from the entries. Nothing was lost.")
    elif result.disagreements:
        yield _("The file is read-only. Make it writable and verify again, to have the saved totals worked out again.")


def verify_json(result: Verification) -> Json:
    fault = result.fault
    return {
        "ok": result.ok,
        "entries": result.entries,
        "head": result.head,
        "fault": fault and {"entry": fault.entry, "code": fault.code, "text": _fault_text(fault)},
        "disagreements": result.disagreements,
        "rebuilt": result.rebuilt,
    }
