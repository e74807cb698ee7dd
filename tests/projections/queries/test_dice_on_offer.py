"""The status offers hit dice for as long as a character's own clock stands at the end of a rest."""


def test_a_rest_for_part_of_the_party_leaves_dice_on_offer_until_they_do_something_else(gm):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
    gm("damage Mira 20\nwait Bran 3h\nrest short Mira")
    offered = gm.character("Mira")["may_spend"]
    assert offered > 1 and gm.character("Bran")["may_spend"] == 0
    gm("spend Mira 3")
    assert gm.character("Mira")["may_spend"] == offered - 1
    gm("wait Mira 10m")
    assert gm.character("Mira")["may_spend"] == 0
