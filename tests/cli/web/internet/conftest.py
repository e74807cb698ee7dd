import pytest


@pytest.fixture
def party(gm):
    gm("new Marsh --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
