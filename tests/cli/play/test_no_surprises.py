"""Lines as a GM who is new to the prompt types them."""

import pytest

from cli.context import Context
from cli.play.session import PlaySession
from tests.terminal import Terminal

PARTY = """join Bran --class "fighter 5" --con 16
join Kira --class "druid 5" --con 14"""


@pytest.fixture
def play(gm, capsys):
    def play(lines, rules="5e-2024"):
        if not play.session:
            gm(f"new T --rules {rules}\n{PARTY}")
            play.session = PlaySession(Context(None))
        for line in lines.split(" | "):
            capsys.readouterr()
            play.session.play(line)
        return "".join(capsys.readouterr())

    play.session = None
    return play


def test_a_plan_does_not_call_the_dying_fit(play):
    assert "Everyone else is fit already" in play("b 49 | plan")
    assert "Everyone else is fit in" in play("k 5 | plan")


def test_an_account_takes_short_forms(play, gm):
    assert "damage Bran 5 --before troll" in play('k 3 troll | compare --if "b 5 --before troll"')
    play('adopt "b 5 --before troll; b +1; amend 4 k 4"')
    assert (gm.character("Bran")["hp"], gm.character("Kira")["hp"]) == (45, 34)


@pytest.mark.parametrize(
    ("line", "full"),
    [
        ("b 12hp", "damage Bran 12"),
        ("b +2d4HP", "heal Bran 2d4"),
        ("b 12 оз fire", "damage Bran 12 --type fire"),
        ("b 8 fire --half b shaman", "damage Bran 8 --type fire --source shaman --half b"),
        ("b 8 --crit fire --half=b gnoll shaman", "damage Bran 8 --type fire --source gnoll shaman --crit --half=b"),
        ("b 8 --at day 1 08:00 rats", "damage Bran 8 --source rats --at day 1 08:00"),
        ("b 8 -s giant rat", "damage Bran 8 --source giant rat"),
        ("долгий отдых", "rest long"),
        ("короткий отдых b", "rest short b"),
        ("Long Rest 10h", "rest long --for 10h"),
        ("death save b 12", "deathsave b 12"),
        ("b second wind 1", "use Bran Second Wind 1"),
        ("k s1 2", "use Kira slot1 2"),
    ],
)
def test_what_a_line_stands_for(play, line, full):
    play("st")
    assert " ".join(play.session.words_of(line)) == full


@pytest.mark.parametrize("line", ["b,k xyzzy", "b k xyzzy"])
def test_an_unknown_word_after_a_name_is_said_to_be_one(play, line):
    assert 'The ledger does not know "xyzzy"' in play(line)


def test_what_may_follow_a_name_is_told(play):
    assert "is not understood after a name" in play("b slashing")


def test_a_roll_is_not_taken_for_a_count_of_uses(play, gm):
    said = play("b 20 | b second wind 3")
    assert 'use Bran "Second Wind" 3' in said and "b second wind +3" in said
    assert gm.json("status")["entries"] == 4


def test_points_are_spent_several_at_once(play, gm):
    play('join Pia --class "paladin 1, monk 3" --con 10 | p lay on hands 4 | p focus 2')
    assert [row["kind"] for row in gm.json("log")][-2:] == ["use", "use"]


def test_a_bare_undo_says_once_that_it_passed_over_a_named_one(play, gm):
    said = play("b 5 rats | amend 4 b 6 | k 7 ghouls | undo ghouls | u")
    assert "Entry #7 is itself an undo" in said and "redo 7" in said
    assert "itself an undo" not in play("u")
    play("redo 7")
    assert gm.character("Bran")["hp"] == 44


@pytest.mark.parametrize("lines", ["u | u", "undo 5 | undo 4", "undo 5 | redo | u | u"])
def test_other_undos_need_no_warning(play, lines):
    assert "itself an undo" not in play(f"b 5 | k 7 | {lines}")


def test_headings_and_synonyms_are_understood(play, gm):
    play("b 200 rats --секрет | оживить b")
    assert gm.json("show 4")["event"]["secret"] and gm.character("Bran")["life"] == "up"


def test_an_effect_that_lowers_the_maximum_shows_its_sign(play):
    assert "curse -5" in play("effect b curse --max -5 --until ended | b")


@pytest.mark.parametrize("between", ["", "k 1 goblins | "])
def test_a_fight_is_not_blamed_for_the_march(play, between):
    told = play(f"exert 10h --march | {between}save b fail | save b fail | b 5 goblins | recap", "zhmykh")
    assert "Exhaustion: Bran" in told
    assert not any("Fight" in line and "Exhaustion" in line for line in told.splitlines())


def test_a_fight_is_not_blamed_for_what_came_before_it(play):
    told = play("set b exhaustion=1 | b 5 goblins | recap").splitlines()
    assert "- Exhaustion: Bran 0 → 1." in told and "- Fight: goblins. Bran took 5 damage." in told


@pytest.mark.parametrize("telling", ["recap", "session", "export - --format md --players"])
def test_the_players_are_told_neither_reasons_nor_stubs(play, telling):
    play("rest long b | lr | afflict k disease rot --secret | split spies k --secret | b 3 spy --secret")
    told = play(telling)
    assert "The rest did not count for Bran." in told and "HP: Bran 49 → 46." in told
    assert not any(word in told for word in ("24h", "disease", "own way", "spy", "…"))


def test_a_fact_typed_in_both_copies_is_a_conflict(play, gm):
    play("backup lap | sr | b 3 rats | b 3 rats | b 3 rats | k 2")
    gm("-c lap rest short\n-c lap damage Kira 2\n-c lap damage Kira 4" + "\n-c lap damage Bran 3 -s Rats" * 2)
    conflicts = gm.json("import lap --dry-run")["merged"]["conflicts"]
    assert [(each["kind"], len(each["ours"]), len(each["theirs"])) for each in conflicts] == [
        ("time", 1, 1),
        ("repeat", 3, 3),
    ]
    gm("import lap --keep ours,2=both")
    assert gm.character("Bran")["hp"] == 49 - 15
    gm("undo\nimport lap --keep ours\n-c lap import T.campaign")
    assert (gm.character("Bran")["hp"], gm.character("Kira")["hp"]) == (49 - 9, 38 - 6)
    assert gm.json("-c lap status")["characters"] == gm.json("status")["characters"]


def test_every_choice_that_a_merge_offers_works(play, gm):
    play("b 5 | backup lap | amend 4 b 6 | sr | b 3")
    gm("-c lap amend 4 damage Bran 7\n-c lap rest short\n-c lap damage Bran 3")
    said = gm("import lap --keep both", status=1).text
    assert "In conflict 1, only one side can be kept" in said
    offered = [line.partition("restledger ")[2] for line in said.splitlines() if "restledger import" in line]
    assert len(offered) == 4
    for command in offered:
        gm(f"{command}\nundo")


def test_death_saves_are_asked_for_before_time_passes(gm):
    gm("new T --rules 5e-2014\njoin Bran --hd 6d10 --con 14 --hp 52\njoin Mira --hd 6d8 --con 14 --hp 38")
    gm("set party hp=0")
    with Terminal() as terminal:
        terminal.enter("exert 1m --fight")
        terminal.enter("wait 1h", then="Bran, death save")
        terminal.enter("25", then="Bran, death save")
        terminal.enter("f", then="Bran, death save")
        terminal.shows("failed: 1")
        terminal.enter("1", then="Mira, death save")
        terminal.enter("")
        terminal.shows("is stable from now on")
    assert [gm.character(name)["life"] for name in ("Bran", "Mira")] == ["dead", "stable"]
