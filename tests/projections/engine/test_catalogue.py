"""Each known effect, played through the engine against what its SRD text says it does.

Mira is a druid 4 and sorcerer 1 with 38 HP and Con 14. `@` stands for the effect's command, and `%` for its name.
"""

import pytest

from ledger.name_matching import plain_name
from projections.engine.effect_catalogue import EDITIONS, of_edition
from tests.scenario import play

WEAPONS = ["bludgeoning", "piercing", "slashing"]
ALL_BUT_FORCE = [*WEAPONS, "acid", "cold", "fire", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder"]
GONE = "= Mira.effects={}"
STANDS = "; downtime 3d; = Mira.effects.%.until=null; end Mira %"


def lasts(minutes):
    return f"; wait {minutes - 1}m; on; wait 1m; {GONE}" if minutes > 1 else f"; on; wait 1m; {GONE}"


def guards(types, taken=5, spared="force"):
    """Of 10 damage of these types so much is taken, and all of the `spared` type."""
    hits = [*((kind, taken) for kind in types), *([(spared, 10)] if spared else [])]
    return "".join(f"; set Mira hp=30; damage Mira 10 {kind}; = Mira.hp={30 - lost}" for kind, lost in hits)


def chosen(ending):
    return f"!2 @; @ --resist fire{guards(['fire'])}{ending}"


def points(typed, amount, ending, left):
    return f"@ {typed}; = Mira.temp_hp={amount} Mira.hp=38 Mira.form=null{ending}; = Mira.temp_hp={left}"


def form(minutes):
    hit = "damage Mira 12; = Mira.form.hp=8 Mira.hp=38; damage Mira 11; = Mira.form=null Mira.hp=35"
    return f"@ 20; {hit}; @ 20{lasts(minutes)}; = Mira.form=null Mira.hp=35; set Mira hp=0; !1 @ 20"


def raises_maximum(by, after_a_level):
    level = 'sheet Mira --class "druid 5, sorcerer 1" --hp 38'
    return f"@; = Mira.max_hp={38 + by}; {level}; = Mira.max_hp={38 + after_a_level}{STANDS}; = Mira.max_hp=38"


def two_more_con(also=""):
    capped = "sheet Mira --con 19; = Mira.con=20; sheet Mira --con 22; = Mira.con=22"
    return f"@; = Mira.con=16 Mira.max_hp=43 Mira.hp=43{also}; {capped}{STANDS}"


DROPS = "; @; set Mira hp=1; damage Mira 4 force; " + GONE
HOLDS = "@; damage Mira 40; = Mira.life=up Mira.hp={hp} Mira.effects={{}}; @; damage Mira 99; = Mira.life=dead"
NO_HEALING = "damage Mira 8; @; heal Mira 5; = Mira.hp=30{}; heal Mira 5; = Mira.hp=35"
FEAST = "afflict Mira disease pox; @ 11; = Mira.max_hp=49 Mira.hp=49 Mira.afflictions={}"
RAGE = "ability Mira Rage --uses 2 --per long; @; = Mira.abilities.Rage=1" + guards(WEAPONS)
DICE_BONUS = "set Mira hp=1; @; !1 @ 4; rest short; @ 4; = Mira.hp=1; spend Mira 1; spend Mira 1; = Mira.hp=11; !1 @ 4"
SHELTER = "rules use e5e; place wild; set Mira hp=1; @; rest long; = Mira.hp=8; wait 16h; @"
FASTS = "; rest long --food 0 --water 0; = Mira.exhaustion=0 Mira.hungry_days=0"
SLEEPLESS = "; rest long --watch Mira=8h; awake 30h; = Mira.saves_due=[]"
PERIAPT = "@; set Mira hp=1; rest short; spend Mira 3 1; = Mira.hp=17" + STANDS
WARD = "sheet Mira --resist fire; temp Mira 2; @ 6; damage Mira 20 fire; = Mira.wards.%=0 Mira.temp_hp=0 Mira.hp=HP"
WARD += f"; @ 2; = Mira.wards.%=2; @ 5; = Mira.wards.%=6; rest short; on; rest long; {GONE}"


def rests_in(minutes):
    return f"@; !1 rest long --for {minutes - 1}m; damage Mira 9; rest long --for {minutes}m; = Mira.hp=38; wait 23h"


def bear_rage(types, spared, minutes):
    spends = "ability Mira Rage --uses 2 --per long; @; = Mira.abilities.Rage=1"
    return spends + guards([*WEAPONS, *types], spared=spared) + lasts(minutes) + DROPS


def condition(concentrating, hit=""):
    return f"cast Mira hex; @; = Mira.concentrating={concentrating}{hit or guards([], spared='fire')}{STANDS}"


HEALS = f"!2 @; set Mira hp=0; @ 9; = Mira.hp=9 Mira.life=up; {GONE}"
REVIVES = "!1 @; damage Mira 99; @; = Mira.life=up Mira.hp=1"
HEAL = "sheet Mira --hp 99; set Mira hp=1; effect Mira blinded; effect Mira poisoned; afflict Mira disease pox; @"
HEAL += "; = Mira.hp=71 Mira.afflictions=AFFLICTIONS; end Mira poisoned; " + GONE
# The minutes of the spells that change no number.
LABELS = {
    0: "shield counterspell dispel-magic",
    1: "guidance friends bless faerie-fire bane hideous-laughter witch-bolt hold-person heat-metal beacon-of-hope haste"
    " spiritual-weapon sleep",
    10: "detect-magic protection-from-evil-and-good shield-of-faith darkness spirit-guardians",
    60: "hunters-mark hex fog-cloud invisibility magic-weapon",
    480: "suggestion mage-armor",
}
MILD_CONDITIONS = "blinded charmed deafened frightened grappled invisible poisoned prone restrained"

BOTH = {
    **{name: "@" + (lasts(n) if n else f"; {GONE}") for n, names in LABELS.items() for name in names.split()},
    **dict.fromkeys(MILD_CONDITIONS.split(), condition("hex")),
    **dict.fromkeys(["incapacitated", "paralyzed", "stunned", "unconscious"], condition("null")),
    "petrified": condition("null", guards(["force", "fire"], spared="")),
    **dict.fromkeys(["cure-wounds", "healing-word", "mass-healing-word", "mass-cure-wounds"], HEALS),
    **{f"potion-of-{kind}healing": HEALS for kind in ("", "greater-", "superior-", "supreme-")},
    "aura-of-vitality": "set Mira hp=1; @ 7; = Mira.hp=8" + lasts(1),
    "lesser-restoration": "effect Mira paralyzed; afflict Mira poison venom; @; = 'Mira.afflictions=[\"venom\"]'"
    f"; {GONE}; @; = Mira.afflictions=[]",
    "greater-restoration": "afflict Mira drain 5 --lasting; afflict Mira exhaustion 2; @"
    "; = Mira.max_hp=38 Mira.exhaustion=2; @; = Mira.exhaustion=1",
    "spare-the-dying": "damage Mira 38; @; = Mira.life=stable",
    "revivify": REVIVES,
    "raise-dead": f"afflict Mira poison venom; {REVIVES} Mira.afflictions=[]",
    "undying-nature": f"@{FASTS}; wait 23h{SLEEPLESS}",
    "mechanical-nature": f"@{FASTS}{STANDS}",
    "sentrys-rest": f"@{SLEEPLESS}{STANDS}",
    "periapt-of-wound-closure": PERIAPT,
    "aid": f"@; = Mira.max_hp=43 Mira.hp=43 Mira.temp_hp=0; rest short{lasts(420)}; = Mira.max_hp=38",
    "dwarven-toughness": raises_maximum(5, 6),
    "draconic-resilience": raises_maximum(1, 1),
    "berserker-axe": raises_maximum(5, 6),
    "amulet-of-health": f"@; = Mira.con=19 Mira.max_hp=48{STANDS}; = Mira.con=14 Mira.max_hp=38"
    "; sheet Mira --con 20; @; = Mira.con=20 Mira.max_hp=53",
    "belt-of-dwarvenkind": two_more_con(guards(["poison"])),
    "ioun-stone-of-fortitude": two_more_con(),
    "potion-of-heroism": points("", 10, lasts(60), 0),
    "dark-ones-blessing": points(7, 7, f"; {GONE}; wait 9h", 7),
    "sword-of-life-stealing": points(15, 15, f"; {GONE}; wait 9h", 15),
    "death-ward": f"@; damage Mira 99; = Mira.hp=1 Mira.life=up; {GONE}; @{lasts(480)}",
    "relentless-endurance": "@; damage Mira 40; = Mira.hp=1; rest short; damage Mira 1; = Mira.life=dying"
    "; heal Mira 1; rest long; damage Mira 40; = Mira.hp=1; rest long --when-ready; damage Mira 76; = Mira.life=dead",
    "warding-bond": f"@{guards([*ALL_BUT_FORCE, 'force', ''], spared='')}{lasts(60)}",
    "protection-from-energy": chosen(lasts(60)),
    "protection-from-poison": f"@{guards(['poison'])}{lasts(60)}",
    "stoneskin": f"@{guards(WEAPONS)}{lasts(60)}",
    "fire-shield": chosen(lasts(10)),
    "silence": f"@{guards(['thunder'], 0)}{lasts(10)}",
    "wind-walk": f"@{guards(WEAPONS)}{lasts(480)}",
    "gaseous-form": f"@{guards(WEAPONS)}{lasts(60)}{DROPS}",
    "fiendish-resilience": chosen(STANDS),
    "potion-of-resistance": chosen(lasts(60)),
    "potion-of-invulnerability": f"@{guards(['force', 'fire'], spared='')}{lasts(1)}",
    "ring-of-resistance": chosen(STANDS),
    "armor-of-resistance": chosen(STANDS),
    "boots-of-the-winterlands": f"@{guards(['cold'])}{STANDS}",
    "brooch-of-shielding": f"@{guards(['force'], spared='fire')}{STANDS}",
    "cloak-of-arachnida": f"@{guards(['poison'])}{STANDS}",
    "periapt-of-proof-against-poison": f"@{guards(['poison'], 0)}{STANDS}",
    "chill-touch": NO_HEALING.format(lasts(1)),
    "tough": raises_maximum(10, 12),
    "chef": DICE_BONUS,
    "chefs-treat": points("", 3, f"; {GONE}", 3),
    "ring-of-regeneration": "damage Mira 37; @; wait 9m; = Mira.hp=1; wait 1m; > average; = Mira.hp=4; wait 10m"
    f"; = Mira.hp=8; wait 1h; = Mira.hp=29; damage Mira 29; wait 1h; = Mira.hp=0{STANDS}",
    "ioun-stone-of-regeneration": f"damage Mira 37; @; wait 119m; = Mira.hp=16; wait 1m; = Mira.hp=31{STANDS}",
    "regenerate": f"damage Mira 37; @ 20; = Mira.hp=21; damage Mira 21; wait 2m; = Mira.hp=20 Mira.life=up{lasts(58)}",
    "catnap": "!1 rest short --for 10m; @; rest short --for 10m; !1 @; rest long; @; wait 1m; !1 rest short --for 10m",
    "tiny-hut": SHELTER + lasts(480),
    "rope-trick": "@" + lasts(60),
    "magnificent-mansion": f"stock --food 0; {SHELTER}; meal; = supplies.food=0{lasts(1440)}",
    "celestial-resilience": 'sheet Mira --class "warlock 11"; join Bran --hd 5d8 --con 14 --hp 38; @; rest short'
    "; effect party % 15; = Mira.temp_hp=15 Bran.temp_hp=9",
    "arcane-recovery": "@; = 'Mira.abilities.Arcane Recovery=1'",
    "natural-recovery": "@; = 'Mira.abilities.Natural Recovery=1'",
    "goodberry": "damage Mira 5; @; = Mira.hp=34; awake 24h --food 0; = Mira.hungry_days=0"
    "; awake 24h --food 0; = Mira.hungry_days=1",
    "create-food-and-water": "stock --food 2; @; rest long; = supplies.food=2; wait 16h; rest long; = supplies.food=1",
    "ioun-stone-of-sustenance": f"@{FASTS}{STANDS}",
    "aspect-of-the-moon": f"@{SLEEPLESS}{STANDS}",
    "gift-of-the-ever-living-ones": f"@; set Mira hp=1; rest short; spend Mira 1; = Mira.hp=11{STANDS}",
    "dwarven-fortitude": "set Mira hp=1; @; spend Mira 3 --no-rest; = Mira.hp=6",
    "inspiring-leader": "@; = Mira.temp_hp=0; @ 8; = Mira.temp_hp=8; !1 @ 9; rest short; @ 9; = Mira.temp_hp=9",
    "tireless": points(6, 6, f"; {GONE}; wait 9h", 6) + "; set Mira exhaustion=2; rest short; = Mira.exhaustion=2"
    "; @; rest short; = Mira.exhaustion=1; rest long; = Mira.exhaustion=0",
}
EXPECTED = {
    "2014": BOTH
    | {
        "heroes-feast": FEAST.format("[]") + guards(["poison"], 0) + lasts(1440),
        "harm": f"damage Mira 30; @ 30; = Mira.max_hp=8{lasts(60)}; = Mira.max_hp=38 Mira.hp=8",
        "false-life": "!2 @; " + points(7, 7, lasts(60), 0),
        "fiendish-vigor": points(6, 6, lasts(60), 0),
        "heroism": points(3, 3, lasts(1), 0),
        "bears-endurance": points(8, 8, lasts(60), 0),
        "wild-shape": "ability Mira 'Wild Shape' --uses 3 --per short; " + form(120),
        "polymorph": form(60),
        "animal-shapes": form(1440),
        "shapechange": form(60),
        "true-polymorph": form(60),
        "relentless-rage": HOLDS.format(hp=1),
        "rage": RAGE + lasts(1) + DROPS,
        "frenzy": f"{RAGE}; = Mira.exhaustion=0{lasts(1)}; = Mira.exhaustion=1",
        "empty-body": f"@{guards(ALL_BUT_FORCE)}{lasts(1)}",
        "elemental-affinity": chosen(lasts(60)),
        "bear-rage": bear_rage(["fire", "force", "radiant"], "psychic", 1),
        "rage-beyond-death": f"{RAGE}; set Mira hp=0; deathsave Mira 1; deathsave Mira 1; = Mira.life=dying"
        "; heal Mira 1; set Mira hp=0; deathsave Mira 1; deathsave Mira 1; wait 1m; = Mira.life=dead",
        "heavy-armor-master": f"@{guards(WEAPONS, 7)}; set Mira hp=30; damage Mira 2 piercing 5 slashing; = Mira.hp=26",
        "arcane-ward": WARD.replace("HP", "33"),
        "armor-of-agathys": points("", 5, lasts(60), 0) + f"; @ 10; damage Mira 10; {GONE}",
        "healer": "stock --kits 2; set Mira hp=1; @ 12; = Mira.hp=13 supplies.kits=1; !1 @ 12; rest short; @ 12",
        "durable": "@; set Mira hp=1; rest short; spend Mira 1 3; = Mira.hp=10; effect Mira periapt-of-wound"
        "; spend Mira 1; = Mira.hp=18",
        "song-of-rest": DICE_BONUS,
        "prayer-of-healing": HEALS,
        "heal": HEAL.replace("AFFLICTIONS", "[]"),
        "warforged": f"@; !1 rest long --for 6h{FASTS}; wait 23h{SLEEPLESS}",
        "reborn": f"{rests_in(240)}{FASTS}; wait 23h{SLEEPLESS}{guards(['poison'])}",
        "timeless-body": f"@{FASTS}{STANDS}",
        "ring-of-warmth": f"@{guards(['cold'])}{STANDS}",
    },
    "2024": BOTH
    | {
        "heroes-feast": FEAST.format("'[\"pox\"]'") + guards(["poison"]) + lasts(1440),
        "harm": "@ 50; = Mira.max_hp=1 Mira.life=up; rest short; on; rest long; = Mira.max_hp=38 Mira.hp=38",
        "false-life": points(9, 9, f"; {GONE}; wait 9h", 9),
        "fiendish-vigor": points("", 12, f"; {GONE}; wait 9h", 12),
        "heroism": points(3, 3, lasts(1), 3),
        "adrenaline-rush": points("", 3, f"; {GONE}; wait 9h", 3),
        "bear-rage": bear_rage(["fire", "acid"], "radiant", 10),
        "rage-of-the-gods": f"@ 14; damage Mira 40; = Mira.hp=14; {GONE}",
        "heavy-armor-master": f'@{guards(WEAPONS, 7)}; sheet Mira --class "druid 9"{guards(WEAPONS, 6)}',
        "arcane-ward": WARD.replace("HP", "36"),
        "armor-of-agathys": points("", 5, lasts(60), 5) + f"; @ 10; damage Mira 10; {GONE}",
        "durable": "@; set Mira hp=1; spend Mira 3 --no-rest; = Mira.hp=4; rest short; spend Mira 1; = Mira.hp=7",
        "prayer-of-healing": "set Mira hp=1; @ 9; rest short --for 10m; spend Mira 1; = Mira.hp=13; !1 @ 9",
        "heal": HEAL.replace("AFFLICTIONS", """'["pox"]'"""),
        "healer": "stock --kits 2; set Mira hp=1 hd=1; @ 8; = Mira.hp=9 Mira.hd=0 supplies.kits=1; !1 @ 8",
        "sorcerous-restoration": "@; = 'Mira.abilities.Sorcerous Restoration=1'",
        "warforged": f"{rests_in(360)}{FASTS}; wait 23h{SLEEPLESS}",
        "reborn": f"{rests_in(240)}{FASTS}; wait 23h{SLEEPLESS}",
        "self-restoration": f"@{FASTS}; stock --food 2; rest long --when-ready; = supplies.food=1",
        "heightened-focus": points(9, 9, f"; {GONE}; wait 9h", 9),
        "wild-shape": points("", 4, lasts(120), 4) + "; temp Mira 0 --replace; @; damage Mira 42; " + GONE,
        "polymorph": points(20, 20, lasts(60), 0) + f"; @ 20; damage Mira 21; = Mira.hp=37; {GONE}",
        "animal-shapes": points(20, 20, lasts(1440), 0),
        "shapechange": points(20, 20, lasts(60), 0),
        "true-polymorph": points(20, 20, lasts(60), 0),
        "relentless-rage": 'sheet Mira --class "barbarian 11" --hp 38; ' + HOLDS.format(hp=22),
        "gift-of-the-protectors": "@; damage Mira 40; = Mira.hp=1; rest long; damage Mira 40; = Mira.hp=1"
        "; rest short; damage Mira 1; = Mira.life=dying",
        "rage": RAGE + lasts(10) + DROPS,
        "superior-defense": f"@{guards(ALL_BUT_FORCE)}{lasts(1)}{DROPS}",
        "aura-of-life": f"@{guards(['necrotic'])}{lasts(10)}",
        "elemental-affinity": chosen(STANDS),
        "natures-ward": chosen(STANDS),
        "sword-of-wounding": NO_HEALING.format(lasts(60)),
        "potion-of-vitality": "set Mira hp=1 exhaustion=3; afflict Mira poison venom; @"
        f"; = Mira.exhaustion=0 Mira.afflictions=[]; rest short; spend Mira 1; = Mira.hp=11{lasts(1380)}",
    },
}


@pytest.mark.parametrize(("edition", "name"), [(edition, name) for edition in EDITIONS for name in of_edition(edition)])
@pytest.mark.slow
def test_it_does_what_the_srd_says(gm, edition, name):
    gm(f'new T --rules 5e-{edition}\njoin Mira --class "druid 4, sorcerer 1" --con 14 --hp 38')
    first, *later = EXPECTED[edition][name].replace("@", "effect Mira %").replace("%", name).split("; on;")
    play(gm, first)
    for script in later:
        assert name in gm.character("Mira")["effects"]
        play(gm, script)


@pytest.mark.parametrize("edition", EDITIONS)
def test_each_has_its_expectation_and_a_russian_name_of_its_own(edition):
    known = of_edition(edition)
    assert known.keys() == EXPECTED[edition].keys()
    assert len({plain_name(effect.russian) for effect in known.values() if not effect.russian.isascii()}) == len(known)


@pytest.mark.parametrize(
    ("edition", "name", "fire_taken"),
    [
        ("2014", "fiendish-resilience", 10),
        ("2024", "fiendish-resilience", 10),
        ("2024", "natures-ward", 10),
        ("2024", "elemental-affinity", 10),
        ("2024", "ring-of-resistance", 5),
    ],
)
def test_a_new_choice_replaces_the_old_unless_both_can_be_had(gm, edition, name, fire_taken):
    gm(f"new T --rules 5e-{edition}\njoin Mira --hd 5d8 --con 14 --hp 38")
    choices = f"effect Mira {name} --resist fire; effect Mira {name} --resist cold"
    play(gm, choices + guards(["cold"]) + guards(["fire"], fire_taken) + "; undo 4" + guards(["fire"], spared="cold"))


@pytest.mark.parametrize(("edition", "left"), [("2014", '["pox","bile"]'), ("2024", '["pox"]')])
def test_protection_from_poison_ends_one_poison_or_the_condition(gm, edition, left):
    gm(f"new T --rules 5e-{edition}\njoin Mira --hd 5d8 --con 14 --hp 38")
    ill = "afflict Mira disease pox; afflict Mira poison venom; afflict Mira poison bile"
    play(gm, f"{ill}; effect Mira protection-from-poison; = Mira.afflictions='{left}'")


def test_one_gift_of_the_protectors_holds_once_for_all_its_names(gm):
    gm("new T --rules 5e-2024\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d8 --con 14 --hp 38")
    play(gm, "effect party gift-of-the-protectors; damage Mira 40; damage Bran 40; = Mira.hp=1 Bran.life=dying")
    play(gm, "heal Bran 1; rest long; damage Bran 40; = Bran.hp=1")


def test_a_house_rule_can_use_the_same_terms(gm, tmp_path):
    terms = 'replaces = true\nmax_bonus = "amount"\ncures = ["exhaustion"]\ncures_only_one = true'
    (tmp_path / "own.toml").write_text(f'extends = "5e-2014"\n[effects.tonic]\n{terms}')
    gm("new T --rules own.toml\njoin Mira --hd 5d8 --con 14 --hp 38\nset Mira exhaustion=3")
    play(gm, "effect Mira tonic 9; effect Mira tonic 2; > gives way; = Mira.max_hp=40 Mira.exhaustion=1")
