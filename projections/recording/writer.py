"""Appending entries, with the read model kept in step."""

import os
import time
from functools import cached_property

from msgspec import convert

from ledger import events, limits
from ledger.entry import Entry
from ledger.name_matching import bounded
from ledger.store.read_model import ReadModel
from ledger.time_shifts import Shifts
from ledger.timeline import Changes
from ledger.validation import bad_value, validated
from projections.campaign_info import CampaignInfo
from projections.engine.state import State
from projections.snapshots.checkpoints import Projector
from projections.snapshots.history import History, info_of


class Writer:
    """Appends entries inside a transaction. It judges nothing, and leaves the folding to its caller."""

    def __init__(self, model: ReadModel, *, together: bool) -> None:
        self.model, self.entries = model, model.entries
        self.history = History(model)
        self.timeline = self.history.timeline
        self.first = self.next_number
        self.batch = self.first if together else None
        self.projector = Projector(model, self.timeline, empty=self.first == 1)

    @property
    def next_number(self) -> int:
        return self.entries.head + 1

    @property
    def state(self) -> State:
        """The state now. Do not change it."""
        return self.projector.fold.state

    @property
    def info(self) -> CampaignInfo:
        fold = self.projector.fold
        return info_of(self.history.beginning, self.history.calendar, fold.state, fold, fold.state.now)

    @cached_property
    def login(self) -> str:
        return (os.environ.get("USER") or os.environ.get("USERNAME") or "").encode(errors="replace").decode()

    def so_far(self) -> History:
        """The history with what has been recorded so far. It is good until the next entry."""
        self.projector.save()
        return History(self.model)

    def append(
        self, event: events.Event, by: str, typed: str, origin: str, recorded: str = "", shifts: Shifts | None = None
    ) -> Changes:
        """Appends an event as the next entry. Returns the earlier entries that now read differently."""
        return self.put(*self.next_entry(event, by, typed, origin, recorded, shifts))

    def next_entry(
        self, event: events.Event, by: str, typed: str, origin: str, recorded: str = "", shifts: Shifts | None = None
    ) -> tuple[Entry, events.Event]:
        """The entry that would hold this event, and the event as it will be read back. Fold that one."""
        event = validated(event)
        try:
            origin, recorded = convert((origin or "", recorded or ""), tuple[str, str])
        except ValueError as error:
            raise bad_value(event, error) from error
        recorded = recorded or time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        entry = Entry(self.entries.head + 1, event.topic, events.stored_form(event), recorded, shifts=shifts)
        entry.by = bounded(by, limits.NAME_CHARACTERS) if by else self.login
        entry.typed, entry.origin = bounded(typed, limits.LINE_CHARACTERS), origin
        return entry, event

    def put(self, entry: Entry, event: events.Event) -> Changes:
        """Appends an entry that has its number, its author and its time already."""
        entry.batch = self.batch
        self.entries.append(entry)
        return self.timeline.add(entry, event)
