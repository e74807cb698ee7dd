"""Brings the ledger in line with a log: new rows are added, and its earlier entries are amended, moved or undone.

The party ends as if the log had been imported afresh. So from the first change on, every row is read again
where it stands: who the party is, and which rest some hit dice belong to, may no longer be what they were.
"""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter

from msgspec.structs import replace

from ledger import events, game_order
from ledger.errors import BadInput, Refused
from projections import requests
from projections.import_origins import LogIdentity, row_digest
from projections.imports.history_writer import HistoryWriter
from projections.imports.identity.imported_rows import RowEntry, imported_entries
from projections.imports.identity.row_fingerprints import names_nobody, origins_of
from projections.imports.identity.row_matching import MatchedRows, Pairs, RowMatcher, exactly
from projections.imports.known_sheets import keys_by_name
from projections.imports.log_rows import EntryChange, RowMatch, SyncResult, TimedLog, TimedRow
from projections.imports.sync.row_times import RowTimes, starts_at_its_minute
from projections.imports.sync.undated_placement import placed_in_time
from projections.recording.acceptance_checks import dead_in_hindsight, living
from projections.recording.writer import Writer

MOST_BAD_ROWS = 1_000

# Their places follow from other entries, so an edited one is undone and added again.
_NOT_RETYPED = (requests.Camp, requests.Wake, requests.Save)
_ROWS_BETWEEN_REPORTS = 200


class LogSynchronizer:
    """Adds, amends, moves and undoes entries until they match a log's rows.

    `typed` gives the line to keep with a row's entry.
    """

    def __init__(self, writer: Writer, log: TimedLog, by: str, typed: Callable[[TimedRow], str]) -> None:
        self._writer, self._log, self._typed = writer, log, typed
        self._history_writer, self._result, self._first = HistoryWriter(writer, by), SyncResult(), writer.next_number
        # Hit dice look for their rest, which may be further down in their minute.
        rows = placed_in_time(log.rows, writer)
        turns = sorted(enumerate(rows), key=lambda pair: (pair[1].minute, isinstance(pair[1].request, requests.Spend)))
        self._rows = [row for _, row in turns]
        self._story = sorted(range(len(rows)), key=lambda index: (turns[index][1].minute, turns[index][0]))
        self._origins = list(origins_of(self._rows, keys_by_name(writer.so_far())))
        self._source = LogIdentity(
            row_digest(log.name or "-"), row_digest(by or writer.login or "-"), "", str(self._first)
        )
        self._found = MatchedRows()
        if self._rows and (imported := imported_entries(writer.timeline)):
            self._found = RowMatcher(self._rows, self._origins, self._source, writer.first).among(imported)
            self._source = self._source._replace(serial=self._found.serial or self._source.serial)
        self._own = self._found.own
        self._corrected = {entry.number for entry in self._own.values() if entry.corrected}
        self._sources = {part: str(self._source._replace(part=row_digest(part))) for part in self._parts()}
        self._last_dice: dict[str, game_order.Position] = {}

    def run(self, done: Callable[[int], object]) -> SyncResult:
        """Makes the changes. If the result has bad rows, or lacks consent, let the transaction roll back."""
        writer, result = self._writer, self._result
        now, alive = writer.state.now, living(writer.state)
        changed_from = self._rearrange()
        rows = self._rows
        # Whoever a row kills after that dies in the ordinary way.
        past = max([sum(row.minute < now for row in rows), *(index + 1 for index in self._standing())])
        anchors = self._anchors()
        for indices in range(past), range(past, len(rows)):
            for index in indices:
                if not index % _ROWS_BETWEEN_REPORTS:
                    done(index)
                try:
                    if self._sync_row(index, anchors.get(index), rows[index].minute >= changed_from):
                        changed_from = min(changed_from, rows[index].minute)
                except (BadInput, Refused) as error:
                    result.bad_rows.append((rows[index].place, error.with_traceback(None)))
                    if len(result.bad_rows) >= MOST_BAD_ROWS:
                        return result
            writer.projector.catch_up()
            if not indices.start and indices.stop == past:
                result.deaths = dead_in_hindsight(alive, writer.state)
        self._sum_up()
        return result

    def _rearrange(self) -> int:
        """Undoes, restores and moves. Returns the first minute that this has changed."""
        gone = [*self._found.gone, *self._replaced()]
        restored = [entry for entry in self._own.values() if entry.withdrawn]
        minutes = [entry.position[0] for entry in (*gone, *restored)]
        for kind, entries in (events.Redo, restored), (events.Undo, gone):
            if entries:
                self._history_writer.correct(kind, sorted(entry.number for entry in entries), str(self._source))
        for entry in self._standing().values() if restored else ():
            entry.position = self._writer.history.corrected(entry.number).event.position
        minutes += self._apply_shifts()
        for index, entry, ahead_of in self._displaced():
            number, minute = self._writer.next_number, self._rows[index].minute
            if minute < self._writer.history.beginning.at:
                continue
            minutes += minute, entry.position[0]
            place = (
                game_order.right_before(ahead_of.position[1], number) if ahead_of else game_order.as_recorded(number)
            )
            entry.position = minute, place
            self._history_writer.correct(events.Move, [entry.number], self._stored(index), places=(entry.position,))
        self._writer.projector.catch_up()
        return min(minutes, default=game_order.END[0])

    def _apply_shifts(self) -> Iterator[int]:
        """Gives the rows their game minutes, and moves what only gets a new time. Yields the minutes that change."""
        floats = any(row.floats for row in self._log.rows[:1])
        times = RowTimes(self._writer, self._rows, self._story, self._standing(), floats=floats)
        self._rows = [
            row if minute == row.minute else row._replace(minute=minute, stated=row.minute)
            for row, minute in zip(self._rows, times.minutes, strict=True)
        ]
        for index in times.carried:
            entry, minute = self._own.get(index), times.minutes[index]
            if entry and minute >= self._writer.history.beginning.at:
                yield min(minute, entry.position[0])
                entry.position = minute, entry.position[1]
                entry.origin = entry.origin._replace(minute=self._origins[index].minute)
                origin = entry.origin.stored(self._sources[self._rows[index].place.part])
                self._history_writer.correct(events.Move, [entry.number], origin, places=(entry.position,))
        for number, position in times.carried_along.items():
            self._history_writer.correct(events.Move, [number], str(self._source), places=(position,))

    def _replaced(self) -> Iterator[RowEntry]:
        """Parts from their rows the entries that cannot be retyped, and a wake whose camp is one of those."""
        kept = {entry.number for entry in (*self._own.values(), *self._found.told_elsewhere.values())}
        ours = kept | {entry.number for entry in self._found.gone}
        for index, entry in sorted(self._own.items()):
            if isinstance(self._rows[index].request, _NOT_RETYPED) and not entry.corrected:
                has_lost_camp = entry.parent not in kept and (
                    entry.parent in ours or (entry.parent and entry.withdrawn)
                )
                if self._is_edited(index) or has_lost_camp:
                    del self._own[index]
                    kept.remove(entry.number)
                    yield from [entry] * (not entry.withdrawn)

    def _displaced(self) -> Iterator[tuple[int, RowEntry, RowEntry | None]]:
        """The entries whose rows have moved, each with the one of its new minute that it goes ahead of."""
        movable = [
            (index, entry)
            for index, entry in sorted(self._own.items())
            if not entry.corrected and not isinstance(self._rows[index].request, (*_NOT_RETYPED, requests.Spend))
        ]
        standing = self._standing()
        with_new_rows = {row.minute for index, row in enumerate(self._rows) if index not in standing}
        for minute, grouped in groupby(movable, lambda pair: self._rows[pair[0]].minute):
            pairs = list(grouped)
            is_settled = minute not in with_new_rows and all(self._has_its_minute(*pair) for pair in pairs)
            if is_settled and not self._order_matters(pairs):
                continue
            waiting: list[tuple[int, RowEntry]] = []
            reached = game_order.BEGINNING
            for index, entry in pairs:
                has_its_minute = self._has_its_minute(index, entry)
                if has_its_minute and minute != entry.position[0]:
                    # It was told to wait until it was allowed.
                    continue
                if has_its_minute and entry.position > reached:
                    yield from ((*pair, entry) for pair in waiting)
                    waiting, reached = [], entry.position
                else:
                    waiting.append((index, entry))
            yield from ((*pair, None) for pair in waiting)

    def _has_its_minute(self, index: int, entry: RowEntry) -> bool:
        row = self._rows[index]
        is_there = entry.position[0] == row.minute or not starts_at_its_minute(row)
        return is_there and entry.origin.minute == self._origins[index].minute

    def _order_matters(self, pairs: list[tuple[int, RowEntry]]) -> bool:
        """Whether any two of one minute have changed places that are not hits or healing on different characters."""
        if all(one.position < other.position for (_, one), (_, other) in pairwise(pairs)):
            return False
        latest: dict[str, game_order.Position] = {}
        for index, entry in pairs:
            request, who = self._rows[index].request, self._writer.history.corrected(entry.number).event.who
            if not isinstance(request, requests.Damage | requests.Heal | requests.Temp) or names_nobody(request):
                who = tuple(self._writer.state.characters)
            if any(latest.get(key, game_order.BEGINNING) > entry.position for key in who):
                return True
            latest |= dict.fromkeys(who, entry.position)
        return False

    def _standing(self) -> Pairs:
        return self._found.told_elsewhere | self._own

    def _anchors(self) -> dict[int, str]:
        """For a new row in the middle of its minute, the place of the entry that it goes ahead of."""
        anchors: dict[int, str] = {}
        standing, ahead_of = self._standing(), game_order.END
        for index in range(max(standing, default=-1), -1, -1):
            row, entry = self._rows[index], standing.get(index)
            if entry and (entry.moved or isinstance(row.request, requests.Spend)):
                continue
            if entry and entry.position[0] == row.minute:
                ahead_of = min(ahead_of, entry.position)
            elif not entry and ahead_of[0] == row.minute:
                anchors[index] = ahead_of[1]
        return anchors

    def _sync_row(self, index: int, anchor: str | None, after_change: bool) -> bool:
        """Adds or amends the entry of one row, and says whether it wrote anything."""
        row, entry = self._rows[index], self._own.get(index)
        if entry is None and index not in self._found.told_elsewhere:
            event = self._history_writer.drafted(
                row, anchor and game_order.right_before(anchor, self._writer.next_number)
            )
            self._history_writer.add(row, self._in_turn(index, event), self._typed(row), self._stored(index))
            self._result.added += 1
            return True
        if entry and entry.withdrawn:
            self._result.added += 1
        else:
            self._result.known += 1
        return entry is not None and self._retype(index, entry, after_change)

    def _retype(self, index: int, entry: RowEntry, after_change: bool) -> bool:
        row, is_edited = self._rows[index], self._is_edited(index)
        if entry.origin.secret and not self._log.marks_secrets:
            self._origins[index] = self._origins[index]._replace(secret=True)
        secret = self._origins[index].secret
        is_dice = isinstance(row.request, requests.Spend)
        deed = entry.origin.deed
        last_dice = self._last_dice.get(deed, game_order.BEGINNING)
        is_out_of_turn = is_dice and last_dice[0] == entry.position[0] and last_dice >= entry.position
        if not (is_edited or after_change or is_out_of_turn or secret != entry.origin.secret):
            if is_dice:
                self._last_dice[deed] = entry.position
            return False
        item = self._writer.history.corrected(entry.number)
        fact = item.event
        if entry.corrected:
            self._result.overruled += [RowMatch(row.place, entry.number, fact)] * is_edited
        elif not isinstance(row.request, _NOT_RETYPED):
            if isinstance(row.request, requests.Spend) and entry.parent in self._corrected:
                row = row._replace(request=replace(row.request, rest=entry.parent))
            try:
                fact = self._history_writer.drafted(row, fact.order, item)
            except (BadInput, Refused):
                # A row that has not changed may name someone by a name that has.
                if is_edited:
                    raise
            if is_dice and fact.at == item.event.at:
                fact = replace(fact, order=item.event.order)
            fact = self._in_turn(index, fact)
        if secret != entry.origin.secret and (secret or not entry.corrected):
            fact = replace(fact, secret=secret)
        else:
            fact = replace(fact, secret=item.event.secret)
        if (fact.kind, events.stored_form(fact)) == (item.event.kind, events.stored_form(item.event)):
            return False
        origin = entry.origin._replace(secret=secret) if entry.corrected else self._origins[index]
        self._history_writer.amend(item, fact, origin.stored(self._sources[row.place.part]))
        return True

    def _is_edited(self, index: int) -> bool:
        return exactly(self._own[index].origin) != exactly(self._origins[index])

    def _in_turn(self, index: int, event: events.Event) -> events.Event:
        """Someone's hit dice are spent in the order of their rows, whichever was recorded first."""
        if not isinstance(event, events.Spend):
            return event
        deed = self._origins[index].deed
        minute, last = self._last_dice.get(deed, game_order.BEGINNING)
        if minute == event.at and last >= event.order:
            event = replace(event, order=game_order.right_after(last, self._writer.next_number))
        self._last_dice[deed] = event.position
        return event

    def _stored(self, index: int) -> str:
        return self._origins[index].stored(self._sources[self._rows[index].place.part])

    def _parts(self) -> set[str]:
        return set(map(attrgetter("place.part"), self._rows))

    def _sum_up(self) -> None:
        result, corrected = self._result, self._writer.history.corrected
        restored = {entry.number for entry in self._own.values() if entry.withdrawn}
        for number, before in sorted(self._history_writer.first_readings.items()):
            item = corrected(number)
            if (before, False) == item[1:]:
                continue
            if number not in restored or (before.secret and not item.event.secret):
                result.changes.append(EntryChange(number, before, None if item.undone else item.event))
        for likenesses, pairs in (
            (result.doubts, self._found.doubts),
            (result.told_elsewhere, self._found.told_elsewhere),
        ):
            for index, entry in sorted(pairs.items()):
                likenesses.append(RowMatch(self._rows[index].place, entry.number, corrected(entry.number).event))
