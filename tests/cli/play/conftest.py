import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    monkeypatch.setenv("TERM", "xterm")
    return folder


@pytest.fixture
def party(gm):
    gm("new T --rules zhmykh\njoin Bran --hd 6d10 --con 14 --hp 52\njoin Mira --hd 6d8 --con 14 --hp 38")
