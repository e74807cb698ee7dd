"""A suggested command, pasted into the shell that it was printed in, gives the program the same words."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cli.lines import shell_quoted
from cli.shells import for_cmd, for_powershell, for_pwsh
from tests.processes import only_on_windows

WORDS = [
    *["Sir Bors", "O'Hara", 'the "Red" Baron', '"', "", "50% off", "%PATH%", "$HOME", "`x`", "Hey!", "a & b | c > d"],
    *[r"C:\My games\T.campaign", "C:\\My games\\", r"\\server\share\T.campaign", r"a\"b", "^", "(x);y", "@x", "#1"],
    *["Мира «Лис»", "„Лис“", "it’s", "Bran,Mira", "1d", "007", "2d6+3", "--", "-x.y", ",a", "a,", 'say "a & b"'],
]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def words():
    chance = random.Random(1)
    return WORDS + ["".join(chance.choices("ab '\"\\$%^&`!,“я", k=chance.randint(1, 6))) for _ in range(150)]


def heard(command):
    Path("echo.py").write_text(ECHO)
    return json.loads(subprocess.check_output(command, stdin=subprocess.DEVNULL))


def line_for(quoting, monkeypatch):
    monkeypatch.setattr("cli.lines.shells_quoting", lambda: quoting)
    return " ".join(map(shell_quoted, words()))


@only_on_windows
def test_cmd(gm, monkeypatch):
    assert heard(f'cmd /d /s /c ""{sys.executable}" echo.py {line_for(for_cmd, monkeypatch)}"') == words()


@pytest.mark.parametrize(
    ("shell", "quoting"), [("pwsh", for_pwsh), ("powershell", for_powershell)], ids=["PowerShell 7", "PowerShell 5"]
)
def test_powershell(gm, monkeypatch, shell, quoting):
    # Wine's powershell.exe does nothing.
    if not shutil.which(shell) or not subprocess.check_output([shell, "-NoProfile", "-Command", "1"]):
        pytest.skip(f"{shell} is not installed.")
    Path("line.ps1").write_text(f"& {for_pwsh(sys.executable)} echo.py {line_for(quoting, monkeypatch)}", "utf-8-sig")
    assert heard([shell, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "line.ps1"]) == words()


@only_on_windows
def test_a_suggestion_printed_in_cmd_works_there(gm):
    def in_cmd(line):
        command = f'cmd /d /s /c ""{sys.executable}" -m cli {line}"'
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    gm("new T --rules zhmykh\njoin 'Ки$а Hey!' --hd 5d8 --con 14 --hp 38\ndamage party 9\nclaim Ки hp=1")
    said = in_cmd("reconcile 4").stdout
    suggestion = next(line for line in said.splitlines() if 'Hey!"' in line).partition("restledger ")[2]
    assert '"Ки$а Hey!"' in suggestion and in_cmd(suggestion).returncode == 0
