"""A suggested command, pasted into the shell that it was printed in, gives the program the same words."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cli.lines import shell_quoted
from cli.windows_quoting import for_cmd, for_powershell, for_pwsh
from tests.processes import ON_WINE, only_on_windows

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


def line_for(sent, quoting, monkeypatch):
    monkeypatch.setattr("cli.lines.shells_quoting", lambda: quoting)
    return " ".join(map(shell_quoted, sent))


@only_on_windows
def test_cmd(gm, monkeypatch):
    assert heard(f'cmd /d /s /c ""{sys.executable}" echo.py {line_for(words(), for_cmd, monkeypatch)}"') == words()


@pytest.mark.parametrize(
    ("shell", "passing", "quoting"),
    [("pwsh", "Windows", for_pwsh), ("pwsh", "Legacy", for_powershell), ("powershell", "Legacy", for_powershell)],
)
def test_powershell(gm, monkeypatch, shell, passing, quoting):
    if ON_WINE or not shutil.which(shell):
        pytest.skip(f"{shell} is not installed.")
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")
    # PowerShell 7 imitates 5, except that it counts no quote after a backslash.
    sent = [word for word in words() if (shell, passing) != ("pwsh", "Legacy") or '\\"' not in word]
    line = f"& {for_pwsh(sys.executable)} echo.py {line_for(sent, quoting, monkeypatch)}"
    Path("line.ps1").write_text(f"$PSNativeCommandArgumentPassing = '{passing}'\n{line}", "utf-8-sig")
    assert heard([shell, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "line.ps1"]) == sent


@only_on_windows
def test_a_suggestion_printed_in_cmd_works_there(gm):
    def in_cmd(line):
        command = f'cmd /d /s /c ""{sys.executable}" -m cli {line}"'
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    gm("new T --rules zhmykh\njoin 'Ки$а Hey!' --hd 5d8 --con 14 --hp 38\ndamage party 9\nclaim Ки hp=1")
    said = in_cmd("reconcile 4").stdout
    suggestion = next(line for line in said.splitlines() if 'Hey!"' in line).partition("restledger ")[2]
    assert '"Ки$а Hey!"' in suggestion and in_cmd(suggestion).returncode == 0
