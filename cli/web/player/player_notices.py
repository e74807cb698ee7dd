"""What a player is told of the GM's doings: approvals, and corrections of entries about their character."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cli.language import N_, _
from cli.presentation.words.entries import entry_text
from cli.web.database import Link
from cli.web.player.approval_queue import ApprovalQueue
from cli.web.player.entry_text import entry_in_words
from ledger import events
from projections.reading import Reading

NOTICES_SHOWN = 3
ENTRIES_LOOKED_AT = 30

_CORRECTIONS = {
    events.Undo: N_("The GM undid: {what}"),
    events.Redo: N_("The GM brought back: {what}"),
    events.Amend: N_("The GM changed an entry. It now reads: {what}"),
}


class Notice(NamedTuple):
    entry: int
    text: str


def notices_for(link: Link, approvals: ApprovalQueue, seen_by_players: Reading, read_up_to: int) -> list[Notice]:
    """The latest notices, newest first. They go back to the entry `read_up_to`, or to the player's own last one."""
    return list(islice(_notices(link, approvals, seen_by_players, read_up_to), NOTICES_SHOWN))


def _notices(link: Link, approvals: ApprovalQueue, today: Reading, read_up_to: int) -> Iterator[Notice]:
    own = {each.entry for each in approvals.latest_entries(today, {link.key: link}, NOTICES_SHOWN)}
    approved, last = own & approvals.approved(link), today.entries()
    # A restored campaign may have fewer entries than the player has read of.
    start = max(last - ENTRIES_LOOKED_AT, read_up_to if read_up_to <= last else 0, *(own - approved), 0)
    for number in range(last, start, -1):
        _number, event, undone = today.entry(number)
        if undone:
            continue
        if number in approved:
            yield Notice(number, _("The GM approved: {what}").format(what=entry_in_words(event, today)))
        elif type(event) in _CORRECTIONS and (what := _corrected_text(event, link.who, today)):
            yield Notice(number, _(_CORRECTIONS[type(event)]).format(what=what))


def _corrected_text(correction: events.Event, who: str, today: Reading) -> str:
    """The corrected entries that concern this character, in words. Empty if there are none."""
    assert isinstance(correction, events.Correction)
    if correction.secret or (isinstance(correction, events.Undo) and correction.who and who not in correction.who):
        return ""
    targets = (today.entry(each).event for each in correction.targets if each <= today.entries())
    # Someone for whom alone an entry was undone may no longer be among its names.
    theirs = (each for each in targets if not each.secret and (who in each.who or who in correction.who))
    return "; ".join(entry_text(each, today.info()) for each in islice(theirs, NOTICES_SHOWN))
