"""Dice that belong to a rest in the past."""

import re
from html import unescape

import pytest


def value_of(name, page):
    return unescape(re.search(rf'name="{name}" value="([^"]+)', page.text)[1])


def asked_for_dice(site):
    """Each card's question for hit dice: the character, and the rest if it names one."""
    forms = re.findall(r'data-asks[^>]*data-key="spend (\w+) ?(\d*)"', site.gm.get().text)
    return dict(forms)


@pytest.mark.parametrize("lines", ["rest short --before 5", "rest short\nmove 6 --before 5"])
def test_the_cards_ask_for_the_dice_of_a_rest_in_the_past(gm, site, lines):
    rest = "6"
    gm(f"damage party 20\nwait 3h\n{lines}")
    assert asked_for_dice(site) == {"Mira": rest, "Bran": rest}
    assert site.gm.post("record", command="spend", who="Mira", rest=rest, dice="8 8").status == 200
    assert gm.character("Mira")["hp"] == 38 and asked_for_dice(site) == {"Bran": rest}
    gm("undo")
    assert asked_for_dice(site) == {"Mira": rest, "Bran": rest}
    gm("damage Mira 1")
    assert asked_for_dice(site) == {}


def test_a_rest_that_has_just_ended_is_not_named(gm, site):
    gm("damage Mira 20\nrest short")
    assert asked_for_dice(site) == {"Mira": ""}
    gm("wait 1h")
    assert asked_for_dice(site) == {}
