"""Which earlier entries came from the same log, and which row each of them is now."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import attrgetter

from msgspec import Struct

from ledger.clock import DAY, HOUR
from projections import requests
from projections.import_origins import LogIdentity, RowOrigin
from projections.imports.identity.imported_rows import RowEntry
from projections.imports.identity.row_fingerprints import format_1_origins, names_nobody
from projections.imports.log_rows import TimedRow

MatchKey = Callable[[RowOrigin], Hashable]
# By the index of the row.
Pairs = dict[int, RowEntry]

exactly: MatchKey = attrgetter("minute", "deed", "figures", "note", "key")
_but_for_note: MatchKey = attrgetter("minute", "deed", "figures", "key")
_but_for_time: MatchKey = attrgetter("deed", "figures", "note", "key")
_same_deed_and_time: MatchKey = attrgetter("minute", "deed", "key")
# The surest first. None fits nothing.
_EDITS: list[MatchKey] = [
    exactly,
    lambda origin: origin.key or None,
    _but_for_note,
    _but_for_time,
    _same_deed_and_time,
    attrgetter("minute", "figures", "note", "key"),
    lambda origin: (origin.deed, origin.note, origin.key) if origin.note else None,
]
_FURTHEST_SLIP = 12 * HOUR


class MatchedRows(Struct):
    """The earlier entries that a log's rows have been matched with.

    `own` rows are entries of this log, and `gone` are its entries whose rows are no more.
    """

    own: Pairs = {}
    gone: list[RowEntry] = []
    told_elsewhere: Pairs = {}
    doubts: Pairs = {}
    serial: str = ""


class RowMatcher:
    """Matches a log's rows, in game order, with earlier entries. Those from number `fresh` on came in with it."""

    def __init__(self, rows: list[TimedRow], origins: list[RowOrigin], source: LogIdentity, fresh: int) -> None:
        self._rows, self._origins, self._source, self._fresh = rows, origins, source, fresh

    def among(self, imported: list[RowEntry]) -> MatchedRows:
        self._respell_format_1([entry for entry in imported if not entry.source.name])
        found, first, last = MatchedRows(), self._origins[0].minute, self._origins[-1].minute
        covered: defaultdict[LogIdentity, list[RowEntry]] = defaultdict(list)
        for entry in imported:
            if first <= entry.origin.minute <= last:
                covered[entry.source].append(entry)
        own: list[RowEntry] = []
        akin = {entry.source for entry in imported if entry.source.name in ("", self._source.name)}
        for source, entries in covered.items():
            is_same, shares_rows = self._compare_with_log(source, entries)
            akin |= {source} if shares_rows else set()
            if is_same:
                own += entries
                found.serial = source.serial if source[:2] == self._source[:2] else found.serial
        found.own = self._paired(range(len(self._rows)), own, _EDITS)
        for moved, end in self._moved_inward(found.own, imported, {entry.source for entry in own}):
            found.own |= moved
            own += end
        taken = {entry.number for entry in found.own.values()}
        found.gone = [each for each in own if not (each.number in taken or each.corrected or each.withdrawn)]
        taken.update(entry.number for entry in own)
        self._look_elsewhere(found, [entry for entry in imported if entry.number not in taken], akin)
        return found

    def _moved_inward(
        self, own: Pairs, imported: list[RowEntry], sources: set[LogIdentity]
    ) -> list[tuple[Pairs, list[RowEntry]]]:
        """The first or last rows, where an edit of their times has left their entries outside the stretch.

        Old rows may also have been dropped, and like ones added below. So half of an end must be found again, and
        a first row only among the known ones.
        """
        standing = [entry for entry in imported if entry.source in sources and not (entry.undone or entry.corrected)]
        before = [entry for entry in standing if entry.origin.minute < self._origins[0].minute]
        after = [entry for entry in standing if entry.origin.minute > self._origins[-1].minute]
        ends: list[tuple[Pairs, list[RowEntry]]] = []
        taken = set(own)
        for end, rows in (after, len(self._rows)), (before, max(own, default=0)):
            new = [index for index in range(rows) if index not in taken] if end else []
            pairs = self._paired(new, end, [_but_for_time])
            # The days of routine before a row change with its day.
            if pairs and 2 * len(pairs) >= len(end):
                earliest = min(entry.position for entry in pairs.values())
                ends.append((pairs, [entry for entry in end if end is after or entry.position >= earliest]))
                taken.update(pairs)
        return ends

    def _look_elsewhere(self, found: MatchedRows, others: list[RowEntry], akin: set[LogIdentity]) -> None:
        new = [index for index in range(len(self._rows)) if index not in found.own]
        standing = [entry for entry in others if not entry.withdrawn]
        for index, entry in self._paired(new, standing, [exactly, _but_for_note]).items():
            # Two can be hurt alike in one minute, but nobody takes two rests in it.
            may_recur = isinstance(self._rows[index].request, requests.Damage | requests.Heal)
            is_sure = entry.origin.note == self._origins[index].note or not may_recur or not entry.source.name
            (found.told_elsewhere if is_sure else found.doubts)[index] = entry
        new = [index for index in new if index not in found.told_elsewhere and index not in found.doubts]
        found.own |= self._paired(new, [entry for entry in others if entry.withdrawn], [exactly])
        met = {entry.number for entry in (*found.told_elsewhere.values(), *found.doubts.values())}
        new = [index for index in new if index not in found.own]
        if new:
            first, last = self._rows[new[0]].minute - _FURTHEST_SLIP, self._rows[new[-1]].minute + _FURTHEST_SLIP
            near = [e for e in standing if e.source in akin and e.number not in met and first < e.origin.minute < last]
            for index, entry in self._paired(new, near, [_same_deed_and_time, _but_for_time]).items():
                if abs(entry.origin.minute - self._rows[index].minute) < _FURTHEST_SLIP:
                    found.doubts[index] = entry

    def _compare_with_log(self, source: LogIdentity, entries: list[RowEntry]) -> tuple[bool, bool]:
        """Whether these came from an earlier version of the log, and whether they share a telling row with it.

        A row of the whole party with no note tells nothing: everyone's log of that evening has it.
        """
        entries = sorted(entries, key=attrgetter("origin.minute"))
        first, last = entries[0].origin.minute, entries[-1].origin.minute
        pairs = self._paired(self._between(first - DAY, last + DAY), entries, _EDITS)
        alike = [i for i, entry in pairs.items() if _but_for_note(entry.origin) == _but_for_note(self._origins[i])]
        exact = {i for i in alike if pairs[i].origin.note == self._origins[i].note}
        idle = {i for i in alike if self._is_commonplace(i)}
        shared, telling, all_pair = len(exact - idle), len(entries) - len(idle), len(pairs) == len(entries)
        if entries[0].number >= self._fresh or source.author not in ("", self._source.author):
            is_same = False
        elif any(entry.origin.key for entry in pairs.values()):
            is_same = True
        elif source.name == self._source.name:
            keeps_ends = {first, last} <= {self._rows[i].minute for i in exact} and len(exact) > 1
            keeps_half = len(alike) > len(idle) and 2 * len(pairs) >= min(len(entries), len(self._rows))
            is_same = all_pair or keeps_ends or keeps_half or len(alike) == len(self._rows)
        elif all_pair:
            is_same = 2 * shared > telling or len(alike) - len(idle) == telling > 2 or bool(exact and not source.name)
        else:
            # Under another name, rows that only one has and rows that only the other has make two logs.
            adds_rows = any(index not in pairs for index in self._between(first, last))
            is_same = shared > 1 and (5 * shared >= 4 * telling if adds_rows else 2 * shared > telling)
        return is_same, shared > 0

    def _is_commonplace(self, index: int) -> bool:
        request = self._rows[index].request
        return not self._origins[index].note and not isinstance(request, requests.Note) and names_nobody(request)

    def _between(self, first: int, last: int) -> range:
        minute = attrgetter("minute")
        return range(bisect_left(self._rows, first, key=minute), bisect_right(self._rows, last, key=minute))

    def _paired(self, indices: Iterable[int], entries: Sequence[RowEntry], traits: list[MatchKey]) -> Pairs:
        pairs: Pairs = {}
        # Where there are fewer rows than entries, it is the undone ones whose rows were removed.
        entries = sorted(entries, key=attrgetter("undone"))
        for trait in traits:
            if not entries:
                break
            indices = [index for index in indices if index not in pairs]
            rows: defaultdict[Hashable, list[int]] = defaultdict(list)
            for index in indices:
                rows[trait(self._origins[index])].append(index)
            rows.pop(None, None)
            fitting: defaultdict[Hashable, list[RowEntry]] = defaultdict(list)
            left: list[RowEntry] = []
            for entry in entries:
                value = trait(entry.origin)
                (fitting[value] if value in rows and len(fitting[value]) < len(rows[value]) else left).append(entry)
            for value, equals in fitting.items():
                pairs.update(zip(rows[value], sorted(equals, key=attrgetter("position")), strict=False))
            entries = left
        return pairs

    def _respell_format_1(self, entries: list[RowEntry]) -> None:
        """Gives them the digests that their rows have today."""
        figures, notes = {}, {}
        for row, origin in zip(self._rows, self._origins, strict=True) if entries else ():
            for old in format_1_origins(row, origin):
                figures[old.deed, old.figures] = origin.deed, origin.figures
                notes[old] = origin.note
        for entry in entries:
            old = entry.origin
            entry.origin = RowOrigin(old.minute, *figures.get(old[1:3], old[1:3]), notes.get(old, old.note))
