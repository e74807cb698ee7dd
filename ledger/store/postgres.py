"""Transactions on a PostgreSQL server, through eventsourcing's recorder. Each campaign is one stream."""

import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from typing import Any

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.rows import DictRow, dict_row
from psycopg.sql import SQL, Identifier

from ledger.errors import StorageError
from ledger.postgres_address import Address, bad_address
from ledger.store.connections import LOCK_WAIT_SECONDS
from ledger.store.postgres_format_version import without_header
from ledger.store.sqlite_errors import busy

TABLE = "restledger_entries"

_PAGE = 1000
# Both sides give up on a silent peer within half a minute, so that nobody waits on a dead laptop's lock.
_DEFAULTS = {
    "application_name": "restledger",
    "connect_timeout": 10,
    "tcp_user_timeout": 30_000,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
# Whatever the server's default, a writer must see what was committed while it waited for the lock.
# Nothing outlasts the transaction, since a pooler may give the next one another connection.
_BEGIN = f"""
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'; SET LOCAL tcp_user_timeout = 30000;
    SET LOCAL tcp_keepalives_idle = 10; SET LOCAL tcp_keepalives_interval = 5; SET LOCAL tcp_keepalives_count = 3"""
# The first GM may have made the table in a schema of their own, which is on nobody else's default search path.
_SCHEMA_OF_TABLE = f"""
    SELECT nspname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relname = '{TABLE}' AND (
        pg_table_is_visible(pg_class.oid)
        OR current_setting('search_path') = '"$user", public' AND has_table_privilege(pg_class.oid, 'SELECT'))
    ORDER BY pg_table_is_visible(pg_class.oid) DESC, pg_class.oid LIMIT 1"""
# The recorder's own insert needs a composite type, which a restore of the table alone leaves out.
_INSERT = SQL("INSERT INTO {} SELECT %s, * FROM unnest(%s::bigint[], %s::text[], %b::bytea[])")
_SET_HEADER = SQL(
    "UPDATE {} SET state = %(row)b WHERE originator_id = %(stream)s AND originator_version = 1 AND state <> %(row)b"
)

Stored = tuple[int, str, bytes]


class _JoinedDatastore(PostgresDatastore):
    """Runs the recorder in the caller's transaction."""

    def __init__(self, connection: psycopg.Connection[DictRow], schema: str) -> None:
        super().__init__("", "", "", "", "", schema=schema, originator_id_type="text")
        self.connection = connection

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        yield self.connection

    def register_type_adapters(self) -> None:
        """Registers the types that the recorder's insert needs."""


class ServerConnection:
    """One connection to the server, and the statements that are run on it."""

    def __init__(self, address: Address) -> None:
        try:
            given = conninfo_to_dict(address.url)
        except psycopg.ProgrammingError:
            raise bad_address() from None
        details = make_conninfo("", **(_DEFAULTS | given | address.secrets))  # type: ignore[arg-type]
        # A prepared statement belongs to one connection of the server, which a pooler does not keep for us.
        self.connection = psycopg.connect(
            details, autocommit=True, prepare_threshold=None, row_factory=dict_row, client_encoding="utf8"
        )
        weakref.finalize(self, self.connection.close)
        self._known_recorder: PostgresAggregateRecorder | None = None

    def begin(self) -> None:
        self.connection.execute(_BEGIN)

    def lock(self, name: str) -> None:
        """Takes the lock of this name until the transaction ends."""
        key = int.from_bytes(sha256(f"restledger {name}".encode()).digest()[:8], signed=True)
        self._value("SELECT pg_advisory_xact_lock(%s)", key)

    def campaigns(self) -> list[str]:
        if not (recorder := self._recorder()):
            return []
        statement = SQL("SELECT originator_id FROM {} WHERE originator_version = 1 ORDER BY 1").format(_table(recorder))
        return [row["originator_id"] for row in self.connection.execute(statement)]

    def last(self, stream: str) -> bytes | None:
        found = self._select(stream, desc=True, limit=1)
        return found[0].state if found else None

    def get(self, stream: str, number: int) -> bytes | None:
        found = self._select(stream, gt=number - 1, lte=number)
        return found[0].state if found else None

    def after(self, stream: str, number: int) -> Iterator[StoredEvent]:
        while page := self._select(stream, gt=number, limit=_PAGE):
            yield from page
            number = page[-1].originator_version

    def insert(self, stream: str, stored: Iterator[Stored]) -> None:
        statement = _INSERT.format(_table(self._recorder() or self._create_table()))
        while page := list(islice(stored, _PAGE)):
            self.connection.execute(statement, [stream, *map(list, zip(*page, strict=True))])

    def set_header(self, stream: str, row: bytes) -> None:
        """Rewrites entry 1's row, which holds the campaign's format.

        A GM who may only add rows leaves this to the next one who may change them.
        """
        statement = _SET_HEADER.format(_table(self._recorder() or self._create_table()))
        with suppress(psycopg.ProgrammingError), self.connection.transaction():
            self.connection.execute(statement, {"stream": stream, "row": row})

    def _select(self, stream: str, **bounds: Any) -> Sequence[StoredEvent]:
        recorder = self._recorder()
        found = recorder.select_events(stream, **bounds) if recorder else []
        return [replace(row, state=without_header(row.state)) if row.originator_version == 1 else row for row in found]

    def _recorder(self) -> PostgresAggregateRecorder | None:
        """The recorder for the table of entries; None until someone has made the table."""
        if not self._known_recorder and (schema := self._value(_SCHEMA_OF_TABLE)):
            self._known_recorder = self._recorder_in(schema)
        return self._known_recorder

    def _recorder_in(self, schema: str) -> PostgresAggregateRecorder:
        return PostgresAggregateRecorder(_JoinedDatastore(self.connection, schema), events_table_name=TABLE)

    def _create_table(self) -> PostgresAggregateRecorder:
        self.lock("tables")
        # Another GM may have made it while this one waited for the lock.
        if recorder := self._recorder():
            return recorder
        recorder = self._recorder_in(self._value("SELECT coalesce(current_schema(), '')"))
        self.connection.execute(recorder.sql_create_statements[recorder.create_table_statement_index])
        return recorder

    def _value(self, statement: str, *values: object) -> Any:
        row = self.connection.execute(statement, values).fetchone()
        return row and next(iter(row.values()))


def _table(recorder: PostgresAggregateRecorder) -> Identifier:
    return Identifier(recorder.datastore.schema, TABLE)


class Server:
    """Runs transactions on a server. Keeps connections between transactions, for the prompt and the page."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._idle: list[ServerConnection] = []

    @contextmanager
    def transaction(self) -> Iterator[ServerConnection]:
        """Opens a transaction, which is rolled back unless the caller commits."""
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

    def commit(
        self, session: ServerConnection, stream: str, stored: Iterator[Stored], last: Stored, header: bytes | None
    ) -> None:
        """Stores new entries and commits.

        If the connection is lost on the way, asks on a new one whether the entries arrived.
        """
        session.lock(f"commit {stream}")
        session.insert(stream, stored)
        if header:
            session.set_header(stream, header)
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

    def _begun(self) -> ServerConnection:
        # A kept connection may have been dropped since.
        with suppress(IndexError):
            while True:
                with suppress(psycopg.Error):
                    (session := self._idle.pop()).begin()
                    return session
        (session := ServerConnection(self._address)).begin()
        return session

    def _failure(self, error: psycopg.Error) -> StorageError:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            return StorageError(
                "server_denied",
                "The server at {address} refused: {reason}. Nothing was recorded."
                " Ask its owner for the right to create the table {table}, or to read it and add to it.",
                address=self._address,
                reason=reason,
                table=TABLE,
            )
        return StorageError(
            "server",
            "The server at {address} failed: {reason}. Nothing was recorded."
            " Check the address, the password and the network, then try again.",
            address=self._address,
            reason=reason,
        )
