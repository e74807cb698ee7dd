import pytest

from tests.served import served


@pytest.fixture
def site(gm):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
    with served("T.campaign") as running:
        yield running
