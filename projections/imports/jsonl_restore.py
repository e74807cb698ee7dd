"""Importing a JSONL export."""

import os
from collections.abc import Callable
from contextlib import suppress
from io import UnsupportedOperation
from typing import BinaryIO

import msgspec

from ledger import events
from ledger.errors import BadInput, StorageError
from ledger.files import keep_as_private
from ledger.jsonl_archive import read_archive
from ledger.store.read_model import ReadModel
from projections.engine.rules.consistency_checks import checked_rule_set
from projections.engine.rules.model import RuleSet
from projections.snapshots.checkpoints import bring_up_to_date
from projections.snapshots.history import calendar_of


def restore(model: ReadModel, archive: BinaryIO, done: Callable[[int], object] | None) -> range:
    """Appends the entries that the campaign lacks. The chain makes sure that the two share one past."""
    entries = model.entries
    known = entries.head
    if not known:
        # An export that is held in memory has no permissions.
        with suppress(UnsupportedOperation):
            keep_as_private(entries.path, os.fstat(archive.fileno()))
    archive.seek(0)
    for entry, event in read_archive(archive):
        if done and not entry.number % 500:
            done(archive.tell())
        if entry.number > known:
            check_adoption(entry.number, event)
            entries.append(entry)
        elif (own := entries.get(entry.number)) is None or own.hash != entry.hash:
            raise BadInput(
                "other_history",
                "The export and this campaign differ from entry {number} on. Import it as a new campaign.",
                number=entry.number,
            )
    bring_up_to_date(model)
    return range(known + 1, entries.head + 1)


def check_adoption(number: int, event: events.Event) -> None:
    event = event.fact if isinstance(event, events.Amend) else event
    try:
        if isinstance(event, events.Adoption):
            checked_rule_set(event.rules)
            msgspec.convert(event.rules, RuleSet)
        if isinstance(event, events.New):
            calendar_of(event)
    except (msgspec.MsgspecError, StorageError) as error:
        raise BadInput(
            "bad_archive_rules",
            "Entry {number} of the export has rules or a calendar that cannot be used. Export it again.",
            number=number,
        ) from error
