"""reconcile for a whole party, and for what was never entered."""

import pytest

from cli.lines import Suggested
from cli.presentation.reconcile import reconcile_lines
from projections.campaign import Campaign
from projections.queries.reconcile import search, search_window

PARTY = """new Test --rules 5e-2014
join Oda --class "cleric 7" --con 14 --hp 52
join Grog --class "barbarian 7" --con 16 --hp 75
join Kira --class "druid 7" --con 14 --hp 50
"""


def begin(gm, script):
    gm(PARTY + script.replace("; ", "\n"))


def commands(gm, asked=""):
    return [row["commands"] for row in gm.json(f"reconcile {asked}")]


@pytest.mark.parametrize(
    ("script", "first"),
    [
        ("damage Oda 9; claim Oda hp=52; claim Grog hp=75; claim Kira hp=41", "amend 5 damage Kira 9"),
        ("damage Oda 9; claim Oda hp=36", "damage Oda 7 --before"),
        ("damage Oda 19; claim Oda hp=40", "heal Oda 7 --before 6"),
        ("temp Oda 6; claim Oda hp=52; claim Oda hp=49", "damage Oda 9"),
        ("claim Oda hp=45; claim Grog hp=60; claim Kira hp=35", "damage Oda,Grog,Kira 15 --half Oda --before 5"),
        ("claim Oda s2=0", "use Oda slot2 3 --before 5"),
        ("use Oda s2; use Oda s2; claim Oda s2=2", "undo 6"),
        ("use Oda s2; claim Oda s2=3 s3=2", "amend 5 use Oda slot3"),
        ("use Oda s2; claim Oda s2=3; claim Kira s2=2", "amend 5 use Kira slot2"),
        ("damage Grog 17 slashing; damage Grog 9 slashing; claim Grog hp=63", "effect Grog rage --before 5"),
        ("damage Grog 17 slashing; claim Grog hp=67 rage=3", "effect Grog rage --before 5"),
        ("effect Grog rage; damage Grog 17 slashing; damage Grog 30 slashing; claim Grog hp=37", "end Grog rage"),
        ("effect Oda aid; wait 1h; claim Oda hp=52 max_hp=52", "end Oda aid"),
        ("claim Oda hp=62 max_hp=62; claim Kira hp=60 max_hp=60", "effect Oda,Kira aid 10"),
        ("damage Kira 40; claim Kira hp=44 wild-shape=1", "effect Kira wild-shape 34 --before 5"),
        ("effect Kira wild-shape 9; claim Kira hp=50; damage Kira 5; claim Kira hp=43", "damage Kira 11"),
        ("damage Oda 21 fire 4 cold; claim Oda hp=36", "amend 5 damage Oda 12 fire 4 cold"),
        ("damage Oda,Kira 9; spend Oda 5 --no-rest; claim Oda hd=7; claim Kira hd=6", "amend 6 spend Kira d8:5"),
        ("damage Oda 30; rest short; wait 1h; claim Oda hp=37 hd=5", "spend Oda d8:5 d8:6 --rest 6"),
        ("claim Oda exhaustion=1", "afflict Oda exhaustion"),
        ("claim Oda temp_hp=6", "temp Oda 6"),
    ],
)
def test_the_likeliest_suggestion_is_the_cause_and_leaves_no_problem(gm, script, first):
    begin(gm, script)
    [command], *_ = commands(gm)
    assert command.startswith(first), commands(gm)
    gm(f"{command}\naudit")


@pytest.mark.parametrize(
    ("script", "hp", "first"),
    [
        ("place safe --name Inn; rest long", 16, "amend 8 place wild --name Inn"),
        ("place wild; rest long", 21, "amend 8 place safe"),
        ("rest long --unsafe", 21, "amend 8 rest long"),
        ("place safe; rest long; wait 16h; camp; wake", 25, "place wild --before 11"),
        ("place wild; rest long; claim Oda hp=16; wait 16h; rest long; wait 16h; rest long", 34, "place safe --before"),
    ],
)
def test_a_wrong_place_is_found(gm, script, hp, first):
    begin(gm, f"rules use e5e; damage Oda 40; wait 1h; {script}; claim Oda hp={hp}")
    [command], *_ = commands(gm)
    assert command.startswith(first), commands(gm)
    gm(f"{command}\naudit")


def test_a_newcomer_rests_where_the_others_are(gm):
    begin(gm, "rules use e5e; place wild Oda,Grog; join Pip --hd 7d8 --con 14 --hp 50; damage Pip 31; rest long")
    gm("claim Pip hp=41")
    assert commands(gm)[0] == ["amend 8 damage Pip 13"]


def test_healing_that_ran_into_the_maximum_may_have_been_larger(gm):
    begin(gm, "damage Oda 3; damage Oda 4; claim Oda hp=52")
    assert "(Oda: healing 7), some time between #6 and #7. A larger amount would fit too." in gm("reconcile").out


def test_of_two_that_fit_the_one_that_explains_the_healer_comes_first(gm):
    begin(gm, "damage Kira 1; damage Oda 17; heal Kira 4; claim Oda hp=52")
    first, *others = commands(gm)
    assert first == ["amend 6 damage Kira 17"] and ["amend 6 damage Grog 17"] in others


def test_a_claim_that_holds_is_never_spoiled(gm):
    begin(gm, "damage Oda 9; claim Oda hp=52; claim Grog hp=75")
    for asked in ["", "6", "Oda"]:
        assert commands(gm, asked)[0] == ["amend 5 damage Kira 9"]
        assert "Grog" not in str(commands(gm, asked))


def test_unrelated_slips_are_mended_together_or_by_name(gm):
    begin(gm, "damage Oda 7; damage Oda 7; damage Grog 41; claim Oda hp=45 s1=3; claim Grog hp=61; claim Kira hp=47")
    assert commands(gm, "Gr")[0] == ["amend 7 damage Grog 14"]
    first = commands(gm)[0]
    assert sorted(command.split()[0] for command in first) == ["amend", "damage", "undo", "use"]
    gm("\n".join([*first, "audit"]))


def test_a_sheet_that_nothing_explains_does_not_hide_the_others(gm):
    begin(gm, "damage Oda 21; claim Grog hd=20; claim Oda hp=40")
    assert commands(gm)[0] == ["amend 5 damage Oda 12"]
    assert "A difference of 13 is unexplained between #3 and #6" in gm("reconcile").out


def test_every_sheet_gets_a_guess_when_the_search_is_cut_short(gm, monkeypatch):
    monkeypatch.setattr(search, "MOST_WORK", 1)
    begin(gm, "damage party 9; claim Oda hp=42; claim Grog hp=60; claim Kira hp=46")
    assert "cut short" in gm("reconcile").out
    gm("\n".join([*commands(gm)[0], "audit"]))


def test_with_no_claim_that_fails_there_is_nothing_to_do(gm):
    begin(gm, "claim Oda hp=52; claim Kira hp=3")
    assert "No recorded sheet differs" in gm("reconcile Oda").out and commands(gm, "Oda") == []
    assert "Did you mean" in gm("reconcile Odda", 2).err


def test_claims_out_of_reach_are_named_and_every_command_can_be_a_button(gm, monkeypatch):
    monkeypatch.setattr(search_window, "MOST_ENTRIES_SEARCHED", 3)
    begin(gm, "claim Grog hp=1; " + "damage Oda 1; " * 5 + "claim Oda hp=48")
    report = Campaign("Test.campaign").seen().reconcile()
    assert (report.earlier, list(report.claims)) == ([5], [11])
    pieces = [piece for line in reconcile_lines(report, "$") for piece in ([line] if isinstance(line, str) else line)]
    offered = [piece for piece in pieces if "$" in piece]
    assert "$reconcile 5" in offered and all(isinstance(piece, Suggested) for piece in offered)


@pytest.mark.parametrize(
    "script",
    [
        "ability Oda Hexcraft --uses 2 --per long --secret; claim Oda Hexcraft=1",
        "effect Oda Hexcraft --max 5 --secret; wait 1h; claim Oda max_hp=52",
    ],
)
def test_players_learn_no_secret_name(gm, script):
    begin(gm, script)
    assert "Hexcraft" in str(commands(gm))
    assert "Hexcraft" not in repr(Campaign("Test.campaign").seen(players=True).reconcile())


def test_a_ward_is_offered_for_someone_who_stayed_up(gm):
    begin(gm, "damage Oda 60; claim Oda hp=1")
    assert ["effect Oda death-ward --before 5"] in commands(gm)[:3]


def test_the_potion_that_let_someone_take_their_rest_is_missed(gm):
    begin(gm, "damage Oda 9; rest short; spend Oda 1 1; damage Oda 52; rest long; claim Oda hp=52 hd=7")
    assert ["heal Oda 1 --before 9"] in commands(gm)
    gm("heal Oda 1 --before 9\naudit")


def test_a_hit_goes_to_whoever_then_needed_the_hit_dice(gm):
    begin(gm, "damage Oda 20; rest short; spend Kira 1 1; claim Oda hp=52")
    assert commands(gm)[0] == ["amend 5 damage Kira 20"]


def test_a_hit_that_looks_like_those_that_were_saved_against_is_the_one_not_halved(gm):
    begin(gm, "damage Grog 8 fire --half Grog; damage Oda 12 fire; damage Oda 12; claim Oda hp=34")
    assert commands(gm)[0] == ["amend 6 damage Oda 12 --type fire --half Oda"]


def test_no_entry_is_moved_to_where_it_would_do_nothing(gm):
    begin(gm, "ability Oda Whisper --uses 2 --per long; use Oda Whisper; claim Oda Whisper=2")
    assert ["undo 6"] in commands(gm) and not any(each[0].startswith("move") for each in commands(gm))


def test_a_spell_that_was_cast_with_another_slot_is_told_by_its_slots(gm):
    begin(gm, "cast Oda aid --slot 2; claim Oda s2=3 s3=2")
    assert "it was level 3 slots, not level 2 slots" in " ".join(gm.attempt("reconcile").text.split())
