import io
import json
import os
import signal
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import pytest

from cli.context import Context
from cli.language import language
from cli.main import execute
from projections.command_syntax.tokenizer import split_script_line
from tests.processes import own_folders

# A test run that was started in the background would pass on its deafness to Ctrl+C.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest_plugins = ["tests.browser", "tests.postgres", "tests.proxies"]


# `site` starts a server. A test that asks for a fixture only as it runs must carry the mark itself.
_MARKS_OF_FIXTURES = {
    "browser": "browser",
    "open_tab": "browser",
    "postgres": "postgres",
    "site": "slow",
    "new_proxy": "slow",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture in _MARKS_OF_FIXTURES.keys() & item.fixturenames:
            item.add_marker(_MARKS_OF_FIXTURES[fixture])


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err


class GameMaster:
    """Types commands in an empty folder, through the same door as the installed command."""

    def __call__(self, script, status=0):
        """Runs each line, expecting this exit status. Returns what the last one printed."""
        result = None
        for line in script.splitlines():
            if words := split_script_line(line):
                result = self.attempt(words)
                assert result.status == status, f"{line.strip()}\n{result.text}"
        return result

    def attempt(self, words, lang="en"):
        out, err = io.StringIO(), io.StringIO()
        token = language.set(lang)
        try:
            with redirect_stdout(out), redirect_stderr(err):
                status = execute(split_script_line(words) if isinstance(words, str) else words, Context())
        finally:
            language.reset(token)
        return Result(status, out.getvalue(), err.getvalue())

    def json(self, line, status=0):
        return json.loads(self(f"{line} --json", status).out)

    def character(self, name, options=""):
        return self.json(f"status {options}")["characters"][name]

    def process(self, *words, **settings):
        """A real process."""
        settings = {"capture_output": True, "encoding": "utf-8", "timeout": 120} | settings
        return subprocess.run([sys.executable, "-m", "cli", *words], check=False, **settings)


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    """Stands for the user's own folders, which no test may touch."""
    folder = tmp_path_factory.mktemp("home")
    for name, value in own_folders(folder).items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture
def gm(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("RESTLEDGER_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RESTLEDGER_LANG", "en")
    return GameMaster()


@pytest.fixture(autouse=True)
def own_language():
    """A command or a request that runs in this process sets the language, which must not reach the next test."""
    token = language.set("en")
    yield
    language.reset(token)
