import pytest

OPENING = "new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 5000\njoin Bran --hd 5d10 --con 16 --hp 49"


@pytest.fixture
def on_file(gm):
    gm(OPENING)
    return "T.campaign"


@pytest.fixture
def on_server(gm, database, monkeypatch):
    monkeypatch.setenv("RESTLEDGER_CAMPAIGN", database)
    gm(OPENING)
    return database


@pytest.fixture(params=["on_file", pytest.param("on_server", marks=pytest.mark.postgres)])
def place(request):
    """What -c would take. `gm` is already playing it."""
    return request.getfixturevalue(request.param)
