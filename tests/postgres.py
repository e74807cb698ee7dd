"""A real PostgreSQL server of the tests' own, on a loopback port."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.processes import ON_WINDOWS
from tests.real_parts import missing

PASSWORD = "owl-bear-7731"
# PostgreSQL and PgBouncer refuse to run as root.
UNPRIVILEGED = "nobody" if not ON_WINDOWS and os.geteuid() == 0 else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, programs, folder, durable):
        self._fsync = "on" if durable else "off"
        self._programs, self._data = programs, folder / "data"
        self.port = free_port()
        if UNPRIVILEGED:
            shutil.chown(folder, UNPRIVILEGED)
        (folder / "password").write_text(PASSWORD)
        self._run(
            "initdb",
            "-U",
            "gm",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "-N",
            "--no-locale",
            f"--pwfile={folder / 'password'}",
        )

    def _run(self, program, *words):
        command = [self._programs / program, "-D", self._data, *words]
        subprocess.run(command, check=True, user=UNPRIVILEGED, cwd=self._data.parent, stdout=subprocess.DEVNULL)

    def start(self):
        settings = f'-p {self.port} -h 127.0.0.1 -k "" -c fsync={self._fsync}'
        self._run("pg_ctl", "start", "-w", "-l", self._data / "log", "-o", settings)

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def address(self, database):
        return f"postgresql://gm:{PASSWORD}@127.0.0.1:{self.port}/{database}"


@contextmanager
def running(*, durable=False):
    # Debian keeps it off PATH. Wine sees that folder too, but cannot run what is in it.
    debians = [] if ON_WINDOWS else Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = shutil.which("initdb") or max(debians, default=None)
    if found is None:
        missing("PostgreSQL")
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(found).resolve().parent, Path(folder), durable)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def postgres():
    with running() as server:
        yield server


@pytest.fixture
def database(postgres):
    """The address of an empty database."""
    import psycopg

    name = f"world_{secrets.token_hex(4)}"
    with psycopg.connect(postgres.address("postgres"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgres.address(name)


@pytest.fixture
def pooled_database(postgres, database):
    """The same through PgBouncer, which hands its one connection to the server to each transaction in turn."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if program is None:
        missing("PgBouncer")
    port = free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "users").write_text(f'"gm" "{PASSWORD}"\n')
        (folder / "pool.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = {folder / 'users'}\n"
            "pool_mode = transaction\ndefault_pool_size = 1\n"
        )
        with subprocess.Popen([program, "-q", folder / "pool.ini"], user=UNPRIVILEGED) as pooler:
            while pooler.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.01)
            yield database.replace(f":{postgres.port}/", f":{port}/")
            pooler.kill()
