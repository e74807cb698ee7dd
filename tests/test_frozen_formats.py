"""What an earlier release stored opens whole, with the same numbers."""

import json
import shutil
from pathlib import Path

import pytest

from ledger.events import EVENT_TYPES, FORMAT_VERSION

FIXTURES = Path(__file__).parent.parent / "fixtures"
FORMATS = [FIXTURES / f"format-{version}" for version in range(1, FORMAT_VERSION + 1)]


def narrowed(found, expected):
    """Later releases may add fields."""
    if isinstance(found, dict) and isinstance(expected, dict) and expected:
        return {key: narrowed(found.get(key), value) for key, value in expected.items()}
    return found


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("source", ["file", "export"])
def test_it_gives_the_numbers_that_it_gave_then(gm, folder, source):
    if source == "file":
        shutil.copy(folder / "everything.campaign", ".")
    else:
        assert gm.attempt(["import", str(folder / "everything.jsonl")]).status == 0
    for line, expected in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        for command in {line, line.replace("status", "replay")}:
            assert narrowed(gm.json(command), expected) == expected, command
    assert "0 new rows" in gm.attempt(["import", str(folder / "log.csv")]).out


def test_the_newest_holds_every_kind_of_entry():
    lines = (FORMATS[-1] / "everything.jsonl").read_text(encoding="utf-8").splitlines()
    assert {json.loads(line)["type"] for line in lines} == set(EVENT_TYPES)
