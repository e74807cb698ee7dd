"""The view's tables exactly as stored, for checking them against the entries."""

from collections.abc import Iterator, Sequence
from typing import Any

from ledger.store.view import DamagedView, View

Row = tuple[Any, ...]

_HASH_CHARACTERS = 64
_ORDERS = {
    "timeline": "number",
    "correction_links": "correction, target",
    "checkpoints": "minute, place",
    "changed_values": "minute, place",
    "findings": "minute, place, rowid",
}


def stored_rows(view: View, table: str) -> Iterator[Row]:
    return view.query(f"SELECT * FROM {table} ORDER BY {_ORDERS[table]}")


def indexes_agree(view: View) -> bool:
    return bool(view.query("PRAGMA integrity_check(1)").fetchone()[0] == "ok")


def remembered_head(view: View) -> tuple[int, str] | None:
    """The number and hash that the last entry had when the view last followed it, under any release."""
    try:
        row = view.query("SELECT notification_id, stamp FROM tracking, view_stamp WHERE application_name = 'view'")
        number, stamp = row.fetchone() or (None, None)
    except DamagedView:
        return None
    return (number, stamp[-_HASH_CHARACTERS:]) if isinstance(number, int) and isinstance(stamp, str) else None


class DryView(View):
    """Collects the rows that would be written, so that the code which fills the view also says what it should hold."""

    def __init__(self, view: View) -> None:
        super().__init__(view.entries)
        self._rows: dict[str, list[Row]] = {}

    def put(self, table: str, row: Sequence[object]) -> None:
        self._rows.setdefault(table, []).append(tuple(row))

    def take(self, table: str) -> list[Row]:
        return self._rows.pop(table, [])
