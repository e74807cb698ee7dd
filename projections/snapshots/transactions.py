"""Transactions on a campaign, with its read model up to date. The file is closed again after each.

`work` is called again if it finds the read model damaged, once that has been rebuilt.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from ledger.errors import StorageError
from ledger.store import Store
from ledger.store.backup import scratch_copy
from ledger.store.entries import Entries
from ledger.store.read_model import DamagedReadModel, ReadModel
from ledger.store.sqlite_errors import damaged
from projections.snapshots.checkpoints import bring_up_to_date
from projections.snapshots.code_stamp import code_stamp

T = TypeVar("T")


def inspect(store: Store, work: Callable[[ReadModel], T]) -> T:
    with store.opened(write=False) as entries:
        return work(ReadModel(entries))


def read(store: Store, work: Callable[[ReadModel], T]) -> T:
    def attempt(rebuild: bool) -> T:
        if not rebuild:
            with store.opened(write=False) as entries:
                model = ReadModel(entries)
                if entries.head and model.followed(code_stamp()) == entries.head:
                    return work(model)
        return _written(store, work, store.is_writable(), rebuild)

    return _retrying_after_rebuild(store, attempt)


def write(store: Store, work: Callable[[ReadModel], T], *, keep: bool = True, rebuild: bool = False) -> T:
    """Runs `work` in a write transaction. Commits if it returns, unless `keep` is false."""
    return _retrying_after_rebuild(store, lambda again: _written(store, work, keep, rebuild or again))


def create(store: Store, work: Callable[[ReadModel], T], *, keep: bool = True) -> T:
    with store.created() as entries:
        model = ReadModel(entries)
        model.reset()
        return _done(entries, work(model), keep)


def _retrying_after_rebuild(store: Store, attempt: Callable[[bool], T]) -> T:
    """Runs `attempt`, and again if the read model turns out to be damaged.

    `attempt` is told whether to rebuild the read model.
    """
    try:
        try:
            with suppress(DamagedReadModel):
                return attempt(False)
            return attempt(True)
        except StorageError as error:
            if error.code != "damaged" or not store.is_writable():
                raise
        store.discard_read_model()
        return attempt(True)
    except DamagedReadModel as error:
        raise damaged(store.path, "view") from error


def _written(store: Store, work: Callable[[ReadModel], T], keep: bool, rebuild: bool) -> T:
    with store.opened(write=True) if keep or store.is_writable() else _private_copy(store) as entries:
        model = ReadModel(entries)
        bring_up_to_date(model, rebuild=rebuild)
        return _done(entries, work(model), keep)


@contextmanager
def _private_copy(store: Store) -> Iterator[Entries]:
    with store.opened(write=False) as source, scratch_copy(source) as entries:
        yield entries


def _done(entries: Entries, result: T, keep: bool) -> T:
    if keep:
        entries.commit()
    return result
