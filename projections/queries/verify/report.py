"""Checks the chain, then the stored state; and rebuilds the stored state if that alone is wrong."""

from contextlib import suppress
from itertools import takewhile

from msgspec import Struct

from ledger import events
from ledger.errors import StorageError
from ledger.store import Store
from ledger.store.read_model import DamagedReadModel, ReadModel
from ledger.store.read_model_inspection import remembered_head
from ledger.store.timeline_rows import TimelineRows
from projections.queries.verify.chain import EVERY_NUMBER, Chain, Fault, checked_chain
from projections.queries.verify.stored_state import Part, disagreeing_parts, misread_entries
from projections.snapshots import transactions
from projections.snapshots.code_stamp import code_stamp
from projections.snapshots.history import no_such_entry


class Verification(Struct):
    """The result of `verify`.

    The first `entries` entries are sound; `head` is the hash of the last, or None if there is a `fault`.
    `disagreements` are the parts of the stored state that a replay does not give. It is None if they were not
    compared: after a fault, for the ledger as it once stood, or where the stored state is `outdated`.
    """

    entries: int
    head: str | None
    fault: Fault | None = None
    disagreements: list[Part] | None = None
    outdated: bool = False
    rebuilt: bool = False

    @property
    def ok(self) -> bool:
        return not self.fault and not self.disagreements


def verify(store: Store, known_at: int | None = None) -> Verification:
    """Checks the entries and the stored state.

    After a fault nothing is rebuilt, since the stored state is then evidence of what the entries said.
    """
    result = transactions.inspect(store, lambda model: _inspected(model, known_at))
    if (differing := store.first_differing()) and differing <= (known_at or differing):
        if not result.fault:
            return Verification(differing - 1, None, Fault(differing, "altered"))
        # The fault is in the mirror, which the server can replace.
        store.discard_read_model()
        result = transactions.inspect(store, lambda model: _inspected(model, known_at))
    if (result.disagreements or result.outdated) and store.is_writable():
        if result.disagreements == ["indexes"]:
            store.discard_read_model()
        transactions.write(store, lambda _model: None, rebuild=True)
        result.rebuilt = True
    return result


def _inspected(model: ReadModel, known_at: int | None) -> Verification:
    chain = checked_chain(model.entries, min(known_at or EVERY_NUMBER, EVERY_NUMBER))
    if fault := _placed(model, chain.fault) if chain.fault else _hidden_fault(model, chain, known_at):
        return Verification(fault.entry - 1, None, fault)
    if known_at is not None and known_at != chain.length:
        raise no_such_entry(known_at, model.entries.head)
    result = Verification(chain.length, chain.head)
    if next(model.entries.stored(chain.length + 1, EVERY_NUMBER), None):
        return result
    result.outdated = model.followed(code_stamp()) != chain.length
    if not result.outdated:
        result.disagreements = disagreeing_parts(model)
    return result


def _placed(model: ReadModel, fault: Fault) -> Fault:
    """The fault, at the entry that was really changed.

    A link also breaks when the entry before it is rewritten with a fresh hash. The timeline may tell which.
    """
    if fault.code == "altered_or_previous":
        witnessed = _first_changed(model, fault.entry)
        if witnessed:
            return Fault(witnessed, "altered" if witnessed == fault.entry else "rehashed")
        remembered = remembered_head(model)
        stored = model.entries.get(fault.entry)
        if stored and remembered and remembered[0] == fault.entry and remembered[1] != stored.hash:
            return Fault(fault.entry, "altered")
    return fault


def _hidden_fault(model: ReadModel, chain: Chain, known_at: int | None) -> Fault | None:
    """A fault that only the read model shows.

    A chain that was cut short, or hashed anew to its end, is sound in itself; the read model remembers another.
    """
    number, remembered = remembered_head(model) or (0, "")
    if number > chain.length:
        return None if known_at == chain.length else Fault(chain.length + 1, "missing")
    entry = model.entries.get(number)
    if entry is None or entry.hash == remembered:
        return None
    witnessed = _first_changed(model, number)
    return Fault(witnessed, "rehashed") if witnessed else Fault(number, "rewritten")


def _first_changed(model: ReadModel, last: int) -> int | None:
    """The first entry up to `last` that the stored timeline remembers otherwise.

    One that was corrected proves nothing, since it may be its correction that was changed.
    """
    rows = TimelineRows(model)
    # Either witness may be damaged too, and then has nothing to add.
    with suppress(DamagedReadModel, StorageError, ValueError, KeyError):
        for number in takewhile(lambda number: number <= last, misread_entries(model, last)):
            item = rows.get(number)
            rest = [item.event.rest] if item and isinstance(item.event, events.Spend) else []
            if item and not rows.corrections_of([number, *rest]):
                return number
    return None
