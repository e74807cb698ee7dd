"""Transactions on a PostgreSQL server, through eventsourcing's recorder. Each campaign is one stream."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import islice

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import DictRow, dict_row

from ledger.address import Address, bad_address
from ledger.errors import StorageError
from ledger.store.connections import LOCK_WAIT_SECONDS
from ledger.store.failures import busy

TABLE = "restledger_entries"

_PAGE = 1000
# Both sides give up on a silent peer within half a minute, so that nobody waits on a dead laptop's lock.
_DEFAULTS = {
    **{"application_name": "restledger", "connect_timeout": 10, "tcp_user_timeout": 30_000},
    **{"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3},
}
_SETTINGS = (
    f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'; SET tcp_user_timeout = 30000;"
    " SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)

Stored = tuple[int, str, bytes]


class _JoinedDatastore(PostgresDatastore):
    """Runs the recorder in the caller's transaction. The library's own would retry a write that may have arrived."""

    def __init__(self, connection: psycopg.Connection[DictRow], schema: str) -> None:
        super().__init__("", "", "", "", "", schema=schema, originator_id_type="text")
        self.connection = connection

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        yield self.connection


class Session:
    def __init__(self, address: Address) -> None:
        try:
            given = conninfo_to_dict(address.url)
        except psycopg.ProgrammingError:
            raise bad_address() from None
        details = make_conninfo("", **(_DEFAULTS | given | address.secrets))  # type: ignore[arg-type]
        self.connection = psycopg.connect(details, autocommit=True, row_factory=dict_row, client_encoding="utf8")
        weakref.finalize(self, self.connection.close)
        self.connection.execute(_SETTINGS)
        schema = self._value("SELECT coalesce(current_schema(), '')")
        self._recorder = PostgresAggregateRecorder(
            _JoinedDatastore(self.connection, str(schema)), events_table_name=TABLE
        )

    def begin(self) -> None:
        # Whatever the server's default, a writer must see what was committed while it waited for the lock.
        self.connection.execute("BEGIN ISOLATION LEVEL READ COMMITTED")

    def lock(self, name: str) -> None:
        """Until the transaction ends."""
        key = int.from_bytes(sha256(f"restledger {name}".encode()).digest()[:8], signed=True)
        self._value("SELECT pg_advisory_xact_lock(%s)", key)

    def campaigns(self) -> list[str]:
        if not self.has_table():
            return []
        rows = self.connection.execute(f"SELECT originator_id FROM {TABLE} WHERE originator_version = 1 ORDER BY 1")
        return [row["originator_id"] for row in rows]

    def has_table(self) -> bool:
        return self._value("SELECT to_regclass(%s)", TABLE) is not None

    def last(self, stream: str) -> bytes | None:
        found = self._recorder.select_events(stream, desc=True, limit=1) if self.has_table() else ()
        return found[0].state if found else None

    def get(self, stream: str, number: int) -> bytes | None:
        found = self._recorder.select_events(stream, gt=number - 1, lte=number) if self.has_table() else ()
        return found[0].state if found else None

    def after(self, stream: str, number: int) -> Iterator[StoredEvent]:
        while page := self._recorder.select_events(stream, gt=number, limit=_PAGE):
            yield from page
            number = page[-1].originator_version

    def insert(self, stream: str, stored: Iterator[Stored]) -> None:
        self._create_table()
        while page := [StoredEvent(stream, *row) for row in islice(stored, _PAGE)]:
            self._recorder.insert_events(page)

    def _create_table(self) -> None:
        datastore = self._recorder.datastore
        if not self.has_table():
            self.lock("tables")
            datastore.register_type_adapters()
            table, row_type = self._recorder.sql_create_statements
            for statement in [table] if datastore.psycopg_type_adapters else [table, row_type]:
                self.connection.execute(statement)
        datastore.register_type_adapters()

    def _value(self, statement: str, *values: object) -> object:
        return next(iter(self.connection.execute(statement, values).fetchall()[0].values()))


class Server:
    """Keeps connections between transactions, for the prompt and the page."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._idle: list[Session] = []

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """It is rolled back unless the caller commits."""
        try:
            session = self._begun()
            try:
                yield session
            except BaseException:
                session.connection.close()
                raise
        except psycopg.errors.LockNotAvailable as error:
            raise busy(self._address) from error
        except psycopg.Error as error:
            raise self._failure(error) from None
        with suppress(psycopg.Error):
            session.connection.rollback()
            self._idle.append(session)

    def commit(self, session: Session, stream: str, stored: Iterator[Stored], last: Stored) -> None:
        """If the connection is lost on the way, asks on a new one whether the entries arrived."""
        session.lock(f"commit {stream}")
        session.insert(stream, stored)
        try:
            session.connection.commit()
        except psycopg.OperationalError:
            session.connection.close()
            if not self._arrived(stream, last):
                raise

    def _arrived(self, stream: str, last: Stored) -> bool:
        try:
            with self.transaction() as session:
                # The lost transaction holds this until the server has either committed or dropped it.
                session.lock(f"commit {stream}")
                return session.get(stream, last[0]) == last[2]
        except StorageError:
            raise StorageError(
                "outcome_unknown",
                "The connection was lost while entry {number} was being saved: it is there whole, or not at all."
                " When the server is back, look before you type it again.",
                number=last[0],
            ) from None

    def _begun(self) -> Session:
        # A kept connection may have been dropped since.
        with suppress(IndexError):
            while True:
                with suppress(psycopg.Error):
                    (session := self._idle.pop()).begin()
                    return session
        (session := Session(self._address)).begin()
        return session

    def _failure(self, error: psycopg.Error) -> StorageError:
        return StorageError(
            "server",
            "The server at {address} failed: {reason}. Nothing was recorded."
            " Check the address, the password and the network, then try again.",
            address=self._address,
            reason=str(error).strip().partition("\n")[0].rstrip("."),
        )
