"""A backup from each day of play."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from threading import Event, Thread

from cli.language import _, language
from cli.output import warn
from cli.presentation.errors import reason_lines
from cli.web.home.campaign_folder import CampaignFolders
from ledger.errors import LedgerError
from projections.campaign import Campaign
from projections.campaign_info import SUFFIX

DAYS_KEPT = 10
RENEWED_AFTER_SECONDS = 300

_LOOK_SECONDS = 2


def back_up(campaign: Campaign, folder: Path, day: date) -> bool:
    """Makes or renews that day's backup, unless nothing was played since the last. Returns whether it did."""
    pattern = f"????-??-??{SUFFIX}"
    for newest in sorted(folder.glob(pattern))[-1:]:
        with suppress(LedgerError):
            if Campaign.in_file(newest).head_hash() == campaign.head_hash():
                return False
    folder.mkdir(parents=True, exist_ok=True)
    made = folder / f"{day}{SUFFIX}"
    campaign.backup(made, overwrite=True)
    others = sorted(set(folder.glob(pattern)) - {made}, reverse=True)
    for old in others[DAYS_KEPT - 1 :]:
        old.unlink()
    return True


@contextmanager
def backing_up(folders: CampaignFolders, open_campaigns: Callable[[], Iterable[Campaign]]) -> Iterator[None]:
    """Backs up the open campaigns while the block runs: soon after a day's first entry, every few minutes of play, and
    at the end.
    """
    stopped, terminal_language = Event(), language.get()
    due: dict[Path, float] = {}
    stamps: dict[Path, object] = {}

    def look() -> None:
        for campaign in open_campaigns():
            folder = folders.backups_of(campaign)
            if stamps.get(folder) == (stamp := _stamp_of(campaign)):
                continue
            if stopped.is_set() or time.monotonic() >= due.get(folder, 0):
                stamps[folder] = stamp
                if _back_up_or_warn(campaign, folder):
                    due[folder] = time.monotonic() + RENEWED_AFTER_SECONDS

    def keep_looking() -> None:
        language.set(terminal_language)
        while not stopped.wait(_LOOK_SECONDS):
            look()

    thread = Thread(target=keep_looking, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
        look()


def _stamp_of(campaign: Campaign) -> object:
    """The campaign's stamp, or None while its file or server is out of reach."""
    try:
        return campaign.stamp()
    except (LedgerError, OSError):
        return None


def _back_up_or_warn(campaign: Campaign, folder: Path) -> bool:
    try:
        return back_up(campaign, folder, date.today())
    except (LedgerError, OSError) as error:
        reasons = reason_lines(error) if isinstance(error, LedgerError) else [str(error.strerror)]
        warn([_("Today's backup in {path} was not made.").format(path=folder), *reasons])
        return True
