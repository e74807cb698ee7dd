"""The timeline table: every entry as it reads today, indexed in game order."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any
from zlib import crc32

import msgspec

from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.events import DECODERS, Correction, Damage, Event, stored_form
from ledger.game_order import BEGINNING, END, Position
from ledger.name_matching import plain_name
from ledger.store.entries import IN_LIST, listed
from ledger.store.read_model import HAS_TEXT, OPENS_SESSION, DamagedReadModel, ReadModel

DRAIN = "afflict drain"

_ITEM = "SELECT number, topic, event, undone, crc, minute, place FROM timeline"
_ORDER = {False: "ORDER BY minute, place", True: "ORDER BY minute DESC, place DESC"}
_RECENT_ENTRIES = 64
_json = msgspec.json.encode


class TimelineRows:
    def __init__(self, model: ReadModel) -> None:
        self.model = model
        self._common: set[frozenset[str]] = set()

    def add(self, item: CorrectedEntry, fields: dict[str, Any], entry: Entry) -> None:
        self.model.put("timeline", (item.number, *_columns(item, fields), entry.batch, entry.origin))
        if entry.shifts:
            self.model.put("shifts", (item.number, min(entry.shifts.ranges)[0]))
        if isinstance(item.event, Correction):
            for target in item.event.targets:
                self.model.put("correction_links", (target, item.number))
        if item.event.secret or ("event" in fields and fields["event"].get("secret")):
            self.model.put("secrets", (item.number, item.event.topic))

    def update(self, item: CorrectedEntry) -> None:
        self.model.query(
            "UPDATE timeline SET (minute, place, topic, event, crc, folds, undone, who, parent, name)"
            " = (?,?,?,?,?,?,?,?,?,?) WHERE number = ?",
            *_columns(item, stored_form(item.event)),
            item.number,
        )

    def update_times(self, items: Iterable[CorrectedEntry]) -> None:
        """Like `update`, for many entries that differ only in their times."""
        rows = (
            (event.at, event.order, json := _json(event), crc32(json, number + undone), number)
            for number, event, undone in items
        )
        self.model.update("UPDATE timeline SET minute = ?, place = ?, event = ?, crc = ? WHERE number = ?", rows)

    def get(self, number: int) -> CorrectedEntry | None:
        return next(self._items("WHERE number = ?", number), None)

    def several(self, numbers: Iterable[int]) -> dict[int, CorrectedEntry]:
        return {item.number: item for item in self._items(f"WHERE number {IN_LIST}", listed(numbers))}

    def facts(self, after: Position, until: Position, last: int) -> Iterator[tuple[int, Event]]:
        """The entries up to number `last` that stand and are no corrections, in game order."""
        # As with names, two columns must agree before a row is passed over.
        items = self._walk(after, until, last, "AND (folds OR NOT (undone OR instr(event, ?)))", b'"targets":')
        return ((number, event) for number, event, undone in items if not undone and not isinstance(event, Correction))

    def in_game_order(
        self,
        last: int,
        after: Position = BEGINNING,
        until: Position = END,
        *,
        backwards: bool = False,
        topics: Collection[str] = (),
        who: Collection[str] = (),
    ) -> Iterator[CorrectedEntry]:
        filters, values = _filters(topics, who)
        # The index by kind wins for the rare kinds, such as sessions; common kinds are near anyway.
        # It reads every entry of those kinds, which is not worth it for a single minute.
        if topics and after[0] != until[0] and self._rare(topics):
            items = self._items(
                "INDEXED BY timeline_topic WHERE (minute, place) > (?, ?) AND (minute, place) <= (?, ?)"
                f" AND number <= ? {filters} {_ORDER[backwards]}",
                *after,
                *until,
                last,
                *values,
            )
        else:
            items = self._walk(after, until, last, filters, *values, backwards=backwards)
        return _naming(who, items)

    def newest_standing(
        self, last: int, topics: Collection[str] = (), who: Collection[str] = ()
    ) -> Iterator[CorrectedEntry]:
        filters, values = _filters(topics, who)
        clauses = f"WHERE number > ? AND number <= ? AND NOT undone {filters} ORDER BY number DESC"
        # What is wanted is usually recent, and the index by kind would first sort every entry of these kinds.
        older = last - _RECENT_ENTRIES
        yield from _naming(who, self._items(f"NOT INDEXED {clauses}", older, last, *values))
        index = "INDEXED BY timeline_topic" if len(topics) == 1 or (topics and self._rare(topics)) else "NOT INDEXED"
        yield from _naming(who, self._items(f"{index} {clauses}", 0, older, *values))

    def sessions(self, until: Position, last: int) -> list[int]:
        """The `session` entries that stand, in game order. Only an index is read."""
        return self._numbers(
            f"SELECT number FROM timeline INDEXED BY timeline_sessions WHERE {OPENS_SESSION}"
            f" AND (minute, place) <= (?, ?) AND number <= ? {_ORDER[False]}",
            *until,
            last,
        )

    def numbered(self, first: int, last: int) -> Iterator[CorrectedEntry]:
        return self._items("WHERE number BETWEEN ? AND ? ORDER BY number", first, last)

    def children(self, parents: Iterable[int]) -> list[int]:
        """The hit dice of these rests, and the rests that end these camps."""
        return self._numbers(f"SELECT number FROM timeline WHERE parent {IN_LIST}", listed(parents))

    def named(self, names: Iterable[str]) -> list[int]:
        """The entries whose `indexed_name` is one of these."""
        return self._numbers(f"SELECT number FROM timeline WHERE name {IN_LIST}", _json(list(names)).decode())

    def corrections_of(self, targets: Iterable[int]) -> list[int]:
        statement = f"SELECT DISTINCT correction FROM correction_links WHERE target {IN_LIST} ORDER BY 1"
        return self._numbers(statement, listed(targets))

    def with_shifts(self, after: int, last: int, reaching: int) -> list[int]:
        """The entries with after < number <= last that have shifted an entry up to the number `reaching`."""
        return self._numbers(
            "SELECT number FROM shifts WHERE number > ? AND number <= ? AND first <= ?", after, last, reaching
        )

    def last_with_order_between(
        self, low: str, high: str, until: Position, but: Iterable[int]
    ) -> CorrectedEntry | None:
        """Of the facts up to `until` with low < order < high, the one that happens last. `but` are left out."""
        clauses = "INDEXED BY timeline_order WHERE (minute, place) <= (?, ?) AND +place > ? AND +place < ? AND folds"
        return next(
            self._items(f"{clauses} AND number NOT {IN_LIST} {_ORDER[True]} LIMIT 1", *until, low, high, listed(but)),
            None,
        )

    def is_corrected_by(self, target: int, topics: Collection[str]) -> bool:
        filters, values = _filters(topics, ())
        statement = (
            f"SELECT number FROM timeline INDEXED BY timeline_topic WHERE number > ? {filters}"
            " AND EXISTS (SELECT 1 FROM correction_links WHERE target = ?1 AND correction = number) LIMIT 1"
        )
        return bool(self._numbers(statement, target, *values))

    def has_secrets(self) -> bool:
        return bool(self._numbers("SELECT number FROM secrets LIMIT 1"))

    def secrets(self, topics: Collection[str]) -> list[int]:
        """The entries of these kinds that were recorded as secret. An amendment is so if its fact is."""
        filters, values = _filters(topics, ())
        return self._numbers(f"SELECT number FROM secrets WHERE 1 {filters}", *values)

    def possible_secrets(self) -> list[int]:
        """The entries that were recorded as secret, or have a correction that was."""
        return self._numbers(
            "SELECT number FROM secrets UNION ALL SELECT target FROM correction_links"
            " WHERE correction IN (SELECT number FROM secrets)"
        )

    def corrected_secrets(self, topics: Collection[str], first: int, last: int) -> list[int]:
        """The entries from `first` to `last` with a correction of these kinds, where either was recorded as secret."""
        filters, values = _filters(topics, ())
        return self._numbers(
            "SELECT DISTINCT target FROM correction_links WHERE target BETWEEN ? AND ?"
            " AND EXISTS (SELECT 1 FROM secrets WHERE number IN (target, correction))"
            f" AND EXISTS (SELECT 1 FROM timeline NOT INDEXED WHERE number = correction {filters})",
            first,
            last,
            *values,
        )

    def batch_of(self, number: int) -> list[int]:
        """Every entry of the run or import that this one came with; just itself if it came alone."""
        (batch,) = self.model.query("SELECT batch FROM timeline WHERE number = ?", number).fetchone()
        if batch is None:
            return [number]
        return self._numbers("SELECT number FROM timeline WHERE number >= ?1 AND batch = ?1", batch)

    def origins(self) -> Iterator[tuple[str, int, int | None, int, int, str, str, int | None]]:
        """The origin of each imported entry, and what is known of it without reading its event."""
        return self.model.query(
            "SELECT origin, number, batch, undone, minute, place, topic, parent FROM timeline WHERE origin <> ''"
        )

    def minutes_after(self, number: int, latest: int) -> list[int]:
        """When the facts recorded after this entry happened; any that are later count as `latest`."""
        statement = "SELECT DISTINCT MIN(minute, ?) FROM timeline NOT INDEXED WHERE number > ? AND folds"
        return self._numbers(statement, latest, number)

    def numbers_after(self, number: int, topics: Collection[str]) -> list[int]:
        filters, values = _filters(topics, ())
        return self._numbers(f"SELECT number FROM timeline WHERE number > ? {filters}", number, *values)

    def texts(self, field: str, topics: Collection[str]) -> list[tuple[str, list[int]]]:
        """Each `source` or `title` in the entries of these kinds that stand, with those entries."""
        filters, values = _filters(topics, ())
        rows = self.model.query(
            "SELECT json_extract(CAST(event AS TEXT), ?) AS text, json_group_array(number) FROM timeline"
            f" INDEXED BY timeline_texts WHERE folds {filters} AND {HAS_TEXT} AND text <> '' GROUP BY text",
            f"$.{field}",
            *values,
        )
        return [(str(text), msgspec.json.decode(numbers)) for text, numbers in rows]

    def positions_of(self, numbers: Iterable[int]) -> list[Position]:
        return self.model.query(
            f"SELECT minute, place FROM timeline WHERE number {IN_LIST}", listed(numbers)
        ).fetchall()

    def _rare(self, topics: Collection[str]) -> bool:
        if (kinds := frozenset(topics)) in self._common:
            return False
        filters, values = _filters(topics, ())
        if self._numbers(f"SELECT number FROM timeline WHERE 1 {filters} LIMIT 1 OFFSET 2000", *values):
            self._common.add(kinds)
        return kinds not in self._common

    def _numbers(self, statement: str, *values: object) -> list[int]:
        numbers = [number for (number,) in self.model.query(statement, *values)]
        if not set(map(type, numbers)) <= {int}:
            raise DamagedReadModel
        return numbers

    def _walk(
        self, after: Position, until: Position, last: int, filters: str, *values: object, backwards: bool = False
    ) -> Iterator[CorrectedEntry]:
        """Reads rows through an index, and checks that the index is sound.

        A damaged index hides rows by starting late, stopping early or repeating one in place of another.

        So the rows just outside both ends are read and checked too, and the order must be strict.
        """
        start, stop = (until, after) if backwards else (after, until)
        ahead, behind = ("<=", ">") if backwards else (">", "<=")
        indexed = "INDEXED BY timeline_order WHERE (minute, place)"
        list(self._items(f"{indexed} {behind} (?, ?) {_ORDER[not backwards]} LIMIT 1", *start))
        previous = END if backwards else after
        for item in self._items(
            f"{indexed} {ahead} (?, ?) AND ((minute, place) {ahead} (?, ?) OR number NOT BETWEEN ? AND ? {filters})"
            f" {_ORDER[backwards]}",
            *start,
            *stop,
            last + 1,
            self.model.entries.head,
            *values,
        ):
            position = item.event.position
            if position >= previous if backwards else position <= previous:
                raise DamagedReadModel
            if not after < position <= until:
                return
            previous = position
            yield item

    def _items(self, clauses: str, *values: object) -> Iterator[CorrectedEntry]:
        try:
            for number, topic, json, undone, crc, minute, place in self.model.query(f"{_ITEM} {clauses}", *values):
                event = DECODERS[topic](json)
                # The minute and the place come from the index, which has no checksum of its own.
                if crc32(json, number + undone) != crc or event.at != minute or event.order != place:
                    raise DamagedReadModel
                yield CorrectedEntry(number, event, bool(undone))
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedReadModel from error


def indexed_name(event: Event) -> str | None:
    """The name by which `named` finds an entry: its own, made plain, or `DRAIN` for a hit that drains."""
    if type(event) is Damage:
        return DRAIN if event.drain else None
    return plain_name(name) if (name := getattr(event, "name", None)) else None


def _columns(item: CorrectedEntry, fields: dict[str, Any]) -> tuple[object, ...]:
    event = item.event
    kind = event.kind
    parent = fields["rest"] if kind == "spend" else fields.get("camp") if kind == "rest" else None
    folds = not item.undone and "targets" not in fields
    # Names hold no line breaks, so these delimit them.
    who = "\n" + "\n".join(event.who) + "\n"
    json = _json(fields)
    crc = crc32(json, item.number + item.undone)
    return event.at, event.order, event.topic, json, crc, int(folds), int(item.undone), who, parent, indexed_name(event)


def _filters(topics: Collection[str], who: Collection[str]) -> tuple[str, list[object]]:
    clauses = f"AND topic IN ({', '.join('?' * len(topics))})" if topics else ""
    if who:
        # Asking both columns means that damage to either shows the row, whose checksum then decides.
        clauses += f" AND ({' OR '.join(['instr(who, ?) OR instr(event, ?)'] * len(who))})"
    return clauses, [*topics, *(spelling for key in who for spelling in (f"\n{key}\n", _json(key)))]


def _naming(who: Collection[str], items: Iterator[CorrectedEntry]) -> Iterator[CorrectedEntry]:
    return (item for item in items if any(key in item.event.who for key in who)) if who else items
