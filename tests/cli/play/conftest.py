import pytest


@pytest.fixture(autouse=True)
def xterm(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def party(gm):
    gm("new T --rules zhmykh\njoin Bran --hd 6d10 --con 14 --hp 52\njoin Mira --hd 6d8 --con 14 --hp 38")
