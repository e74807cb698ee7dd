"""The read model's tables exactly as stored, for checking them against the entries."""

from collections.abc import Iterator, Sequence
from typing import Any

from ledger.store.read_model import DamagedReadModel, ReadModel

Row = tuple[Any, ...]

_HASH_CHARACTERS = 64
_ORDERS = {
    "timeline": "number",
    "correction_links": "correction, target",
    "shifts": "number",
    "checkpoints": "minute, place",
    "changed_values": "minute, place",
    "findings": "minute, place, rowid",
}


def stored_rows(model: ReadModel, table: str) -> Iterator[Row]:
    return model.query(f"SELECT * FROM {table} ORDER BY {_ORDERS[table]}")


def indexes_agree(model: ReadModel) -> bool:
    return bool(model.query("PRAGMA integrity_check(1)").fetchone()[0] == "ok")


def remembered_head(model: ReadModel) -> tuple[int, str] | None:
    """The number and hash that the last entry had when the read model last followed it, under any release."""
    try:
        row = model.query("SELECT notification_id, stamp FROM tracking, view_stamp WHERE application_name = 'view'")
        number, stamp = row.fetchone() or (None, None)
    except DamagedReadModel:
        return None
    return (number, stamp[-_HASH_CHARACTERS:]) if isinstance(number, int) and isinstance(stamp, str) else None


class DryReadModel(ReadModel):
    """Collects the rows that would be written, so that the code that fills the tables says what they should hold."""

    def __init__(self, model: ReadModel) -> None:
        super().__init__(model.entries)
        self._rows: dict[str, list[Row]] = {}

    def put(self, table: str, row: Sequence[object]) -> None:
        self._rows.setdefault(table, []).append(tuple(row))

    def take(self, table: str) -> list[Row]:
        return self._rows.pop(table, [])
