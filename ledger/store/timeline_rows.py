"""The timeline table: every entry as it reads today, indexed in game order."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any
from zlib import crc32

import msgspec

from ledger.corrections import Item
from ledger.events import Correction, Event, Rest, Spend, parse_event, stored_form
from ledger.order import BEGINNING, END, Position
from ledger.store.view import DamagedView, View

_ITEM = "SELECT number, topic, event, undone, crc, minute, place FROM timeline"
_IN_LIST = "IN (SELECT value FROM json_each(?))"
_json = msgspec.json.encode


class TimelineRows:
    def __init__(self, view: View) -> None:
        self.view = view

    def add(self, item: Item, fields: dict[str, Any], batch: int | None, origin: str) -> None:
        self.view.put("timeline", (item.number, *_columns(item, fields), batch, origin))
        if isinstance(item.event, Correction):
            for target in item.event.targets:
                self.view.put("correction_links", (target, item.number))

    def update(self, item: Item) -> None:
        self.view.query(
            "UPDATE timeline SET (minute, place, topic, event, crc, folds, undone, who, parent) = (?,?,?,?,?,?,?,?,?)"
            " WHERE number = ?",
            *_columns(item, stored_form(item.event)),
            item.number,
        )

    def get(self, number: int) -> Item | None:
        return next(self._items("WHERE number = ?", number), None)

    def facts(self, after: Position, until: Position, last: int) -> Iterator[tuple[int, Event]]:
        """The entries up to number `last` that stand and are no corrections, in game order."""
        items = self._items(
            "INDEXED BY timeline_order WHERE (minute, place) > (?, ?) AND (minute, place) <= (?, ?)"
            " AND number <= ? AND folds ORDER BY minute, place",
            *after,
            *until,
            last,
        )
        return (item[:2] for item in items)

    def in_game_order(
        self,
        last: int,
        after: Position = BEGINNING,
        until: Position = END,
        *,
        backwards: bool = False,
        topics: Collection[str] = (),
        who: Collection[str] = (),
    ) -> Iterator[Item]:
        direction = "DESC" if backwards else "ASC"
        # The index by kind wins for the rare kinds, such as sessions; common kinds are near anyway.
        index = "timeline_topic" if topics and self._rare(topics) else "timeline_order"
        filters, values = _filters(topics, who)
        return self._items(
            f"INDEXED BY {index} WHERE (minute, place) > (?, ?) AND (minute, place) <= (?, ?) AND number <= ?"
            f" {filters} ORDER BY minute {direction}, place {direction}",
            *after,
            *until,
            last,
            *values,
        )

    def newest_standing(self, last: int, topics: Collection[str] = (), who: Collection[str] = ()) -> Iterator[Item]:
        filters, values = _filters(topics, who)
        index = "INDEXED BY timeline_topic" if len(topics) == 1 else "NOT INDEXED"
        return self._items(f"{index} WHERE number <= ? AND NOT undone {filters} ORDER BY number DESC", last, *values)

    def numbered(self, first: int, last: int) -> Iterator[Item]:
        return self._items("WHERE number BETWEEN ? AND ? ORDER BY number", first, last)

    def children(self, parents: Iterable[int]) -> list[int]:
        """The hit dice of these rests, and the rests that end these camps."""
        return self._numbers(f"SELECT number FROM timeline WHERE parent {_IN_LIST}", _listed(parents))

    def corrections_of(self, targets: Iterable[int]) -> list[int]:
        statement = f"SELECT DISTINCT correction FROM correction_links WHERE target {_IN_LIST} ORDER BY 1"
        return self._numbers(statement, _listed(targets))

    def batch_of(self, number: int) -> list[int]:
        """Every entry of the run or import that this one came with; just itself if it came alone."""
        (batch,) = self.view.query("SELECT batch FROM timeline WHERE number = ?", number).fetchone()
        if batch is None:
            return [number]
        return self._numbers("SELECT number FROM timeline WHERE number >= ?1 AND batch = ?1", batch)

    def origins(self) -> Iterator[tuple[str, int, int | None, int]]:
        """Origin, number, batch and whether it is undone, for each imported entry."""
        return self.view.query("SELECT origin, number, batch, undone FROM timeline WHERE origin <> ''")

    def minutes_after(self, number: int, latest: int) -> list[int]:
        """When the facts recorded after this entry happened; any that are later count as `latest`."""
        statement = "SELECT DISTINCT MIN(minute, ?) FROM timeline NOT INDEXED WHERE number > ? AND folds"
        return self._numbers(statement, latest, number)

    def numbers_after(self, number: int, topics: Collection[str]) -> list[int]:
        filters, values = _filters(topics, ())
        return self._numbers(f"SELECT number FROM timeline WHERE number > ? {filters}", number, *values)

    def _rare(self, topics: Collection[str]) -> bool:
        filters, values = _filters(topics, ())
        return not self._numbers(f"SELECT number FROM timeline WHERE 1 {filters} LIMIT 1 OFFSET 2000", *values)

    def _numbers(self, statement: str, *values: object) -> list[int]:
        return [number for (number,) in self.view.query(statement, *values)]

    def _items(self, clauses: str, *values: object) -> Iterator[Item]:
        try:
            for number, topic, json, undone, crc, minute, place in self.view.query(f"{_ITEM} {clauses}", *values):
                event = parse_event(topic, json)
                # The minute and the place come from the index, which has no checksum of its own.
                if crc32(json, number + undone) != crc or event.at != minute or event.order != place:
                    raise DamagedView
                yield Item(number, event, bool(undone))
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedView from error


def _columns(item: Item, fields: dict[str, Any]) -> tuple[object, ...]:
    event = item.event
    kind = type(event)
    parent = fields["rest"] if kind is Spend else fields.get("camp") if kind is Rest else None
    folds = not item.undone and "targets" not in fields
    # Names hold no line breaks, so these delimit them.
    who = "\n" + "\n".join(event.who) + "\n"
    json = _json(fields)
    crc = crc32(json, item.number + item.undone)
    return event.at, event.order, event.topic, json, crc, int(folds), int(item.undone), who, parent


def _filters(topics: Collection[str], who: Collection[str]) -> tuple[str, list[str]]:
    clauses = f"AND topic IN ({', '.join('?' * len(topics))})" if topics else ""
    if who:
        clauses += f" AND ({' OR '.join(['instr(who, ?)'] * len(who))})"
    return clauses, [*topics, *(f"\n{key}\n" for key in who)]


def _listed(numbers: Iterable[int]) -> str:
    return _json(list(numbers)).decode()
