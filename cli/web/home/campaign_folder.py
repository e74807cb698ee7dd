"""Where the GM's campaigns are, and what a new one's file is called."""

import re
import unicodedata
from hashlib import sha256
from itertools import count
from pathlib import Path

from platformdirs import user_data_path, user_documents_path

from cli.context import campaign_files
from cli.web.database import place_of
from ledger.errors import StorageError
from projections.campaign import Campaign
from projections.campaign_info import SUFFIX

FOLDER = "Restledger"
BACKUPS = "Backups"

# A letter may take four bytes, of the 255 that a file's name has.
_NAME_LETTERS = 50
# Windows keeps these for devices, whatever the suffix. The demo has a file of its own.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]|demo", re.IGNORECASE)


class CampaignFolders:
    """Finds the GM's campaigns: the one that was `named`, those in the current folder, and the page's own.

    New ones go into the local `folder`: the `documents` are often synced, which a live SQLite file does not survive.
    Those hold the `backups`, and the campaigns of earlier releases until they are moved.
    """

    def __init__(self, named: Campaign | None = None) -> None:
        self.folder, self.named = user_data_path("restledger", appauthor=False) / "campaigns", named
        self.documents = user_documents_path() / FOLDER
        self.backups = self.documents / BACKUPS
        self.is_current_folder = Path().resolve() == self.folder.resolve()
        # The two folders are one home, with one port and one start page.
        here = self.documents if self.is_current_folder else Path()
        self.place = place_of(named.path if named else here)

    def campaigns(self) -> list[Campaign]:
        folders = Path(), self.folder, self.documents
        found = [Campaign.in_file(path) for folder in folders for path in campaign_files(folder)]
        return list({each.path.resolve(): each for each in [*found, *filter(None, [self.named])]}.values())

    def is_in_documents(self, campaign: Campaign) -> bool:
        return _lies_in(campaign, self.documents) and not campaign.path.is_symlink()

    def backups_of(self, campaign: Campaign) -> Path:
        """The folder of a campaign's backups. One that is kept elsewhere has a mark of its place after its name."""
        if _lies_in(campaign, self.documents):
            has_namesake = (self.folder / campaign.path.name).exists()
            return self.backups / (campaign.name + " (documents)" * has_namesake)
        if _lies_in(campaign, self.folder):
            return self.backups / campaign.name
        return self.backups / f"{safe_name(campaign.name)} ({sha256(place_of(campaign.path).encode()).hexdigest()[:6]})"

    def in_folder(self, name: str) -> Campaign:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                "no_folder",
                "The folder for campaigns, {path}, cannot be used: {reason}. Check its permissions.",
                path=self.folder,
                reason=error.strerror,
            ) from error
        return Campaign.in_file(self.folder / name)

    def place_for(self, title: str) -> Campaign:
        """A file that no campaign has, or had: the backups of one that was deleted are not to be pushed out."""
        known = [
            *(path.stem for folder in (self.folder, self.documents) for path in campaign_files(folder)),
            *(path.name for path in self.backups.glob("*")),
        ]
        taken, stem = {unicodedata.normalize("NFC", name).casefold() for name in known}, safe_name(title)
        names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
        return self.in_folder(next(name for name in names if name.casefold() not in taken) + SUFFIX)


def _lies_in(campaign: Campaign, folder: Path) -> bool:
    return not campaign.is_shared and campaign.path.absolute().parent.resolve() == folder.resolve()


def safe_name(title: str) -> str:
    """A file name for this title that every system takes, and that leads to no other folder."""
    words = re.findall(r"[\w()'-]+", unicodedata.normalize("NFC", title))
    name = " ".join(words)[:_NAME_LETTERS].strip(" -")
    return f"{name} campaign".lstrip() if not name or _RESERVED.fullmatch(name) else name
