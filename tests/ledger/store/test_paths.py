"""A campaign opens wherever it is kept."""

from pathlib import Path

import pytest

from projections import requests
from projections.campaign import Campaign
from tests.processes import not_on_windows, only_on_windows


def play_in(folder):
    Campaign.create(f"{folder}/T.campaign", "zhmykh").record(requests.Note("hello"))
    return Campaign(f"{folder}/T.campaign").status().entries


@pytest.mark.parametrize("name", ["Мои игры", "50% #1", "a%20b&mode=ro", "O'Hara; [x]"])
def test_any_name_of_a_folder(tmp_path, name):
    (tmp_path / name).mkdir()
    assert play_in(tmp_path / name) == 2
    assert [path.name for path in (tmp_path / name).iterdir()] == ["T.campaign"]


@not_on_windows("Two slashes name a server on Windows.")
def test_two_slashes(tmp_path):
    assert play_in(f"/{tmp_path}") == 2


@only_on_windows
@pytest.mark.parametrize("start", [r"\\localhost\{drive}$", r"\\?\UNC\localhost\{drive}$", r"\\?\{drive}:"])
def test_a_unc_path(gm, tmp_path, start):
    folder = Path(start.format(drive=tmp_path.drive[0]) + str(tmp_path)[2:])
    if not folder.exists():
        pytest.skip("This computer does not share its disk with this user.")
    assert play_in(folder) == 2
    assert gm.attempt(["-c", str(folder / "T.campaign"), "backup", str(folder / "copy")]).status == 0
    assert gm.json("-c copy verify")["entries"] == 2
