"""Moving a campaign from the documents to the local data folder, with its links.

At no point are there two that can be played on. A copy waits in a hidden folder until the original has been put among
its backups, and only then takes its place. `finish_moves` ends a move that was cut short, in one way or the other.
"""

from pathlib import Path

from cli.context import campaign_files
from cli.web.database import Keyring, place_of
from cli.web.home.campaign_folder import Shelf
from ledger.errors import StorageError
from ledger.files import writing
from projections.campaign import Campaign
from projections.campaign_info import SUFFIX

_WAITING = ".moving"


def move(campaign: Campaign, shelf: Shelf, keyring: Keyring) -> Campaign:
    """Returns it in its new place."""
    original, copy = campaign.path.absolute(), shelf.folder / _WAITING / campaign.path.name
    with writing(shelf.folder):
        copy.parent.mkdir(parents=True, exist_ok=True)
    campaign.backup(copy, overwrite=True)
    retired = _retired(copy, shelf)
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
    return _put_in_place(copy, shelf, keyring)


def finish_moves(shelf: Shelf, keyring: Keyring) -> None:
    for copy in campaign_files(shelf.folder / _WAITING):
        original = shelf.documents / copy.name
        with writing(original):
            if original.exists():
                copy.unlink()
            elif _is_in_use(original) and (retired := _retired(copy, shelf)).exists():
                retired.replace(original)
                copy.unlink()
            else:
                _put_in_place(copy, shelf, keyring)


def _put_in_place(copy: Path, shelf: Shelf, keyring: Keyring) -> Campaign:
    retired = Campaign.in_file(_retired(copy, shelf))
    # Something may have been recorded while it was being copied.
    if retired.exists() and retired.head_hash() != Campaign.in_file(copy).head_hash():
        retired.backup(copy, overwrite=True)
    moved = shelf.in_folder(copy.name)
    if moved.exists():
        moved = shelf.place_for(copy.stem)
    old, new = (f"{place_of(path)}#" for path in (shelf.documents / copy.name, moved.path))
    for table in ("links", "revoked", "settings"):
        statement = f"UPDATE OR REPLACE {table} SET place = ? || substr(place, ?) WHERE instr(place, ?) = 1"
        keyring.run(statement, new, len(old) + 1, old)
    with writing(moved.path):
        copy.rename(moved.path)
    return moved


def _is_in_use(path: Path) -> bool:
    return Path(f"{path}-wal").exists()


def _retired(copy: Path, shelf: Shelf) -> Path:
    """Where the original goes. With the hash in its name, it can replace only a file that has the same entries."""
    return shelf.backups / copy.stem / f"before the move {Campaign.in_file(copy).head_hash()[:8]}{SUFFIX}"
