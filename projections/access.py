"""Transactions on a campaign, with its view up to date. The file is closed again after each."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ledger.errors import StorageError
from ledger.store import file
from ledger.store.entries import Entries
from ledger.store.view import DamagedView, View
from projections.checkpoints import bring_up_to_date, code_stamp

T = TypeVar("T")


def inspect(path: Path, work: Callable[[View], T]) -> T:
    with file.opened(path, write=False) as entries:
        return work(View(entries))


def read(path: Path, work: Callable[[View], T]) -> T:
    """`work` runs again if it finds the view damaged."""
    with file.opened(path, write=False) as entries:
        view = View(entries)
        try:
            if entries.head and view.followed(code_stamp()) == entries.head:
                return work(view)
            damaged = False
        except DamagedView:
            damaged = True
    return write(path, work, keep=file.is_writable(path), rebuild=damaged)


def write(path: Path, work: Callable[[View], T], *, keep: bool = True, rebuild: bool = False) -> T:
    """Commits if `work` returns, unless `keep` is false. `work` runs again if it finds the view damaged."""
    try:
        with file.opened(path, write=True) if keep or file.is_writable(path) else file.scratch_copy(path) as entries:
            view = View(entries)
            bring_up_to_date(view, rebuild=rebuild)
            return _done(entries, work(view), keep)
    except DamagedView as error:
        if rebuild:
            raise StorageError(
                "unusable_view", "{path} is damaged beyond rebuilding. Restore a backup.", path=path
            ) from error
    return write(path, work, keep=keep, rebuild=True)


def create(path: Path, work: Callable[[View], T], *, keep: bool = True) -> T:
    with file.created(path) as entries:
        view = View(entries)
        view.reset()
        return _done(entries, work(view), keep)


def backup(view: View, path: Path, *, overwrite: bool) -> int:
    file.copy(view.entries, path, overwrite=overwrite)
    return view.entries.head


def _done(entries: Entries, result: T, keep: bool) -> T:
    if keep:
        entries.commit()
    return result
