"""A real PostgreSQL server of the tests' own, on a loopback port."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.real_parts import missing

PASSWORD = "owl-bear-7731"


class Server:
    def __init__(self, programs, folder):
        self._programs, self._data = programs, folder / "data"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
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
        subprocess.run(command, check=True, user=self._user, cwd=self._data.parent, stdout=subprocess.DEVNULL)

    def start(self):
        settings = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off"
        self._run("pg_ctl", "start", "-w", "-l", self._data / "log", "-o", settings)

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def address(self, database):
        return f"postgresql://gm:{PASSWORD}@127.0.0.1:{self.port}/{database}"


@pytest.fixture(scope="session")
def postgres():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        missing("PostgreSQL")
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(found).resolve().parent, Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture
def database(postgres):
    """The address of an empty database."""
    import psycopg

    name = f"world_{secrets.token_hex(4)}"
    with psycopg.connect(postgres.address("postgres"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgres.address(name)
