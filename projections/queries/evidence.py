"""All that the ledger knows about one entry, and what a stretch of entries changed."""

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.timeline import event_of
from projections.campaign_info import CampaignInfo
from projections.queries.chronicle_rows import Row, chronicle
from projections.queries.split_party_state import state_for_display
from projections.queries.state_diff import Difference, differences
from projections.snapshots.history import History


class Recorded(Struct):
    """An entry as it was written."""

    entry: Entry
    event: events.Event
    undone: bool


class Evidence(Struct):
    """All that is known about one entry. `row` is the entry as it reads now, with its effects."""

    info: CampaignInfo
    recorded: Recorded
    row: Row
    corrections: list[Recorded]


class Diff(Struct):
    """How the party has changed since an entry."""

    info: CampaignInfo
    since: int
    now_before: int
    entries: list[CorrectedEntry]
    differences: list[Difference]


def recorded(history: History, number: int) -> Recorded:
    entry = history.entry(number)
    return Recorded(entry, event_of(entry), history.corrected(number).undone)


def provenance(history: History, first: int, last: int) -> dict[int, tuple[str, str]]:
    numbers = range(max(first, 1), min(last, history.timeline.last) + 1)
    found = {entry.number: entry for entry in history.entries.between(first, last)}
    # An entry that is missing is asked for by itself, which names the damage.
    entries = (found.get(number) or history.entry(number) for number in numbers)
    return {entry.number: (entry.recorded, entry.by) for entry in entries}


def evidence(history: History, number: int) -> Evidence:
    item = history.corrected(number)
    happened = item.event.position <= history.until
    row = next(chronicle(history, [item])) if happened else Row(*item)
    shown = history.shown(item).event
    subjects = {number, shown.rest} if isinstance(shown, events.Spend) else {number}
    corrections = [recorded(history, by) for by, _ in history.timeline.corrections_since(subjects)]
    return Evidence(history.info, recorded(history, number), row, corrections)


def diff(history: History, since: int, most_entries: int = 200) -> Diff:
    """The party as the ledger stood after entry `since`, against the party now."""
    history.corrected(since)
    then = History(history.model, None if history.at is None else history.until, since, players=history.players)
    last = history.timeline.last
    entries = [history.corrected(number) for number in range(max(since, last - most_entries) + 1, last + 1)]
    found = differences(state_for_display(then), then.now, state_for_display(history), history.now)
    return Diff(history.info, since, then.now, entries, found)
