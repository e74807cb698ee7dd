"""An account in `compare --if` equals recording it."""

import json
import shutil

import pytest

pytestmark = pytest.mark.slow


def test_an_account_equals_recording_it(gm, lines):
    account = []
    for index, (line, record) in enumerate(lines(36)):
        if index % 9 < 6:
            record()
            continue
        if not account:
            shutil.copy("Test.campaign", "copy")
        if gm.attempt(f"-c copy {line.replace(' --yes', '')} --yes").status == 0:
            account.append(line)
        if index % 9 == 8 and account:
            check(gm, account)
            account = []


def check(gm, account):
    before = gm.json("status")
    result = gm.attempt(["compare", "--if", "; ".join(account), "--json"])
    assert result.status == 0, (account, result.err)
    record, shown = json.loads(result.out)["versions"]
    assert gm.json("status") == before and record.items() >= before.items()
    assert shown.items() >= gm.json("-c copy status").items(), account
    assert gm.attempt(["compare", "--if", "; ".join(account)], "ru").status == 0

    for gap in shown["at_the_time"]:
        if gap["value"] in ("hp", "hd", "exhaustion"):
            now = [version["characters"][gap["who"]][gap["value"]] for version in (record, shown)]
            assert (now[0] == now[1]) == bool(gap["same_from"]), (account, gap)
    told = {(gap["who"], gap["value"]) for gap in shown["at_the_time"]}
    for name, character in shown["characters"].items():
        for value in ("hp", "hd", "exhaustion", "life"):
            assert character[value] == record["characters"][name][value] or (name, value) in told, account

    shutil.copy("Test.campaign", "copy")
    gm(f"-c copy {shown['adopt']}")
    assert gm.json("-c copy status")["characters"] == shown["characters"]
    gm("-c copy undo --yes")
    assert gm.json("-c copy status")["characters"] == before["characters"]
