"""Where the GM's campaigns are, and what a new one's file is called."""

import re
import unicodedata
from itertools import count
from pathlib import Path

from platformdirs import user_documents_path

from cli.context import campaign_files
from cli.web.keyring import place_of
from ledger.errors import StorageError
from projections.campaign import SUFFIX, Campaign

FOLDER = "Restledger"
BACKUPS = "Backups"

# A letter may take four bytes, of the 255 that a file's name has.
_NAME_LETTERS = 50
# Windows keeps these for devices, whatever the suffix. The demo has a file of its own.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]|demo", re.IGNORECASE)


class Shelf:
    """The campaign that was `named`, those in the current folder, and those in the documents, where new ones go."""

    def __init__(self, named: Campaign | None = None) -> None:
        self.folder, self._named = user_documents_path() / FOLDER, named
        self.place = place_of(named.path if named else Path())

    def campaigns(self) -> list[Campaign]:
        found = [Campaign.in_file(path) for folder in (Path(), self.folder) for path in campaign_files(folder)]
        return list({each.path.resolve(): each for each in [*found, *filter(None, [self._named])]}.values())

    def backups_of(self, campaign: Campaign) -> Path | None:
        """A campaign that the GM keeps elsewhere is theirs to back up."""
        is_ours = not campaign.is_shared and campaign.path.absolute().parent.resolve() == self.folder.resolve()
        return self.folder / BACKUPS / campaign.name if is_ours else None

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
            *(path.stem for path in campaign_files(self.folder)),
            *(path.name for path in self.folder.glob(f"{BACKUPS}/*")),
        ]
        taken, stem = {unicodedata.normalize("NFC", name).casefold() for name in known}, safe_name(title)
        names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
        return self.in_folder(next(name for name in names if name.casefold() not in taken) + SUFFIX)


def safe_name(title: str) -> str:
    """One that every system takes, and that leads to no other folder."""
    words = re.findall(r"[\w()'-]+", unicodedata.normalize("NFC", title))
    name = " ".join(words)[:_NAME_LETTERS].strip(" -")
    return f"{name} campaign".lstrip() if not name or _RESERVED.fullmatch(name) else name
