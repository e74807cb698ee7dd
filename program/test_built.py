"""Tries the built program as a GM would, away from the source: pytest program"""

import ctypes
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import psutil
import pytest

from cli.web.home.campaign_folder import FOLDER, CampaignFolders
from tests.processes import ON_WINDOWS, ON_WINE, own_folders
from tests.served import Visitor
from tests.terminal import Terminal

ROOT = Path(__file__).parent.parent
BUILT = ROOT / "dist" / ("restledger.exe" if ON_WINDOWS else "restledger")
FOR_THE_SOURCE = os.environ | {"PYTHONPATH": str(ROOT), "RESTLEDGER_LANG": "en"}

if ON_WINE:
    # Otherwise the program would start Wine's desktop, which would inherit its pipes and keep them open.
    ctypes.windll.user32.GetDesktopWindow()


@pytest.fixture(autouse=True)
def documents(tmp_path, monkeypatch):
    home = tmp_path / "Мастер игры"
    for name in [name for name in os.environ if name.startswith(("RESTLEDGER_", "PYTHON"))]:
        monkeypatch.delenv(name)
    for name, value in (own_folders(home) | {"RESTLEDGER_LANG": "en"}).items():
        monkeypatch.setenv(name, value)
    browser = tmp_path / ("browser.cmd" if ON_WINDOWS else "browser")
    browser.write_text("@echo Browsing %1" if ON_WINDOWS else '#!/bin/sh\necho "Browsing $1"')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    # No library may come from the Python that built it.
    monkeypatch.setenv("PATH", str(Path(os.environ["COMSPEC"]).parent) if ON_WINDOWS else os.defpath)
    monkeypatch.chdir(tmp_path)
    return home / "documents" / FOLDER


def run(*words, status=0, **settings):
    done = subprocess.run([BUILT, *words], capture_output=True, encoding="utf-8", timeout=300, **settings)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@contextmanager
def double_clicked():
    """Gives the address that the browser was opened at."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([BUILT], **pipes, encoding="utf-8", errors="replace") as process:
        try:
            said = ""
            while not (link := re.search(r"Browsing (http://\S+)", said)):
                line = process.stdout.readline()
                assert line, said
                said += line
            yield Visitor(link[1])
        finally:
            # The program unpacks itself and runs as its own child. It clears up when that ends.
            for child in psutil.Process(process.pid).children():
                child.kill()


def test_a_double_click_still_offers_a_campaign_in_the_documents(documents):
    documents.mkdir(parents=True)
    run("demo", cwd=documents)
    with double_clicked() as gm:
        page = gm.get()
        assert page.status == 200 and "The Sunken Crypt" in page.text
        static = ROOT / "cli" / "web" / "static"
        for file in filter(Path.is_file, static.rglob("*")):
            assert gm.get(f"static/{file.relative_to(static).as_posix()}").body == file.read_bytes()


def test_it_has_the_rules_the_dice_and_russian():
    assert "Попробуйте" in run("--lang", "ru", "demo")
    assert "Мира" in run("урон", "Мира", "2к6")
    assert re.search(r"\d+\.\d+", run("--version"))
    run("verify")


def test_its_sqlite_has_the_wal_fault_mended():
    run("new", "T", "--rules", "zhmykh")
    # A database's header names the version of SQLite that last wrote to it.
    assert int.from_bytes(Path("T.campaign").read_bytes()[96:100], "big") >= 3_051_003


def test_it_carries_the_attribution_and_its_libraries_licences():
    said = run("--licences")
    assert said.startswith((ROOT / "cli" / "NOTICE.txt").read_text(encoding="utf-8"))
    assert said.split() == BUILT.with_name("NOTICE.txt").read_text(encoding="utf-8").split()
    libraries = set(re.findall(r"^={79}\n(\S+) \d", said.lower(), re.MULTILINE))
    assert {"python", "libsqlite", "openssl", "pyinstaller", "eventsourcing", "flask", "pydantic_core"} <= libraries
    assert "readline" not in libraries
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in said and "Pallets" in said


def test_it_gives_the_numbers_that_the_source_gives():
    shutil.copy(ROOT / "fixtures" / "format-1" / "everything.campaign", ".")
    source = [sys.executable, "-m", "cli", "replay", "--json"]
    expected = subprocess.check_output(source, encoding="utf-8", env=FOR_THE_SOURCE)
    assert run("replay", "--json") == expected


def test_it_writes_every_format_and_reads_files_in():
    formats = [path.stem for path in (ROOT / "cli/formats/exports/by_extension").glob("[!_]*.py")]
    Path("log.csv").write_bytes("когда,кто,что,сколько\nдень 1 09:00,Мира,урон,3\n".encode("cp1251"))
    book = openpyxl.Workbook()
    book.active.append(["when", "who", "what", "amount"])
    book.active.append(["day 1 10:00", "Мира", "damage", 4])
    book.save("log.xlsx")
    lines = ["new T --rules zhmykh", "join Мира --hd 5d8 --con 14 --hp 38", "import log.csv", "import log.xlsx"]
    said = run("play", input="\n".join([*lines, *(f"export out.{each}" for each in formats), "status"]))
    assert "31/38" in said, said
    assert sorted(path.suffix[1:] for path in Path().glob("out.*")) == sorted(formats), said


def test_its_window_stays_open_to_say_why_its_folder_cannot_be_used():
    folder = CampaignFolders().folder
    folder.parent.mkdir(parents=True)
    folder.touch()
    with Terminal(str(BUILT)) as window:
        window.shows("The folder for campaigns", "Press Enter")
        window.press("\r")
        assert window.exit_status() == 3
