"""On Windows too, what must be private is not left to its folder."""

from pathlib import Path

import pytest

from ledger.files import OWNER_ONLY, drafted
from tests.processes import ON_WINDOWS, only_on_windows

if ON_WINDOWS:
    from ledger.windows_permissions import is_set_apart, keep_to_owner, list_of

pytestmark = only_on_windows


def test_a_private_file_is_so_from_the_start(gm):
    Path("usual").touch()
    with drafted(Path("private"), mode=OWNER_ONLY) as draft:
        drafts = list_of(draft)
        draft.write_text("key")
    assert list_of(Path("private")) == drafts != list_of(Path("usual"))
    assert [everyone for everyone in [";WD)", ";BU)", ";AU)"] if everyone in drafts] == []
    assert Path("private").read_text() == "key"


def test_a_usual_backup_has_its_folders_list(gm, on_file):
    Path("usual").touch()
    gm("backup copy")
    assert list_of(Path("copy")) == list_of(Path("usual"))


def test_the_backup_of_a_private_campaign_is_private(gm, on_file):
    keep_to_owner(Path(on_file))
    if not is_set_apart(Path(on_file)):
        pytest.skip("This disk does not keep that a list was set apart. Nor does Wine.")
    gm("backup copy")
    assert list_of(Path("copy")) == list_of(Path(on_file))
