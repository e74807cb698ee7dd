"""Transactions on a campaign, with its view up to date. The file is closed again after each.

`work` is called again if it finds the view damaged, once that has been rebuilt.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from ledger.errors import StorageError
from ledger.store import Store
from ledger.store.copies import scratch_copy
from ledger.store.entries import Entries
from ledger.store.failures import damaged
from ledger.store.view import DamagedView, View
from projections.checkpoints import bring_up_to_date, code_stamp

T = TypeVar("T")


def inspect(store: Store, work: Callable[[View], T]) -> T:
    with store.opened(write=False) as entries:
        return work(View(entries))


def read(store: Store, work: Callable[[View], T]) -> T:
    def attempt(rebuild: bool) -> T:
        if not rebuild:
            with store.opened(write=False) as entries:
                view = View(entries)
                if entries.head and view.followed(code_stamp()) == entries.head:
                    return work(view)
        return _written(store, work, store.is_writable(), rebuild)

    return _mending(store, attempt)


def write(store: Store, work: Callable[[View], T], *, keep: bool = True, rebuild: bool = False) -> T:
    """Commits if `work` returns, unless `keep` is false."""
    return _mending(store, lambda again: _written(store, work, keep, rebuild or again))


def create(store: Store, work: Callable[[View], T], *, keep: bool = True) -> T:
    with store.created() as entries:
        view = View(entries)
        view.reset()
        return _done(entries, work(view), keep)


def _mending(store: Store, attempt: Callable[[bool], T]) -> T:
    """`attempt` is told whether to rebuild the view."""
    try:
        try:
            with suppress(DamagedView):
                return attempt(False)
            return attempt(True)
        except StorageError as error:
            if error.code != "damaged" or not store.is_writable():
                raise
        store.discard_view()
        return attempt(True)
    except DamagedView as error:
        raise damaged(store.path, "view") from error


def _written(store: Store, work: Callable[[View], T], keep: bool, rebuild: bool) -> T:
    with store.opened(write=True) if keep or store.is_writable() else _private_copy(store) as entries:
        view = View(entries)
        bring_up_to_date(view, rebuild=rebuild)
        return _done(entries, work(view), keep)


@contextmanager
def _private_copy(store: Store) -> Iterator[Entries]:
    with store.opened(write=False) as source, scratch_copy(source) as entries:
        yield entries


def _done(entries: Entries, result: T, keep: bool) -> T:
    if keep:
        entries.commit()
    return result
