"""What a format of export declares."""

from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from cli.formats.exports.selection import Selection


class Exporter(NamedTuple):
    """One format. The page offers it under its `description`, which is marked with `N_`; a lower `rank` comes first.

    `restorable` says that `import` makes a campaign of it again, if it is whole.
    """

    extension: str
    media_type: str
    description: str
    write: Callable[[Selection, BinaryIO], None]
    rank: int = 5
    restorable: bool = False
