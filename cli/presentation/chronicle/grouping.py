"""Which entries are summed up together: a span with its hit dice and saves, or what happens between two spans."""

from collections.abc import Iterable, Iterator

from ledger import events
from projections.episodes import LONGEST_LULL
from projections.queries.chronicle_rows import Row


def grouped_rows(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Rows in groups. A span, a camp, a scene, a session or a long pause opens the next group."""
    group: list[Row] = []
    span: Row | None = None
    for row in _rests_at_their_ends(rows):
        event = row.event
        if is_fact(row) and not (span and _is_part_of(span, event)):
            opens = isinstance(event, events.Span | events.Camp | events.Scene | events.Session)
            if group and (span or opens or event.at - group[-1].event.at > LONGEST_LULL):
                yield group
                group = []
            span = row if isinstance(event, events.Span) else None
        group.append(row)
    yield group


def is_fact(row: Row) -> bool:
    """Whether an entry still counts, and is no correction."""
    return not row.undone and not isinstance(row.event, events.Correction)


def _is_part_of(span: Row, event: events.Event) -> bool:
    if isinstance(event, events.Spend):
        return event.rest == span.entry
    # A save that is due as a span starts comes of the one before.
    return isinstance(event, events.Save) and event.at > span.event.at


def _rests_at_their_ends(rows: Iterable[Row]) -> Iterator[Row]:
    """Moves each rest to after whatever disturbed it, since it gives what it gives as it ends."""
    resting: list[Row] = []
    for row in rows:
        yield from (rest for rest in resting if rest.event.end <= row.event.at)
        resting = [rest for rest in resting if rest.event.end > row.event.at]
        if is_fact(row) and isinstance(row.event, events.Rest):
            resting.append(row)
        else:
            yield row
    yield from resting
