"""Game sessions: each runs from its `session` entry to the next, in game order."""

from msgspec import Struct

from ledger import events, limits, order
from ledger.errors import BadInput
from ledger.order import BEGINNING, END, Position
from projections.snapshots.history import History

_PLAY = events.topics_of(events.Span, events.Rolled, events.Camp)
_SESSIONS = events.topics_of(events.Session)


class GameSession(Struct):
    """It holds the entries with after < position <= until."""

    number: int
    title: str
    entry: int | None
    after: Position
    until: Position = END


def sessions_of(history: History) -> list[GameSession]:
    """Play before the first `session` entry is session 1; mere setting-up belongs to the first one named."""
    timeline = history.timeline
    marks = (history.shown(item) for item in timeline.in_order(until=history.until, topics=_SESSIONS))
    sessions = [GameSession(1, "", None, BEGINNING)]
    for number, mark, undone in marks:
        if undone or not isinstance(mark, events.Session):
            continue
        boundary = (mark.at, order.right_before(mark.order, limits.ENTRIES))
        if sessions[-1].entry is None and all(item.undone for item in timeline.in_order(until=boundary, topics=_PLAY)):
            sessions[0] = GameSession(1, mark.title, number, BEGINNING)
        else:
            sessions[-1].until = boundary
            sessions.append(GameSession(len(sessions) + 1, mark.title, number, boundary))
    return sessions


def session_numbered(history: History, number: int) -> GameSession:
    sessions = sessions_of(history)
    if not 1 <= number <= len(sessions):
        raise BadInput(
            "no_such_session",
            "There is no session {number}. Give one from 1 to {last}.",
            number=number,
            last=len(sessions),
        )
    return sessions[number - 1]
