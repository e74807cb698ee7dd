"""Keeps importing the folder of a game at an online table, until the GM stops it."""

from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from threading import Event, Lock, Thread
from typing import NamedTuple

from platformdirs import user_data_path

from cli.formats.folder_follower import follow
from cli.language import language
from cli.web.change_notifier import ChangeNotifier
from cli.web.replies.errors import reasons
from ledger.errors import LedgerError
from projections.campaign import Campaign
from projections.imports.import_result import ImportResult
from projections.imports.vtt.find_game import MARKS


class WatchedFolder(NamedTuple):
    """The folder that is being imported. `trouble` is its last error, until something is recorded again."""

    folder: Path
    stop: Event
    trouble: LedgerError | None = None

    @property
    def reasons(self) -> list[str]:
        return reasons(self.trouble) if self.trouble else []


class FolderWatcher:
    """Imports one folder again whenever it changes, in a thread of its own."""

    def __init__(self, campaign: Campaign, notifier: ChangeNotifier) -> None:
        self._campaign, self._notifier = campaign, notifier
        self.followed: WatchedFolder | None = None
        self._thread: Thread | None = None
        self._lock = Lock()

    def start(self, folder: Path, party: list[str], encoding: str) -> ImportResult:
        """Starts to watch this folder in place of any other. Returns the first import, or raises its error."""
        first, followed, spoken = Future[ImportResult](), WatchedFolder(folder, Event()), language.get()

        def told(result: ImportResult | LedgerError) -> None:
            if isinstance(result, LedgerError) and not first.done():
                raise result
            self.followed = followed._replace(trouble=result if isinstance(result, LedgerError) else None)
            self._notifier.notify()
            if not first.done() and isinstance(result, ImportResult):
                first.set_result(result)

        def run() -> None:
            language.set(spoken)
            try:
                follow(self._campaign, folder, followed.stop, told, party, encoding=encoding)
            except Exception as error:
                if first.done():
                    raise
                first.set_exception(error)
            finally:
                self.followed = None
                self._notifier.notify()

        with self._lock:
            self._end()
            self._thread = Thread(target=run, daemon=True)
            self._thread.start()
            return first.result()

    def stop(self) -> None:
        """Stops watching. Nothing more is recorded once this returns."""
        with self._lock:
            self._end()

    def _end(self) -> None:
        if followed := self.followed:
            followed.stop.set()
        if self._thread:
            self._thread.join()


def usual_folders() -> Iterator[Path]:
    """The games in the places where Foundry VTT and Fantasy Grounds keep them unless told otherwise."""
    foundry = user_data_path("FoundryVTT", appauthor=False) / "Data" / "worlds"
    grounds = user_data_path("Fantasy Grounds", "SmiteWorks", roaming=True) / "campaigns"
    for place in (foundry, grounds):
        yield from sorted(found.parent for mark in MARKS for found in place.glob(f"*/{mark}"))
