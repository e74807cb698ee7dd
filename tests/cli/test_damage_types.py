"""A hit without a type never passes a resistance by in silence."""

import pytest

from tests.terminal import Terminal

PHYSICAL = ["bludgeoning", "piercing", "slashing"]


@pytest.fixture(autouse=True)
def raging(gm, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    gm("""new T --rules 5e-2014
          join Bran --class "barbarian 7" --con 16 --hp 70
          join Mira --class "druid 5" --con 14 --hp 40
          effect Bran rage""")


@pytest.mark.parametrize(
    ("script", "types"),
    [
        ("damage Bran 20", PHYSICAL),
        ("damage Bran 20 sword", PHYSICAL),
        ("damage party 20", PHYSICAL),
        ("damage Bran 80", PHYSICAL),
        ("wait 1h\ndamage Bran 20 --after 4", PHYSICAL),
        ("split scouts Bran\nwait others 1h\ndamage Bran 20", PHYSICAL),
        ("sheet Mira --vulnerable cold\ndamage Mira 5", ["cold"]),
        ("damage Bran 20 fire", []),
        ("damage Bran 20 --final", []),
        ("damage Mira 20", []),
        ("wait 1h\ndamage Bran 20", []),
        ("effect Mira warding-bond\ndamage Mira 20", []),
        ("sheet Mira --resist silver\ndamage Mira 20 silver", []),
    ],
)
def test_the_types_that_matter_are_offered(gm, script, types):
    *before, hit = script.splitlines()
    gm("\n".join(before))
    assert gm.json(hit)["types_offered"] == types


def test_the_offered_command_applies_the_resistance_and_keeps_the_word(gm):
    reply = gm("damage Bran 20 sword").out
    assert "bludgeoning, piercing or slashing" in reply
    gm(reply.rpartition("restledger ")[2])
    assert gm.character("Bran")["hp"] == 60
    assert "slashing; sword" in gm("log").out


def test_a_final_amount_is_not_resisted(gm):
    gm("effect Bran warding-bond\ndamage Bran 20 slashing --final\namend 6 --source orc")
    assert gm.character("Bran")["hp"] == 50


@pytest.mark.parametrize(("answer", "hp"), [("3", 60), ("рубящий", 60), ("", 50), ("m 1", 50)])
def test_the_prompt_takes_one_key(gm, answer, hp):
    with Terminal() as terminal:
        terminal.enter("b 20", then="Which type?")
        terminal.shows("3 slashing")
        terminal.enter(answer)
    assert gm.character("Bran")["hp"] == hp


def test_reconcile_tries_the_resistance(gm):
    gm("damage Bran 14\ndamage Bran 9 fire\nwait 1h\ndamage Bran 14\nclaim Bran hp=40")
    first = gm("reconcile").out.split("\n  2.")[0]
    assert "#5 (Bran: damage 14) lacks its type" in first
    gm(first.rpartition("restledger ")[2])
    assert gm.character("Bran")["hp"] == 40
