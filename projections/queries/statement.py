"""The story as a statement: sessions, the scenes, fights and rests in them, and everyone's numbers on each line."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import END, Position
from projections.campaign_info import CampaignInfo
from projections.episodes import Episode, GameSession
from projections.queries.running_balances import BalanceReader, BalanceRow, Balances, running_balances
from projections.queries.split_party_state import state_for_display
from projections.snapshots.history import History
from projections.snapshots.outline import Outline, just_after
from projections.snapshots.rest_episodes import scenes_and_rests

SESSIONS_LISTED = 5
_EARLIER_SESSIONS_LISTED = 20
# Of a longer session, only this many entries are given on each side of the one that opened it.
ROWS_ON_EACH_SIDE = 150
MOST_SESSIONS_OPENED = 5


class StatementRange(Struct, frozen=True, kw_only=True):
    """How much of the story a statement gives.

    The sessions that hold the `opened` entries are given row by row. So many of the latest `sessions` are listed, and
    some up to the session `listed_until`. An undone entry has a row with `undone`, or if it is one of `struck_out`.
    """

    opened: tuple[int, ...] = ()
    opens_latest: bool = True
    sessions: int = SESSIONS_LISTED
    listed_until: int = 0
    undone: bool = False
    struck_out: frozenset[int] = frozenset()


class Part(Struct):
    """A scene, a fight or a rest; or with no `episode`, one entry that is in none.

    `entries` are those to undo or move, if the whole of it is meant.
    """

    episode: Episode | None
    rows: list[BalanceRow]
    entries: list[int]


class StatementSession(Struct):
    """A session, with everyone's numbers at its end. Only one that is opened has `opening` numbers and `parts`.

    `first` is the entry that opens it, and `next_first` that of the session after it. `unlisted` counts the sessions
    just before it that are left out. `earlier` and `later` are the nearest of its entries that have no row.
    """

    session: GameSession
    first: int
    next_first: int | None
    played_on: str
    closing: Balances
    problems: int
    unlisted: int
    opening: Balances = {}
    parts: list[Part] = []
    earlier: int | None = None
    later: int | None = None

    @property
    def rows(self) -> list[BalanceRow]:
        return [row for part in self.parts for row in part.rows]


class Statement(Struct):
    """The sessions in order, and the numbers `today`. `present` are the keys of those who have not left.

    `problems` are the entries that have one, in game order. `gaps` are apart: the unexplained values of imported logs.
    """

    info: CampaignInfo
    sessions: list[StatementSession]
    today: Balances
    present: list[str]
    problems: list[int]
    gaps: list[int]


def statement(history: History, wanted: StatementRange) -> Statement:
    outline, read = history.outline, BalanceReader(history)
    sessions = outline.sessions()

    anchors = {len(sessions) - 1: END} if wanted.opens_latest else {}
    for item in (_listed_by(each, history) for each in history.timeline.several(wanted.opened)):
        index = sessions.index_at(outline.splits.filed_at(item.number, item.event))
        anchors.pop(index, None)
        anchors[index] = item.event.position
    anchors = dict(list(anchors.items())[-MOST_SESSIONS_OPENED:])
    listed = {*anchors, *_up_to(len(sessions), wanted.sessions), *_up_to(wanted.listed_until, _EARLIER_SESSIONS_LISTED)}

    problems: dict[int, Position] = {}
    gaps: dict[int, Position] = {}
    for finding in history.problems():
        (gaps if finding.code == "unexplained" else problems).setdefault(finding.entry, (finding.at, finding.order))
    places = sorted(problems.values())

    today = state_for_display(history).state
    found: list[StatementSession] = []
    for index in sorted(index for index in listed if index < len(sessions)):
        session = sessions[index]
        following = history.corrected(sessions[index + 1].entry or 1) if index + 1 < len(sessions) else None
        line = StatementSession(
            session,
            session.entry or 1,
            following and following.number,
            outline.played_on(session),
            read(history.fold_to(just_after(following.event)).state if following else today),
            bisect_left(places, session.until) - bisect_left(places, session.after),
            index - (found[-1].session.number if found else 0),
        )
        if index in anchors:
            _open(line, history, outline, anchors[index], wanted)
        found.append(line)
    present = [key for key, character in history.latest.state.characters.items() if character.left_at is None]
    return Statement(history.info, found, read(today), present, list(problems), list(gaps))


def _up_to(session: int, count: int) -> range:
    return range(max(session - count, 0), session)


def _open(line: StatementSession, history: History, outline: Outline, anchor: Position, wanted: StatementRange) -> None:
    """Fills in a session's rows, around the position `anchor`."""
    extent = outline.extent_of(line.session)
    asked_for = history.timeline.several([*wanted.struck_out])
    struck_out = wanted.struck_out | {_listed_by(item, history).number for item in asked_for}

    def is_wanted(undone: CorrectedEntry) -> bool:
        return wanted.undone or undone.number in struck_out

    def with_undone_dice(item: CorrectedEntry) -> list[CorrectedEntry]:
        children = history.timeline.several(history.timeline.rows.children([item.number])) if item.undone else []
        dice = (each for each in children if is_wanted(each) and _listed_by(each, history) is not each)
        return [item, *map(history.shown, dice)]

    def nearest(items: Iterable[CorrectedEntry]) -> tuple[list[CorrectedEntry], CorrectedEntry | None]:
        rows = (
            item
            for item in items
            if not isinstance(item.event, events.Correction) and extent.holds(item.number, item.event)
            if not item.undone or (is_wanted(item) and _listed_by(item, history) is item)
        )
        return list(map(history.shown, islice(rows, ROWS_ON_EACH_SIDE))), next(rows, None)

    anchor = min(anchor, extent.until)
    before, earlier = nearest(history.timeline.in_order(extent.after, anchor, backwards=True))
    after, later = nearest(history.timeline.in_order(anchor, extent.until))
    items = list(outline.splits.in_filed_order([*reversed(before), *after], lambda item: item[:2]))
    line.opening, rows = running_balances(history, [each for item in items for each in with_undone_dice(item)])
    _mark_corrected(rows, history)
    line.earlier, line.later = earlier and earlier.number, later and later.number
    bounds = (
        earlier.event.position if earlier else line.session.after,
        later.event.position if later else line.session.until,
    )
    episodes = list(scenes_and_rests(outline, *bounds))
    # A scene or a fight at a cut may go on beyond it, and could not be undone whole.
    fights = [each for each in episodes if each.kind != "rest"]
    cut = fights[:1] * bool(later) + fights[-1:] * bool(earlier)
    line.parts = list(_parts(rows, [each for each in episodes if each not in cut], outline))


def _mark_corrected(rows: list[BalanceRow], history: History) -> None:
    by_entry = {row.entry: row for row in rows}
    numbers = history.timeline.rows.corrections_of(by_entry)
    for _, event, undone in map(history.shown, history.timeline.several(numbers)):
        for number in event.targets if isinstance(event, events.Amend | events.Move) and not undone else ():
            if number in by_entry:
                by_entry[number].is_corrected = True


def _listed_by(item: CorrectedEntry, history: History) -> CorrectedEntry:
    """The entry at whose place this one is listed: its own, or for the hit dice of an undone rest, that rest.

    Such a rest has given its time back, so by the clock its hit dice may now be in another session.
    """
    if not (item.undone and isinstance(item.event, events.Spend)) or item.event.rest == item.number:
        return item
    rest = history.corrected(item.event.rest)
    # Its place would tell the players what kind of entry a secret one is.
    return rest if rest.undone and not (history.hides(item.number) or history.hides(rest.number)) else item


def _parts(rows: Sequence[BalanceRow], episodes: Collection[Episode], outline: Outline) -> Iterator[Part]:
    by_entry: dict[int, Episode] = {}
    for episode in sorted(episodes, key=lambda each: each.kind != "rest"):
        for number in _members(episode, rows, outline):
            by_entry.setdefault(number, episode)
    # A fight has lost the hits that were undone at its two ends, and a reader looks for them in it.
    for neighbour, row in [*pairwise(rows), *pairwise(reversed(rows))]:
        fight = by_entry.get(neighbour.entry)
        if fight and fight.kind == "fight" and row.undone and isinstance(row.event, events.Damage):
            by_entry.setdefault(row.entry, fight)

    for found, run in groupby(rows, lambda row: by_entry.get(row.entry)):
        own = list(run)
        standing = [row.entry for row in own if not row.undone]
        if found and standing:
            # A scene runs on past the rest that ended it, once that is undone. That rest is still no part of it.
            ends = (i for i, row in enumerate(own) if isinstance(row.event, events.Span) and row.undone)
            last = max(i for i, row in enumerate(own) if not row.undone)
            end = next((index for index in ends if index > last and found.kind != "rest"), len(own))
            yield Part(found, own[:end], found.entries or standing)
            own = own[end:]
        yield from (Part(None, [row], [row.entry]) for row in own)


def _members(episode: Episode, rows: Collection[BalanceRow], outline: Outline) -> Iterator[int]:
    own: Collection[int] = episode.entries
    if episode.kind != "rest":
        extent = outline.extent_of(episode)
        own = {row.entry for row in rows if extent.holds(row.entry, row.event)}
    # Hit dice go with their rest, whatever their own time.
    return (row.entry for row in rows if (row.event.rest if isinstance(row.event, events.Spend) else row.entry) in own)
