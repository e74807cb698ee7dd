"""Where entries are kept: a campaign file, or a PostgreSQL server."""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from ledger.postgres_address import Address, is_address
from ledger.store.entries import Entries
from ledger.store.sqlite_file import FileStore


class Store(Protocol):
    """A place that holds a campaign. As text, it is what `store_at` takes, without any password."""

    @property
    def path(self) -> Path:
        """The file on this computer."""

    @property
    def name(self) -> str: ...

    def exists(self) -> bool: ...

    def is_writable(self) -> bool: ...

    def stamp(self) -> Hashable:
        """A value that is cheap to ask for, and differs once anything has been recorded."""

    def called(self, name: str) -> "Store":
        """The place for a new campaign of this name, if this one leaves the name open."""

    def opened(self, *, write: bool) -> AbstractContextManager[Entries]:
        """Opens the entries in one transaction, which is rolled back unless the caller commits."""

    def created(self) -> AbstractContextManager[Entries]:
        """A new campaign, which appears only once the caller has committed it whole."""

    def first_differing(self) -> int | None:
        """The first entry that this computer holds otherwise than the server, if there is a server."""

    def discard_read_model(self) -> None:
        """Removes a read model that is too damaged to be dropped in the ordinary way."""


def store_at(place: str | Path) -> Store:
    if not is_address(str(place)):
        return FileStore(Path(place))
    from ledger.store.postgres_mirror import SharedStore

    return SharedStore(Address.parse(str(place)))
