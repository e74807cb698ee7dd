import pytest

# Entry 4 begins the goblins, 7 is the rest, and 9 begins the ogre. Mira ends at 17, and Bran at 14.
STORY = """scene Goblins
damage Bran 30 --source goblins
damage Mira 9 --source goblins
rest short
spend Bran 7 7
scene Ogre
damage Bran 25 --source ogre
damage Mira 12 --source ogre"""


@pytest.fixture
def story(gm):
    gm("new T --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
    gm(STORY)
