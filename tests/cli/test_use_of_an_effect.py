"""`use` of an ability such as Rage spends a use, and offers to begin the effect too."""

GROG = """new T --rules 5e-2014
join Grog --class "barbarian 5" --con 16 --hp 55
ability Grog Rage --uses 3 --per long
ability Grog Luck --uses 3 --per long"""


def test_the_offer_begins_the_effect_for_the_same_use(gm):
    assert "restledger amend 5 effect Grog rage" in gm(f"{GROG}\nuse Grog rage").text
    gm("amend 5 effect Grog rage\ndamage Grog 15 --type piercing")
    assert (gm.character("Grog")["hp"], gm.character("Grog")["abilities"]["Rage"]) == (48, 2)


def test_nothing_is_offered_for_a_plain_ability_or_an_effect_that_is_on(gm):
    assert "amend" not in gm(f"{GROG}\nuse Grog luck").text
    assert "amend" not in gm("effect Grog rage\nuse Grog rage").text
