"""Where in game time an account goes that tells only what followed what."""

from collections import Counter, defaultdict

from projections import requests
from projections.recording.accounts.account import Dated
from projections.recording.accounts.imported import imported_entries
from projections.recording.accounts.origins import origins_of
from projections.recording.roster import keys_by_name
from projections.recording.writer import Writer

_ROWS_COMPARED = 40


def anchored(rows: list[Dated], writer: Writer) -> list[Dated]:
    if not (rows and rows[0].floats):
        return rows
    start = _start_of(rows, writer)
    return [row._replace(minute=row.minute + start, floats=False) for row in rows]


def _start_of(rows: list[Dated], writer: Writer) -> int:
    """What to add to the rows' minutes: whatever lays most of the first on an earlier import, or else the present."""
    earlier = defaultdict(set)
    for entry in imported_entries(writer.timeline):
        earlier[entry.origin.deed, entry.origin.figures, entry.origin.note].add(entry.origin.minute)
    first = list(origins_of(rows[:_ROWS_COMPARED], keys_by_name(writer.so_far())))
    sessions = [origin for origin, row in zip(first, rows, strict=False) if isinstance(row.request, requests.Session)]
    if sessions and not any((each.deed, each.figures, each.note) in earlier for each in sessions):
        return writer.state.now
    votes = Counter(
        minute - row.minute for row in first for minute in earlier.get((row.deed, row.figures, row.note), ())
    )
    for shift, agreeing in votes.most_common(1):
        imported_from_there = sum(minute >= shift for minutes in earlier.values() for minute in minutes)
        # A log that has grown agrees with most of what it once was.
        if 2 * agreeing > min(len(first), imported_from_there) and agreeing >= min(len(first), 2):
            return shift
    return writer.state.now
