import pytest

from tests import scenario


@pytest.fixture
def play(gm):
    """Plays a scenario from entry 4, at day 1 08:00. Mira has Con +2, and Bran +3."""

    def play(rules, script):
        gm(f"new Test --rules {rules}\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 9d10 --con 16 --hp 90")
        scenario.play(gm, script)

    return play
