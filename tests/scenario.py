"""Plays a tiny ledger: commands as a GM types them, mixed with checks. `;` also ends a line.

damage Mira 12                       must be recorded
!1 rest short                        must exit 1, say why, and record nothing
> --when-ready                       the last command printed this
= Mira.hp=26 now="day 1 09:00"       values in `status --json`, which --at and --known-at may follow
= audit 5 9                          the entries that `audit` lists as problems
= notes 4                            the entries that it lists as notes
"""

import json
import re
import shlex
from itertools import takewhile


def play(gm, script):
    printed = ""
    for line in map(str.strip, re.split(r"[;\n]", script)):
        mark, _, rest = line.partition(" ")
        if mark == "=":
            _check(gm, shlex.split(rest, comments=True))
        elif mark == ">":
            assert rest in printed, printed
        elif mark.startswith("!"):
            before = gm.json("status")
            printed = gm(rest, int(mark[1:])).err
            assert printed and gm.json("status") == before, line
        elif line and not line.startswith("#"):
            printed = gm(line).out


def _check(gm, words):
    if words[0] in ("audit", "notes"):
        result = gm.attempt("audit --json")
        report = json.loads(result.out)
        assert result.status == bool(report["problems"])
        found = {row["entry"] for row in report["problems" if words[0] == "audit" else "notes"]}
        assert found == set(map(int, words[1:])), f"{words}: {report}"
        return
    pairs = list(takewhile(lambda word: not word.startswith("--"), words))
    status = gm.json(f"status {shlex.join(words[len(pairs) :])}")
    for path, wanted in (pair.split("=") for pair in pairs):
        found = status | status["characters"]
        for key in path.split("."):
            found = found[key]
        assert found == (wanted if isinstance(found, str) else json.loads(wanted)), f"{path} is {found!r} in {words}"
