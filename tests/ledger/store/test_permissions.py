"""No copy of a campaign is more readable than its original."""

import os
import stat
from pathlib import Path

import pytest

from ledger.files import written_whole
from projections.campaign import Campaign
from tests.processes import not_on_windows

pytestmark = not_on_windows("Windows has access lists in place of modes.")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode_of(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.mark.parametrize(("original", "copy"), [(0o600, 0o600), (0o640, 0o640), (0o666, 0o644), (0o400, 0o600)])
def test_a_backup_and_an_import(gm, on_file, original, copy):
    gm("export all.jsonl")
    for name in [on_file, "all.jsonl"]:
        Path(name).chmod(original)
    gm("backup copy\n-c U.campaign import all.jsonl")
    assert mode_of("copy") == mode_of("U.campaign") == copy


def test_a_file_that_is_replaced_stays_private(gm, on_file):
    Path("copy").touch(0o600)
    gm("backup copy --overwrite")
    assert mode_of("copy") == 0o600


def test_a_draft_is_private_from_the_start(gm):
    Path("original").touch(0o600)
    with written_whole(Path("copy"), copy_of=Path("original")) as file:
        assert mode_of(file.name) == 0o600
    assert mode_of("copy") == 0o600


def test_another_group_gains_nothing(gm, on_file):
    others = [1] if os.geteuid() == 0 else sorted(set(os.getgroups()) - {os.getegid()})
    if not others:
        pytest.skip("This user is in only one group.")
    os.chown(on_file, -1, others[0])
    Path(on_file).chmod(0o640)
    gm("backup copy")
    assert mode_of("copy") == 0o600


def test_a_mirror_and_its_backup(gm, on_server):
    mirror = Campaign(on_server).path
    assert mode_of(mirror) == 0o600
    mirror.chmod(0o644)
    gm("backup copy")
    assert mode_of("copy") == mode_of(mirror) == 0o600
