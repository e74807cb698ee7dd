"""Knowing a row again when its file comes back grown, reordered or saved another way."""

from collections.abc import Collection, Iterable
from hashlib import blake2s
from typing import NamedTuple

from msgspec.structs import asdict, replace

from ledger.text import caseless
from projections.fields import fields_of
from projections.requests import Request


class Origin(NamedTuple):
    """Digests of who did what, of its figures, and of its note. An entry keeps all four, and no text."""

    minute: int
    deed: str
    figures: str
    note: str

    def __str__(self) -> str:
        return f"{self.minute}:{self.deed}:{self.figures}:{self.note}"


def digest(text: str) -> str:
    return blake2s(caseless(text).encode(errors="replace"), digest_size=5).hexdigest() if text else ""


def figures_of(request: Request) -> str:
    bare = replace(request, note="", secret=False, by="")
    # Only what is given, so that a field added in a later release changes no digest.
    given = {name: value for name, value in asdict(bare).items() if value and name != "who"}
    for name, field in fields_of(type(request)).items():
        if field.kind in ("characters", "list") and isinstance(given.get(name), tuple):
            given[name] = ",".join(given[name])
    return digest(" ".join(f"{name}={given[name]}" for name in sorted(given)))


class Imported:
    """The rows that earlier imports recorded, less those met again in this file.

    An entry that was undone singly stays known, so it does not come back; an import undone whole is forgotten.
    """

    def __init__(self, rows: Iterable[tuple[str, int, int | None, int]]) -> None:
        self._unmet: dict[str, list[tuple[str, str, int, int | None, int]]] = {}
        self._standing: set[int | None] = set()
        for origin, number, batch, undone in rows:
            if origin.count(":") == 3:
                deed, figures, note = origin.rsplit(":", 2)
                self._unmet.setdefault(deed, []).append((figures, note, number, batch, undone))
                if not undone:
                    self._standing.add(batch)

    def meet(self, origin: Origin, notes_that_minute: Collection[str]) -> bool:
        """A note may have been reworded since; but an entry whose note is still in the file is left to that row."""
        unmet = self._unmet.get(f"{origin.minute}:{origin.deed}")
        if not unmet:
            return False
        same = (each for each in unmet if each[0] == origin.figures and each[3] in self._standing)
        found = next((each for each in same if each[1] == origin.note or each[1] not in notes_that_minute), None)
        if found:
            unmet.remove(found)
        return found is not None

    def edited_from(self, origin: Origin) -> int | None:
        """Once every row has been met: an entry that this new row may be a correction of."""
        unmet = self._unmet.get(f"{origin.minute}:{origin.deed}", ())
        return next((number for _, _, number, _, undone in unmet if not undone), None)
