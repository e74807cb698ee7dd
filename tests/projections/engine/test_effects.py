"""How effects begin, add up and end. Mira has 38 HP and Con +2, and Bran 90 HP and Con +3."""

import json
import random
from pathlib import Path

import msgspec
import pytest

from ledger import limits
from projections.campaign import Campaign
from projections.engine.rules.loading import BUNDLED, load_rules
from projections.engine.rules.model import rule_set_of

CASES = {
    "its end moves no clock, and comes before a rest of that minute": """
        effect Mira polymorph 50; = now="day 1 08:00"; set Mira hp=10; rest short; > polymorph (#4) runs out
        spend Mira 4; = Mira.hp=16 Mira.form=null""",
    "a hit in the minute of its end is not resisted": """
        effect Bran rage; wait 1m; damage Bran 10 slashing; = Bran.hp=80
        move 4 --at 08:01; = Bran.hp=85""",
    "a wake tells of what ran out in the night": "effect Mira aid; camp; wake; > aid (#4) runs out at day 1 16:00",
    "a backdated Aid keeps someone up": """
        damage Mira 40; wait 1h; effect Mira aid --before 4; = Mira.hp=3 Mira.life=up
        undo; > aid: no longer on; = Mira.hp=0 Mira.life=stable""",
    "undoing a night brings back what it ended and takes back what it gave": """
        sheet Mira --slots 2; use Mira s1; effect Mira ward --until long; rest long
        undo; > level 1 slots 2 -> 1; > ward: now on""",
    "the weaker of two counts afterwards, and end takes both": """
        effect Mira aid 10; wait 1h; effect Mira aid; = Mira.max_hp=48 Mira.effects.aid.until="day 1 16:00"
        status; > aid 10 until 16:00, then 5 until 17:00
        wait 7h; = Mira.max_hp=43 Mira.effects.aid.until="day 1 17:00"
        effect Mira aid 10; = Mira.hp=48; end Mira aid; = Mira.max_hp=38 Mira.effects={}""",
    "a second Aid of the same strength heals nothing": "effect Mira aid; damage Mira 9; effect Mira aid; = Mira.hp=34",
    "a bonus comes before the halving and after nothing else": """
        afflict Mira drain 4; afflict Mira exhaustion 4; = Mira.max_hp=17
        effect Mira aid 10; = Mira.max_hp=22 Mira.hp=22""",
    "the end of a bonus can leave no maximum": """
        effect Mira aid; afflict Mira drain 40; = Mira.max_hp=3; wait 8h; = Mira.life=dead Mira.effects={}""",
    "no healing leaves the HP": "afflict Mira no-healing rot; effect Mira aid; = Mira.max_hp=43 Mira.hp=38",
    "death ends those with a time, and revival brings none back": """
        effect Mira aid; effect Mira dwarven-toughness; effect Mira mark --until long; damage Mira 200
        !1 effect Mira aid; revive Mira
        = Mira.max_hp=43 Mira.effects='{"dwarven-toughness": {"until": null}, "mark": {"until": null}}'""",
    "it runs out while its bearer is away": "effect Mira aid; leave Mira; wait 9h; join Mira; = Mira.max_hp=38",
    "only a rest that counts ends it, and a longer one does too": """
        effect party a --until short; effect party b --until long; rest short; damage Mira 1 --at 08:30
        = Mira.effects.a.until=null Bran.effects='{"b": {"until": null}}'; rest long; = Mira.effects={}""",
    "it takes only the temporary HP that it gave": """
        temp Mira 7; effect party false-life 7; damage Bran 2; wait 1h; = Mira.temp_hp=7 Bran.temp_hp=0""",
    "of two False Lives the later points last their own hour": """
        effect Mira false-life 5; wait 30m; effect Mira false-life 8; wait 30m; = Mira.temp_hp=8
        wait 30m; = Mira.temp_hp=0""",
    "temporary HP go before a form, which also takes dice and nights": """
        set Mira hp=20; effect Mira wild-shape 30 --for 10h; temp Mira 4; damage Mira 24; = Mira.form.hp=10
        rest short; spend Mira 3; = Mira.form.hp=15 Mira.hp=20; rest long; = Mira.form.hp=30 Mira.hp=20""",
    "Aid goes to the form": "effect Mira polymorph 9; effect Mira aid; = Mira.hp=38 Mira.form.hp=14",
    "a new form replaces the old": """
        effect Mira wild-shape 30; effect Mira polymorph 9; damage Mira 9; = Mira.hp=38 Mira.effects={}""",
    "what passes a form can kill, unless a ward holds": """
        effect party polymorph 10; effect Bran death-ward; damage party 190; = Mira.life=dead Bran.hp=1""",
    "a form is refused at 0 HP, with no HP and with no amount": """
        !2 effect Mira polymorph 0; !2 effect Mira polymorph; damage Mira 38; !1 effect Mira polymorph 9; > at 0 HP""",
    "the ward goes first, and nobody counts as dropped": """
        effect Bran relentless-endurance; effect Bran death-ward; effect Bran rage
        damage Bran 95; = Bran.hp=1 Bran.effects_spent=[]
        damage Bran 5; = Bran.hp=1 Bran.effects.rage.until="day 1 08:01"; damage Bran 5; = Bran.life=dying""",
    "a ward waits while its bearer is down": """
        damage Mira 38; effect Mira death-ward; damage Mira 3; = Mira.hp=0 Mira.death_saves.failed=1
        heal Mira 2; damage Mira 9; = Mira.hp=1""",
    "a standing feature is had once": """
        effect Mira relentless-endurance; damage Mira 40; effect Mira relentless-endurance; damage Mira 1
        = Mira.life=dying""",
    "a rage with none left is refused, under any name for the ability": """
        ability Bran Ярость --uses 1 --per long; effect Bran ярость; !1 effect Bran rage""",
    "an effect on a die builds on one that replaces its roll": """
        rules use 5e-2024; effect Mira periapt-of-wound-closure; effect Mira potion-of-vitality; set Mira hp=1
        rest short; spend Mira 1 --bonus 3; = Mira.hp=24; spend Mira 1 --no-rest; = Mira.hp=38 Mira.hd=3""",
    "options adjust a known one, and one's own is not taken for it": """
        effect Mira aid --for 1h; = Mira.max_hp=43 Mira.effects.aid.until="day 1 09:00"
        effect Bran death --max -6; = Bran.max_hp=84; end Bran dea; = Bran.max_hp=90 Bran.hp=84""",
    "bad input": """
        !2 effect Mira aidd; > Did you mean aid; !2 effect Mira rage 5; !2 effect Mira own 5 --max 1
        !2 effect Mira aid --for 1h --until long; !2 effect Mira po 5
        !2 end Mira nonsense; end Mira aid; > is not on""",
    "each part of a hit is resisted alone": """
        sheet Mira --resist all --vulnerable fire; damage Mira Bran 5 fire 7 cold --half Bran; = Mira.hp=31 Bran.hp=85
        set Mira hp=0; damage Mira 4 acid 4 cold; = Mira.death_saves.failed=1""",
    "what is not one hit is refused": """
        !2 damage Mira 8 5; !2 damage Mira 8 5 fire; !2 damage Mira 8 fire 5; !2 damage Mira 8 fire cold
        !2 damage Mira 8 Bran; !2 damage Mira 8 fire --type cold; !2 damage Mira 8 fier; !2 damage Mira 8 fire 5 all""",
    "a 1 and a 20 are read on the die": """
        damage Mira 38; deathsave Mira 1 --bonus 12; = Mira.death_saves.failed=2; !2 deathsave Mira pass --bonus 1
        deathsave Mira 8 --bonus 2; = Mira.death_saves.passed=1; deathsave Mira 20 --bonus -15; = Mira.hp=1""",
    "dice spent outside a rest have a time of their own": """
        set Mira hp=1 hd=2; wait 1h; spend Mira 4 5 --no-rest --bonus 3 --at 08:30; = Mira.hp=13 Mira.hd=0
        !1 spend Mira 4 --no-rest; move 6 --at 08:10; = Mira.hp=13 --at 08:15""",
    "dawn and never are no rests": """
        ability Mira Wand --uses 2 --per dawn; ability Mira Scroll --uses 1 --per never; use Mira Wand; use Mira Scroll
        rest long; wait 05:59; = Mira.abilities.Wand=1; wait 1m; > at dawn; use Mira Wand; wait 23h
        = Mira.abilities.Wand=1 Mira.abilities.Scroll=0; regain Mira Scroll 9; = Mira.abilities.Scroll=1""",
    "a spell breaks a short rest, except in its first and last minute": """
        sheet Mira --pact 2; ability Mira Ki --uses 1 --per short; use Mira pact; rest short; use Mira Ki --at 08:30
        use Mira pact; = audit; use Mira pact --at 08:30; = audit 7 9""",
    "slots can be claimed, set and explained": """
        sheet Mira --slots 4/2; use Mira s2 2; !1 use Mira s2; !2 use Mira s3; claim Mira slot2=1 hp=38; = audit 6
        why Mira slot2; > 0 of 2 left; set Mira s2=1 --before 6; = audit; !2 claim Mira slot2=1 s2=1""",
    "why tells how an effect went": """
        effect Mira aid; wait 9h; why Mira aid; > is on until; > runs out; why Mira max_hp --all; > aid +5""",
    "a level keeps the HP that were rolled, and what is spent": """
        join Oda --class "cleric 5" --con 14 --hp 31; use Oda s3; use Oda channel; damage Oda 3
        sheet Oda --class "cleric 6"; = Oda.max_hp=38 Oda.hp=35 Oda.hit_dice.d8=6 Oda.abilities.slot3=2
        = "Oda.abilities.Channel Divinity=1"; sheet Oda --class "cleric 6, fighter 1" --con 16; = Oda.max_hp=53
        sheet Oda --class "fighter 7" --hp 60; = Oda.max_hp=60 Oda.abilities='{"Second Wind": 1, "Action Surge": 1}'""",
    "a class can be given later, and what is typed beside it wins": """
        sheet Mira --class "cleric 6" --slots 1; = Mira.max_hp=45 Mira.abilities.slot1=1 Mira.classes.cleric=6
        sheet Bran --slots 3; sheet Bran --class "fighter 9"; = Bran.max_hp=90 Bran.abilities.slot1=3
        !2 join Oda --class "cleric 5"; !2 sheet party --class "cleric 5\"""",
}


@pytest.mark.parametrize("script", CASES.values(), ids=CASES)
def test_effects(play, script):
    play("5e-2014", script)


def test_there_is_a_limit(play):
    effects = "; ".join(f"effect Mira mark{number} --for 1h" for number in range(limits.EFFECTS))
    play("5e-2014", f"{effects}; !1 effect Mira aid; > {limits.EFFECTS} effects; wait 1h; effect Mira aid")


def test_the_state_forgets_an_effect_that_is_over(play, gm):
    def state():
        return Campaign("Test.campaign").batch(lambda work: msgspec.msgpack.encode(work._writer.state), dry_run=True)

    effects = ["aid", "false-life 5", "polymorph 9", "amulet-of-health --for 1h", "death-ward"]
    script = "; ".join(f"effect Mira {effect}" for effect in effects)
    play("5e-2014", f"ability Mira Wand --uses 1 --per dawn; use Mira Wand; {script}; downtime 2d")
    after_effects = state()
    gm("undo 5..10")
    assert state() == after_effects


def test_a_house_rule_adds_to_the_catalogue_and_the_entry_keeps_its_terms(play, gm):
    rule = 'extends = "5e-2024"\n[effects.troll-blood]\nrussian = "кровь тролля"\nminutes = "2h"\nmax_bonus = "{}"'
    Path("house.toml").write_text(rule.format("2 * level"), encoding="utf-8")
    play("house.toml", 'effect Mira "кровь тролля"; effect Bran polymorph 9; = Mira.max_hp=48 Bran.temp_hp=9')
    Path("house.toml").write_text(rule.format("1"), encoding="utf-8")
    gm("rules use house.toml --after 1")
    assert gm.json("replay")["characters"]["Mira"]["max_hp"] == 48
    Path("house.toml").write_text(rule.format("roll"), encoding="utf-8")
    assert "effects.troll-blood.max_bonus" in gm("rules use house.toml", 2).err


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.parametrize("changes", [{}, {"least_die_healing": 1, "max_hp_halved_from": 0}, {"least_die_healing": 0}])
def test_a_stored_rule_set_that_names_no_edition_gets_its_own(name, changes):
    stored = json.loads(msgspec.json.encode(load_rules(name))) | changes | {"name": "house"}
    assert stored.pop("edition") == rule_set_of(stored).edition == ("2024" if name == "5e-2024" else "2014")


def test_the_players_see_what_a_secret_effect_does_and_not_its_name(play):
    play("5e-2014", "effect Mira curse --max -8 --for 1h --secret; effect Mira aid")
    players = Campaign("Test.campaign").seen(players=True)
    mira = players.status().characters["Mira"]
    assert (mira.max_hp, list(mira.effects)) == (35, ["aid"])
    assert [step.data["name"] for step in players.why("Mira", "effects").steps] == ["aid"]


@pytest.mark.parametrize("rules", ["5e-2014", "5e-2024", "e5e"])
@pytest.mark.slow
def test_corrections_in_any_order_give_what_a_replay_gives(play, gm, rules, monkeypatch):
    monkeypatch.setattr("projections.snapshots.checkpoints.SPACING", 4)
    play(rules, "sheet party --slots 3/2; ability party Wand --uses 2 --per dawn")
    chance = random.Random(rules)
    effects = ["aid", "aid 9", "rage", "polymorph 9", "wild-shape 12", "false-life 6", "death-ward", "harm 20"]
    effects += ["relentless-endurance", "amulet-of-health --until short", "chill-touch"]
    for _ in range(150):
        who, last = chance.choice(["Mira", "Bran", "party"]), gm.json("status")["entries"]
        entry = chance.randint(4, last)
        lines = [f"effect {who} {chance.choice(effects)}"] * 4 + [f"damage {who} 14 slashing 9 fire"] * 2
        lines += [f"heal {who} 30", f"use {who} s1", f"use {who} Wand", f"end {who} aid", f"revive {who}"]
        lines += ["wait 3h", "rest short", "rest long", f"undo {entry}", f"move {entry} --later 40m"]
        gm.attempt(f"{chance.choice(lines)} --yes {chance.choice(['', '', f'--before {entry}'])}")
    assert gm.json("status") == gm.json("replay")
    assert gm.json("status")["entries"] > 60
    gm("verify")
