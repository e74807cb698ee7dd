"""What the players see of particular secrets, and what stays theirs to see."""

import json
from pathlib import Path

import pytest

from ledger.errors import BadInput
from projections.campaign import Campaign
from projections.log import Filter


@pytest.fixture
def players(gm):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
    return lambda **clocks: Campaign("T.campaign").seen(players=True, **clocks)


def afflictions(reading, name):
    return [each.name for each in reading.status().characters[name].afflictions]


def chronicle(gm):
    gm("export out.md --players --all --overwrite")
    return Path("out.md").read_text(encoding="utf-8")


def test_a_name_is_secret_only_for_the_character_who_has_it_in_secret(gm, players):
    gm("afflict Mira disease fever\nafflict Bran disease fever --secret")
    assert (afflictions(players(), "Mira"), afflictions(players(), "Bran")) == (["fever"], [])
    assert [each.secret_names for each in Campaign("T.campaign").status().characters.values()] == [[], ["fever"]]


def test_a_disease_made_secret_is_hidden_before_that_and_in_its_cure(gm, players):
    gm("afflict Bran disease lycanthropy\ncure Bran disease lycanthropy")
    gm("amend 4 afflict Bran disease lycanthropy --secret")
    assert afflictions(players(known_at=4), "Bran") == []
    assert "lycanthropy" not in chronicle(gm)
    assert [row["secret"] for row in gm.json("log --kind afflict,cure")] == [True, True]


def test_undoing_what_made_it_secret_makes_it_public_again(gm, players):
    gm("afflict Bran disease fever\namend 4 afflict Bran disease fever --secret\nundo")
    assert afflictions(players(), "Bran") == ["fever"]
    assert afflictions(players(known_at=5), "Bran") == []


def test_a_secret_that_was_undone_may_be_recorded_in_public(gm, players):
    gm("afflict Bran disease fever --secret\nundo\nafflict Bran disease fever")
    assert afflictions(players(), "Bran") == ["fever"]


def test_a_secret_use_leaves_the_ability_on_the_card(gm, players):
    gm("ability Bran Rage --uses 3 --per long\nuse Bran Rage --secret")
    assert players().status().characters["Bran"].abilities["Rage"].left == 2
    assert players().entry(5).event.kind == "note"


def test_a_secret_ability_stays_secret_when_it_is_redefined(gm, players):
    gm("ability Bran Bite --uses 3 --per long --secret\nability Bran bite --uses 4 --per long")
    assert players().status().characters["Bran"].abilities == {}
    assert players().diff(3).differences == []


def test_a_hit_does_not_say_that_it_met_a_secret_defence(gm, players):
    gm("sheet Mira --resist fire\nsheet Bran --vulnerable fire --secret\ndamage party 4 --type fire")
    assert [step.data["factors"] for step in players().show(6).row.steps] == [("resist",), ()]


def test_a_character_renamed_in_secret_keeps_the_name_that_the_players_know(gm, players):
    gm("sheet Bran --name Brandon\nsheet Brandon --name Strahd --secret")
    assert list(players().status().characters) == ["Mira", "Brandon"]
    assert players().why("Brandon").who == "Bran"
    with pytest.raises(BadInput):
        players().why("Strahd")


def test_under_secret_rules_the_players_still_see_the_public_ones(gm, players):
    gm("rules use 5e-2014 --secret")
    assert players().rules().name == "zhmykh"
    gm("undo")
    assert [each for each in players().diff(4).differences if each.value == "rules"] == []


def test_a_secret_hit_changes_the_number_and_gives_no_cause(gm, players):
    gm("damage party 5 --type poison --source spy --secret")
    (step,) = players().why("Mira").steps
    assert (step.before, step.after, step.rule, step.data) == (38, 33, "changed", {})
    assert players().stats().by_type == {} and players().log(Filter(kinds=("damage",))).rows == []
    assert "HP 38 → 33" in chronicle(gm) and "damage" not in chronicle(gm)


def test_a_secret_ward_holds_without_a_word(gm, players):
    gm("effect Mira death-ward --secret\ndamage Mira 40")
    steps = players().show(5).row.steps
    assert [(step.rule, step.after) for step in steps] == [("damage", 0), ("changed", 1)]


def test_a_secret_drain_or_block_is_not_given_as_a_reason(gm, players):
    gm("afflict Mira drain 5 --secret\nafflict Mira no-healing hex --secret\ndamage Mira 9\nheal Mira 3")
    mira = players().status().characters["Mira"]
    assert (mira.hp, mira.max_hp, mira.drained, mira.afflictions) == (24, 33, 0, [])
    assert players().show(7).row.steps == []


def test_a_secret_rage_leaves_the_ability_and_later_rages_public(gm, players):
    gm("ability Bran Rage --uses 3 --per long\neffect Bran rage --secret\ndamage Bran 10 --type slashing")
    bran = players().status().characters["Bran"]
    assert (bran.hp, bran.abilities["Rage"].left, bran.effects) == (44, 2, {})
    assert Campaign("T.campaign").status().characters["Bran"].secret_causes == ["rage"]
    gm("wait 1h\neffect Bran rage\ndamage Bran 10 --type slashing")
    assert list(players().status().characters["Bran"].effects) == ["rage"]
    hits = [players().show(number).row for number in (6, 9)]
    assert [(row.event.type, row.steps[0].data["factors"], row.steps[0].data["effects"]) for row in hits] == [
        ("slashing", (), []),
        ("slashing", ("resist",), ["rage"]),
    ]


def test_a_known_defence_stays_known_beside_a_secret_one(gm, players):
    gm("sheet Mira --resist fire\nsheet Mira --resist fire,cold --secret\nsheet Mira --resist fire,cold,acid")
    assert players().entry(6).event.resist == ("fire", "acid")
    gm("\n".join(f"damage Mira 4 --type {kind}" for kind in ("fire", "cold", "acid")))
    assert [players().show(n).row.steps[0].data["factors"] for n in (7, 8, 9)] == [("resist",), (), ("resist",)]


def test_secret_pact_slots_do_not_show_a_warlock(gm, players):
    gm("sheet Bran --pact 1 --secret\nuse Bran pact\nrest short")
    assert players().status().characters["Bran"].abilities == {} and "pact" not in chronicle(gm)


def test_someone_moved_in_secret_is_where_they_were_last_seen(gm, players):
    gm("place safe --name Inn\nplace wild --name Lair --secret\nsplit spies Mira --secret")
    status = players().status()
    assert [(each.name, each.safe) for each in status.places] == [("Inn", True)] and status.groups == []


def test_a_secret_session_is_no_session_for_the_players(gm, players):
    gm("damage Mira 1\nsession Betrayal --secret\ndamage Mira 2")
    assert len(players().sessions()) == 1
    assert "3 damage" in gm("recap").out and "2 damage" in gm("recap betrayal").out


@pytest.mark.parametrize("command", ["redo", "redo 4", "undo 5", "redo --dry-run"])
def test_taking_back_a_secret_undo_says_that_it_reveals_the_entry(gm, players, command):
    gm("damage Mira 3 --source spy\nundo --secret")
    assert "This reveals what was secret: the players now see #4." in gm(command).out
    assert ("spy" in chronicle(gm)) != ("dry" in command)


@pytest.mark.parametrize("script", ["damage Mira 3\nundo", "damage Mira 3 --secret\nundo --secret"])
def test_any_other_redo_reveals_nothing(gm, players, script):
    gm(script)
    assert "reveals" not in gm("redo").out


def test_public_text_stays_beside_secrets(gm, players):
    gm("damage Bran 3 --source spy --secret\ndamage Bran 4 --source wolves --note howling\nundo --note misheard")
    assert [word in chronicle(gm) for word in ("spy", "wolves", "howling", "misheard")] == [False, True, True, True]
    assert [row.entry for row in players().log(Filter(grep="wolves", everything=True)).rows] == [5]


def test_a_save_does_not_name_its_secret_cause(gm, players):
    gm("exert Mira 9h --march --secret")
    mira = players().status().characters["Mira"]
    assert ([(save.dc, save.cause) for save in mira.saves_due], mira.minutes_marched) == ([(11, "unknown")], 0)
    gm("save Mira fail")
    assert "march" not in chronicle(gm) and "an unknown cause" in chronicle(gm)


def test_the_amendment_of_a_secret_entry_is_a_blank_note(gm, players):
    gm("afflict Mira disease fever --secret\namend 4 afflict Mira disease plague")
    assert players().entry(5).event.kind == "note" and players().show(4).corrections == []
    assert [each.corrections for each in players().latest(1)] == [[]]
    assert "amend" not in chronicle(gm)


def test_a_secret_return_leaves_someone_away(gm, players):
    gm("wait 1h\nleave Bran\nwait 1h\njoin Bran --secret\nwait 1h")
    bran = players().status().characters["Bran"]
    assert (bran.present, bran.awake_minutes) == (False, 120)


def test_a_secret_effect_that_cures_leaves_the_affliction_on_the_card(gm, players):
    gm("afflict Mira poison venom\neffect Mira protection-from-poison --secret")
    assert afflictions(players(), "Mira") == ["venom"]


def test_a_public_effect_that_has_run_out_does_not_explain_its_secret_namesake(gm, players):
    gm("effect Mira ward --resist fire --for 1h\neffect Mira ward --resist fire --for 9h --secret")
    gm("effect Mira ward --resist fire --for 2h\nwait 3h\ndamage Mira 4 --type fire")
    assert players().show(8).row.steps[0].data["factors"] == ()


def test_entries_made_secret_are_hidden_wherever_their_numbers_fall(gm, tmp_path):
    lines = ["new T --rules e5e", "join Mira --hd 5d8 --con 12 --hp 30", *(f"note clue{n}" for n in range(3, 70))]
    hidden = (31, 32, 63, 64)
    lines += [f"amend {n} note harmless --secret" for n in hidden]
    (tmp_path / "script.txt").write_text("\n".join(lines))
    gm("run script.txt\nexport out.jsonl --players")
    exported = (tmp_path / "out.jsonl").read_text(encoding="utf-8")
    assert [n for n in range(3, 70) if f'"clue{n}"' not in exported] == list(hidden)


def test_nothing_public_points_to_a_secret_rest_or_camp(gm, players):
    gm("damage Bran 20\nrest short --secret\nspend Bran 4\namend 5 rest short --for 2h --secret")
    gm("camp --secret\nwake")
    gm("export out.jsonl --players")
    stored = [json.loads(line)["event"] for line in Path("out.jsonl").read_text(encoding="utf-8").splitlines()]
    assert stored[5]["rest"] == 6 and players().show(6).corrections == []
    assert [each for each in stored if each.get("camp")] == []
    assert players().status().characters["Bran"].hp == Campaign("T.campaign").status().characters["Bran"].hp


def test_a_reply_is_marked_secret_when_it_names_a_secret(gm, players):
    gm("effect Bran bane --secret\neffect Mira bless")
    assert "[secret]" in gm("end Bran bane").out and "[secret]" not in gm("end Mira bless").out
