"""Tables for what the projections work out. Their contents are opaque here."""

from collections.abc import Iterable, Iterator
from zlib import crc32

from ledger.game_order import Position
from ledger.store.read_model import DamagedReadModel, ReadModel

_RANGE = "(minute, place) > (?, ?) AND (minute, place) <= (?, ?)"


class CheckpointRows:
    def __init__(self, model: ReadModel) -> None:
        self.model = model

    def put(self, position: Position, state: bytes, changed_values: Iterable[str] = ()) -> None:
        """Stores a checkpoint. `changed_values` are those that changed since the checkpoint before."""
        self.model.put("checkpoints", (*position, state, _checksum(position, state)))
        for value in changed_values:
            self.model.put("changed_values", (*position, value))

    def at(self, position: Position) -> bytes:
        found = self._one("= (?, ?)", position)
        if found is None:
            raise DamagedReadModel
        return found[1]

    def before(self, position: Position) -> tuple[Position, bytes] | None:
        return self._one("< (?, ?) ORDER BY minute DESC, place DESC", position)

    def after(self, position: Position) -> tuple[Position, bytes] | None:
        return self._one("> (?, ?) ORDER BY minute, place", position)

    def last_change(self, value: str, until: Position) -> Position | None:
        """The latest checkpoint up to `until` in whose stretch the value changed."""
        found: Position | None = self.model.query(
            "SELECT minute, place FROM changed_values WHERE value = ? AND (minute, place) <= (?, ?)"
            " ORDER BY minute DESC, place DESC LIMIT 1",
            value,
            *until,
        ).fetchone()
        return found

    def clear(self, after: Position, until: Position) -> None:
        for table in ("checkpoints", "changed_values", "findings"):
            self.model.query(f"DELETE FROM {table} WHERE {_RANGE}", *after, *until)

    def put_finding(self, position: Position, entry: int, problem: bool, finding: bytes) -> None:
        self.model.put("findings", (*position, entry, problem, finding, _checksum(position, finding)))

    def findings(self, after: Position, until: Position, *, only_problems: bool = False) -> Iterator[bytes]:
        wanted = f"problem AND {_RANGE}" if only_problems else _RANGE
        statement = f"SELECT minute, place, finding, crc FROM findings WHERE {wanted} ORDER BY minute, place, rowid"
        return (_checked(*row)[1] for row in self.model.query(statement, *after, *until))

    def entries_with_problems(self, after: Position, until: Position) -> set[int]:
        statement = f"SELECT entry FROM findings WHERE problem AND {_RANGE}"
        return {entry for (entry,) in self.model.query(statement, *after, *until)}

    def _one(self, comparison: str, position: Position) -> tuple[Position, bytes] | None:
        statement = f"SELECT minute, place, state, crc FROM checkpoints WHERE (minute, place) {comparison} LIMIT 1"
        row = self.model.query(statement, *position).fetchone()
        return None if row is None else _checked(*row)


def _checked(minute: int, place: str, content: object, crc: int) -> tuple[Position, bytes]:
    if not isinstance(content, bytes) or _checksum((minute, place), content) != crc:
        raise DamagedReadModel
    return (minute, place), content


def _checksum(position: Position, content: bytes) -> int:
    return crc32(content, crc32(repr(tuple(position)).encode()))
