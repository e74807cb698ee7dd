"""A campaign on a PostgreSQL server. The server holds the entries; each computer mirrors them in a file of its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from ledger.entry import is_of_later_format
from ledger.errors import BadInput, StorageError
from ledger.files import OWNER_ONLY, taken
from ledger.name_matching import caseless, name_from
from ledger.postgres_address import Address
from ledger.store import sqlite_errors
from ledger.store.entries import Entries, damaged_entry, parsed_entry
from ledger.store.postgres_format_version import with_header
from ledger.store.sqlite_file import FileStore

try:
    from ledger.store.postgres import Server, ServerConnection
except ImportError as missing:
    raise StorageError(
        "no_driver",
        "A campaign on PostgreSQL needs a driver. Install restledger with its postgres extra.",
    ) from missing


class SharedStore:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._server = Server(address)

    def __str__(self) -> str:
        return repr(self._address)

    @cached_property
    def name(self) -> str:
        """The campaign's name, as the server spells it."""
        wanted = self._address.campaign and name_from(self._address.campaign)
        with self._server.transaction() as session:
            if wanted and session.get(wanted, 1):
                return wanted
            names = session.campaigns()
        if wanted:
            return next((name for name in names if caseless(name) == caseless(wanted)), wanted)
        if not names:
            raise sqlite_errors.missing(self)
        if len(names) > 1:
            raise BadInput(
                "several_on_server",
                "The database has several campaigns: {names}. End the address with ?campaign=NAME.",
                names=", ".join(names),
            )
        return names[0]

    @cached_property
    def path(self) -> Path:
        key = sha256(f"{self._address.url} {self.name}".encode()).hexdigest()[:24]
        return user_cache_path("restledger", appauthor=False) / "mirrors" / f"{key}.campaign"

    def called(self, name: str) -> "SharedStore":
        return self if self._address.campaign else SharedStore(self._address._replace(campaign=name))

    def exists(self) -> bool:
        if not self._address.campaign:
            with self._server.transaction() as session:
                return bool(session.campaigns())
        return self.stamp() is not None

    def is_writable(self) -> bool:
        return True

    def stamp(self) -> bytes | None:
        name = self.name
        with self._server.transaction() as session:
            return session.last(name)

    @contextmanager
    def opened(self, *, write: bool) -> Iterator[Entries]:
        mirror = FileStore(self.path)
        # A backup takes its permissions from the mirror, whoever made that.
        with suppress(OSError):
            self.path.chmod(OWNER_ONLY)
        if write:
            with self._locked() as session:
                self._follow(session)
                with mirror.opened(write=True) as entries:
                    entries.send = partial(self._send, session, entries, entries.head)
                    yield entries
            return
        if not self._mirror_ends_with(self.stamp()):
            with self._locked() as session:
                self._follow(session)
        with mirror.opened(write=False) as entries:
            yield entries

    @contextmanager
    def created(self) -> Iterator[Entries]:
        with self._locked() as session, ExitStack() as mirror:
            if session.last(self.name):
                raise taken(self)
            entries = mirror.enter_context(self._new_mirror())
            entries.send = partial(self._send, session, entries, 0)
            yield entries
            # The server has the campaign by now, and the mirror can be fetched again.
            with suppress(StorageError):
                mirror.close()

    def first_differing(self) -> int | None:
        with self.opened(write=False) as entries, self._server.transaction() as session:
            pairs = zip(entries.stored(1, entries.head), session.after(self.name, 0), strict=False)
            return next((number for (number, _, own), theirs in pairs if own != theirs.state), None)

    def discard_read_model(self) -> None:
        with self._locked():
            self._set_mirror_aside()

    @contextmanager
    def _locked(self) -> Iterator[ServerConnection]:
        """A transaction that holds the campaign's lock.

        Writers take turns, as they do on a file. So do those who change a mirror.
        """
        name = self.name
        with self._server.transaction() as session:
            session.lock(f"campaign {caseless(name)}")
            yield session

    def _send(self, session: ServerConnection, entries: Entries, known: int) -> None:
        if (head := entries.head) > known:
            last = next(entries.stored(head, head))
            _, _, first = next(entries.stored(1, 1))
            header = with_header(first, entries.format)
            stored = entries.stored(known + 1, head)
            self._server.commit(session, self.name, stored, last, None if header == first else header)

    def _follow(self, session: ServerConnection) -> None:
        last = session.last(self.name)
        if last is None:
            raise sqlite_errors.missing(self)
        if self._mirror_ends_with(last):
            return
        first = session.get(self.name, 1)
        if first is None:
            raise damaged_entry(1)
        if is_of_later_format(first) or is_of_later_format(last):
            raise sqlite_errors.newer(self)
        is_same_campaign = False
        with suppress(StorageError), FileStore(self.path).opened(write=False) as entries:
            is_same_campaign = entries.head > 0 and _stored(entries, 1) == first
        with FileStore(self.path).opened(write=True) if is_same_campaign else self._new_mirror() as entries:
            if entries.head and session.get(self.name, entries.head) != _stored(entries, entries.head):
                raise StorageError(
                    "server_lost_entries",
                    "The server no longer has entry {number} as this computer saw it: it was restored or altered."
                    " This computer's copy is {path}. Export from it to keep those entries; move it away to go on.",
                    number=entries.head,
                    path=self.path,
                )
            for stored in session.after(self.name, entries.head):
                if is_of_later_format(stored.state):
                    raise sqlite_errors.newer(self)
                entry = parsed_entry(entries.head + 1, stored.state)
                if not entry.hash:
                    raise damaged_entry(entry.number)
                entries.append(entry)
            entries.commit()

    def _mirror_ends_with(self, last: bytes | None) -> bool:
        with suppress(StorageError), FileStore(self.path).opened(write=False) as entries:
            return last is not None and _stored(entries, entries.head) == last
        return False

    @contextmanager
    def _new_mirror(self) -> Iterator[Entries]:
        self._set_mirror_aside()
        with FileStore(self.path, OWNER_ONLY).created() as entries:
            yield entries

    def _set_mirror_aside(self) -> None:
        with sqlite_errors.explained(self.path):
            # It holds the secret entries too.
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            if self.path.exists():
                self.path.replace(self.path.with_suffix(".old"))


def _stored(entries: Entries, number: int) -> bytes | None:
    return next((state for _, _, state in entries.stored(number, number)), None)
