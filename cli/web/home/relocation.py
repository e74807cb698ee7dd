"""Moving a campaign from the documents to the local data folder, with its links.

At no point are there two that can be played on. A copy waits in a hidden folder until the original has been put among
its backups, and only then takes its place. `finish_moves` ends a move that was cut short, in one way or the other.
"""

from pathlib import Path

from cli.context import campaign_files
from cli.web.database import PageDatabase, place_of
from cli.web.home.campaign_folder import CampaignFolders
from ledger.errors import StorageError
from ledger.files import writing
from projections.campaign import Campaign
from projections.campaign_info import SUFFIX

_WAITING = ".moving"


def move(campaign: Campaign, folders: CampaignFolders, database: PageDatabase) -> Campaign:
    """Moves a campaign out of the documents, and returns it in its new place."""
    original, copy = campaign.path.absolute(), folders.folder / _WAITING / campaign.path.name
    with writing(folders.folder):
        copy.parent.mkdir(parents=True, exist_ok=True)
    campaign.backup(copy, overwrite=True)
    retired = _backup_path(copy, folders)
    with writing(retired):
        retired.parent.mkdir(parents=True, exist_ok=True)
        original.replace(retired)
        # SQLite keeps this file for as long as anyone has the campaign open, and it may hold their entry.
        if _is_in_use(original):
            retired.replace(original)
            copy.unlink()
            raise StorageError(
                "in_use", "{path} is in use, so it was not moved. Close whatever uses it, and try again.", path=original
            )
    return _put_in_place(copy, folders, database)


def finish_moves(folders: CampaignFolders, database: PageDatabase) -> None:
    """Completes or takes back each move that was cut short."""
    for copy in campaign_files(folders.folder / _WAITING):
        original = folders.documents / copy.name
        with writing(original):
            if original.exists():
                copy.unlink()
            elif _is_in_use(original) and (retired := _backup_path(copy, folders)).exists():
                retired.replace(original)
                copy.unlink()
            else:
                _put_in_place(copy, folders, database)


def _put_in_place(copy: Path, folders: CampaignFolders, database: PageDatabase) -> Campaign:
    retired = Campaign.in_file(_backup_path(copy, folders))
    # Something may have been recorded while it was being copied.
    if retired.exists() and retired.head_hash() != Campaign.in_file(copy).head_hash():
        retired.backup(copy, overwrite=True)
    moved = folders.in_folder(copy.name)
    if moved.exists():
        moved = folders.place_for(copy.stem)
    old, new = (f"{place_of(path)}#" for path in (folders.documents / copy.name, moved.path))
    database.move_places(old, new)
    with writing(moved.path):
        copy.rename(moved.path)
    return moved


def _is_in_use(path: Path) -> bool:
    return Path(f"{path}-wal").exists()


def _backup_path(copy: Path, folders: CampaignFolders) -> Path:
    """Where the original goes. With the hash in its name, it can replace only a file that has the same entries."""
    return folders.backups / copy.stem / f"before the move {Campaign.in_file(copy).head_hash()[:8]}{SUFFIX}"
