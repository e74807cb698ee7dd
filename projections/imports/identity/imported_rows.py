"""The entries that earlier imports recorded, and what has become of each."""

import re
from functools import cache

from msgspec import Struct

from ledger import events
from ledger.corrections import Corrections
from ledger.game_order import Position
from ledger.timeline import CORRECTION_TOPICS, Timeline
from projections.import_origins import LogIdentity, RowOrigin, parse_row_origin


class RowEntry(Struct, gc=False):
    """An entry that was imported from a row, as it stands today.

    `origin` is that of its row's latest version. `parent` is the rest of hit dice, or the camp of a wake.
    """

    number: int
    origin: RowOrigin
    source: LogIdentity
    position: Position
    parent: int | None
    undone: bool
    # By the GM, whose word then stands against the file's.
    corrected: bool = False
    # Undone with the whole of its import. Importing it again restores it, so that no redo can double it.
    withdrawn: bool = False
    # By the GM, and not just by a shift.
    moved: bool = False

    @property
    def is_out_of_place(self) -> bool:
        """Whether the GM has taken it from among its neighbours in the file."""
        return self.moved or (self.undone and not self.withdrawn)


def imported_entries(timeline: Timeline) -> list[RowEntry]:
    """The entries imported from rows, except those that an import has undone because their rows are gone."""
    entries: dict[int, RowEntry] = {}
    by_imports: dict[int, tuple[RowOrigin, LogIdentity] | None] = {}
    batches: dict[int, int | None] = {}
    for stored, number, batch, undone, minute, place, topic, parent in timeline.rows.origins():
        parsed = parse_row_origin(stored, batch)
        if topic in CORRECTION_TOPICS:
            by_imports[number] = parsed
        elif parsed:
            entries[number] = RowEntry(number, *parsed, (minute, place), parent, bool(undone), corrected=bool(undone))
            batches[number] = batch
    if not entries:
        return []
    corrections = Corrections(timeline.corrections_since(entries))
    undos = {by: each for own in corrections.of.values() for by, each in own if isinstance(each, events.Undo)}

    @cache
    def withdraws(by: int, batch: int | None) -> bool:
        undo = undos[by]
        if undo.who or batch is None or not set(undo.targets).issuperset(timeline.rows.batch_of(batch)):
            return False
        # An import of one row is told from that row only by whether the GM named it.
        entry = timeline.entries.get(by)
        return len(undo.targets) > 1 or not (entry and re.search(rf"\b{batch}\b", entry.typed))

    for number in entries.keys() & corrections.of.keys():
        entry, standing, in_force = entries[number], corrections.of[number], corrections.undos_of(number)
        if in_force.keys() & by_imports.keys():
            del entries[number]
            continue
        entry.origin, entry.source = next(
            filter(None, (by_imports.get(by) for by, _ in standing)), (entry.origin, entry.source)
        )
        whole = [withdraws(by, batches[number]) for by in in_force]
        entry.withdrawn = bool(whole) and all(whole)
        entry.corrected = ((entry.undone or bool(whole)) and not entry.withdrawn) or any(
            # An import's undo that is no longer in force was taken back by the GM.
            by in by_imports if by in undos else by not in by_imports and not isinstance(correction, events.Redo)
            for by, correction in standing
        )
        entry.moved = any(
            isinstance(correction, events.Move) or (isinstance(correction, events.Amend) and correction.moved)
            for by, correction in standing
            if by not in by_imports
        )
    return list(entries.values())
