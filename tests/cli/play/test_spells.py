"""What the prompt asks about concentration and a rest's features, in a real pseudo-terminal."""

from tests.terminal import Terminal

PARTY = """new T --rules 5e-2014
    join Oda --class "cleric 7" --con 14
    join Quill --class "wizard 7" --con 14
    join Bel --class "bard 7" --con 14"""


def test_one_key_says_that_concentration_failed_and_silence_that_it_held(gm):
    gm(f"{PARTY}\ncast Oda bless --on party\ncast Quill hex\ncast Bel invisibility")
    with Terminal() as terminal:
        terminal.enter("all 24", then="Oda, DC 12")
        terminal.enter("f", then="Quill, DC 12")
        terminal.enter("12", then="Bel, DC 12")
        terminal.enter("o +1")
        terminal.enter("b 2", then="Bel, DC 10")
        terminal.enter("9")
    assert [each["concentrating"] for each in gm.json("status")["characters"].values()] == [None, "hex", None]
    assert gm.character("Oda")["hp"] == 29


def test_each_feature_is_asked_for_once_before_the_hit_dice(gm):
    gm(f"{PARTY}\neffect Bel inspiring-leader\nuse Quill slot3\nuse Quill slot2 2\ndamage Oda 30")
    with Terminal() as terminal:
        terminal.enter("sr", then="Recover what?")
        for answer in ("2 2", "4"):
            terminal.enter(answer, then="How much?")
        terminal.enter("10", then="Oda 22/52, d8")
        terminal.enter("5", then="Oda 33/52, d8")
        terminal.enter("")
    quill = gm.character("Quill")
    assert (quill["abilities"]["slot2"], quill["abilities"]["slot3"], quill["temp_hp"]) == (3, 2, 10)
