"""Where in game time a log goes that tells only what followed what."""

from collections import defaultdict

from ledger.clock import DAY
from projections import requests
from projections.imports.identity.imported_rows import imported_entries
from projections.imports.identity.row_fingerprints import origins_of
from projections.imports.known_sheets import keys_by_name
from projections.imports.log_rows import TimedRow
from projections.recording.writer import Writer

_ROWS_COMPARED = 40


def placed_in_time(rows: list[TimedRow], writer: Writer) -> list[TimedRow]:
    if not (rows and rows[0].floats):
        return rows
    start = _start_of(rows, writer)
    return [row._replace(minute=row.minute + start, floats=False) for row in rows]


def _start_of(rows: list[TimedRow], writer: Writer) -> int:
    """What to add to the rows' minutes: whatever lays most of the first on an earlier import, or else follows them."""
    earlier = defaultdict(set)
    now = unused = writer.state.now
    for entry in imported_entries(writer.timeline):
        if entry.origin.minute + entry.undone > now and not entry.withdrawn:
            # The GM has given time back since. Rows at those minutes would be taken for these entries.
            unused = max(unused, entry.origin.minute + DAY)
        earlier[entry.origin.deed, entry.origin.figures, entry.origin.note].add(entry.origin.minute)
    first = list(origins_of(rows[:_ROWS_COMPARED], keys_by_name(writer.so_far())))
    sessions = [origin for origin, row in zip(first, rows, strict=False) if isinstance(row.request, requests.Session)]
    if sessions and not any((each.deed, each.figures, each.note) in earlier for each in sessions):
        return unused
    votes: defaultdict[int, set[int]] = defaultdict(set)
    for index, row in enumerate(first):
        for minute in earlier.get((row.deed, row.figures, row.note), ()):
            votes[minute - row.minute].add(index)
    if not votes:
        return unused
    shift, *others = sorted(votes, key=lambda each: -len(votes[each]))
    agreeing = votes[shift]
    for other in others[:1]:
        # A rest that was added, removed or given another length moves all the rows below it.
        above, below = sorted([shift, other], key=lambda each: min(votes[each]))
        if len(votes[other]) > 1 and max(votes[above]) < min(votes[below]):
            shift, agreeing = above, agreeing | votes[other]
    imported_from_there = sum(minute >= shift for minutes in earlier.values() for minute in minutes)
    # A log that has grown agrees with most of what it once was.
    if 2 * len(agreeing) > min(len(first), imported_from_there) and len(agreeing) >= min(len(first), 2):
        return max(shift, writer.history.beginning.at)
    return unused
