"""What an importer is given, and what it hands back. Ordering, recognising, preview and consent are not its work."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ledger import limits
from ledger.errors import LedgerError
from projections.campaign_info import CampaignInfo
from projections.imports.log_rows import RowLocation, TimedRow
from projections.imports.messages import Message
from projections.imports.sheets import SheetReading
from projections.imports.vtt.game_record import GameRecord

_OPENING_BYTES = 200_000
# It may follow a byte order mark, and be in UTF-16.
_JSON = re.compile(rb'[\s\0\xef\xbb\xbf\xff\xfe]*(?:\{|\[[\s\0]*[\[\]{"])')


class SourceFile(NamedTuple):
    """A file that is brought in. `encoding` is what the GM says of its text, if anything.

    `path` only names it, unless it `is_on_disk`: then the files beside it may be read too.
    """

    path: Path
    file: BinaryIO
    encoding: str = ""
    is_on_disk: bool = False

    def opening(self) -> bytes:
        self.file.seek(0)
        return self.file.read(_OPENING_BYTES)

    def content(self) -> bytes:
        """The file's bytes, up to one more than any reader takes."""
        self.file.seek(0)
        return self.file.read(limits.LOG_MEGABYTES * 2**20 + 1)

    def opens_like_json(self) -> bool:
        return bool(_JSON.match(self.opening()))


class BadRow(NamedTuple):
    place: RowLocation
    error: LedgerError


class LogFile(NamedTuple):
    """A log of things that happened. `read` yields its rows in any order, with any remarks, and may be called again.

    `size` is about how many there are. Only one that `marks_secrets` can make a secret entry public again.
    `party` reads the sheets that come with it, for a campaign that has nobody yet.
    """

    path: Path
    read: Callable[[CampaignInfo], Iterable[TimedRow | BadRow | Message]]
    size: int = 0
    marks_secrets: bool = False
    encoding: str = ""
    party: Callable[[], list[SheetReading]] = list


class Archive(NamedTuple):
    """A whole campaign as JSONL, to restore or to merge. One that was no export was a campaign's own file."""

    path: Path
    file: BinaryIO
    is_export: bool = True


Importable = SheetReading | LogFile | GameRecord | Archive


class Importer(NamedTuple):
    """Recognises and reads one kind of file.

    Each module of `importers` sets `IMPORTER`; a low `rank` is asked first.
    """

    identify: Callable[[SourceFile], bool]
    extract: Callable[[SourceFile], Iterable[Importable]]
    rank: int = 0
