"""What a GM types without thinking gives the number, the secrecy and the advice that they expect."""

from pathlib import Path

import pytest

from cli.lines import command_line, parse_line
from cli.web.forms.controls import Values
from cli.web.forms.request_form import request_from
from projections.engine.damage_types import damage_type, standard_type

PARTY = """
new T --rules 5e-2024
join Bran --class "fighter 5" --con 16
join Kira --class "druid 5" --con 14
"""
FORMS = {
    "acid": "кислоты кислоте кислоту кислотного acidic",
    "bludgeoning": "дробящего дробящим дробящему bludgeon",
    "cold": "холода холоду холоде",
    "fire": "огня огню огне огнём огненного огненным",
    "force": "силового силовым силовое",
    "lightning": "молнии молнию молнией электричества электрического",
    "necrotic": "некротического некротической некротическим necro",
    "piercing": "колющего колющим колющем pierce",
    "poison": "яда яду ядом poisoned",
    "psychic": "психического психической",
    "radiant": "излучения излучению излучении",
    "slashing": "рубящего рубящим рубящие slash",
    "thunder": "звука звуку звукового",
}


@pytest.mark.parametrize("kind", FORMS)
def test_every_form_of_a_type_means_it(kind):
    assert {damage_type(word) for word in FORMS[kind].split()} == {kind}


@pytest.mark.parametrize("word", ["burning", "piercer", "smashed", "голода", "еда", "ада", "коня"])
def test_a_word_that_is_near_a_form_is_no_type(word):
    assert standard_type(word) is None


@pytest.mark.parametrize("typed", ["огня", "урона от огня", "fire damage", '--type "fire damage"'])
def test_a_resistance_meets_any_wording_of_its_type(gm, typed):
    gm(PARTY + f'sheet Bran --resist "урон огнём"\ndamage Bran 10 {typed}')
    assert gm.character("Bran")["hp"] == 44


@pytest.mark.parametrize("hit", ["Kira 10 --type void", "party 4 fire 6 void"])
def test_a_hit_keeps_its_type_and_does_not_name_a_secret_defence(gm, hit):
    gm(PARTY + f"sheet Kira --resist void --secret\ndamage {hit}")
    for kind in ("md", "csv", "html", "jsonl"):
        gm(f"export gm.{kind} --detailed\nexport players.{kind} --detailed --players")
        own, theirs = (Path(f"{name}.{kind}").read_text("utf-8").replace("avoid", "") for name in ("gm", "players"))
        assert "void" in theirs and "resist" in own
        assert not any(words in theirs for words in ("resists", "by resistance", '"resist"'))


def test_a_newcomer_cannot_be_secret(gm):
    gm(PARTY)
    assert "would not hide Spy" in gm("join Spy --hd 3d8 --hp 10 --con 10 --secret", 2).text
    assert "would not hide Kira" in gm("amend --secret 3 join Kira --hd 3d8 --hp 10 --con 10", 2).text
    assert list(gm.json("status")["characters"]) == ["Bran", "Kira"]


@pytest.mark.parametrize(
    ("retyped", "text"),
    [
        ("damage Bran 12", "Bran: damage 12 (ghouls)"),
        ("damage Bran 12 --source rats", "Bran: damage 12 (rats)"),
        ('damage Bran 12 --source ""', "Bran: damage 12"),
        ("heal Bran 12", "Bran: healing 12"),
    ],
)
def test_an_amended_hit_keeps_its_source_unless_told(gm, retyped, text):
    said = gm(PARTY + f"damage Bran 20 --source ghouls\namend 4 {retyped}").out
    assert said.splitlines()[0] == f"#5 amends #4 to: {text}"


def test_amended_healing_keeps_its_source(gm):
    assert "healing 3 (potion)" in gm(PARTY + "heal Bran 2 --source potion\namend 4 heal Bran 3").out


def test_someone_who_is_down_is_carried_on_a_march(gm):
    said = gm(PARTY + "damage Bran 49\nexert 10h --march").out
    assert [line.split()[0] for line in said.splitlines() if "forced march" in line] == ["Kira"]
    assert "forced march" not in gm("heal Bran 5\nexert Bran 1h --march").out


@pytest.mark.parametrize("rest", ["short", "long"])
def test_the_audit_first_offers_to_take_someone_who_was_down_out_of_the_rest(gm, rest):
    gm(PARTY + f"damage Kira 38\nrest {rest}")
    said = gm("audit", 1).out
    assert said.index("undo 5 --only Kira") < said.index("--force")
    assert gm("undo 5 --only Kira\naudit").out.startswith("No problems.")


def test_a_form_with_its_source_emptied_clears_it():
    values = Values({"command": "damage", "amend": "4", "who": "Bran", "amount": "12", "source": ""})
    assert request_from(values).request.source == ""


def test_an_amendment_says_what_it_drops(gm):
    said = gm(PARTY + "damage Bran 10 fire --half Bran\namend 4 damage Bran 12").out
    assert "It no longer has a damage type." in said
    assert "Nobody takes half any more." in said
    assert "no longer" not in gm("amend 4 damage Bran 13").out


@pytest.mark.parametrize(
    ("span", "news"),
    [("wait 1h", "was still dying"), ("sleep 8h", "was still dying"), ("exert 1m --fight", "is dying as")],
)
def test_time_that_passes_tells_of_someone_dying(gm, span, news):
    assert f"Bran  {news}" in gm(PARTY + f"damage Bran 49\n{span}").out
    assert "dying" not in gm(f"stabilize Bran\n{span}").out


def test_a_longer_night_is_offered_only_if_it_would_count(gm):
    night = "camp\nwait 3h\ndamage Bran 7\nwake"
    assert "amend 7 rest long --for 9h" in gm(PARTY + night).out
    gm("amend 7 rest long --for 9h")
    assert "amend" not in gm("wait 10h\n" + night).out


def test_a_rest_that_now_fails_is_not_said_to_count_in_full(gm):
    gm(PARTY + "rest long Bran\nwait 11h\ncamp\nwait 3h\ndamage Bran 7\nwake")
    said = gm("amend 9 rest long --for 9h").out
    assert "no long rest is left" in said
    assert "in full" not in said


@pytest.mark.parametrize(
    ("typed", "details"),
    [("урона от огня", "(fire)"), ("cold damage ghouls", "(cold; ghouls)"), ("от орка", "(от орка)")],
)
def test_a_short_line_drops_only_the_words_that_pad_a_type(gm, typed, details):
    gm(PARTY)
    assert f"damage 10 {details}" in gm.process("play", input=f"b 10 {typed}\n").stdout


ONE_HIT = "new T --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\ndamage Mira 5 -s GARNET"


@pytest.mark.parametrize("word", ["crit", "half", "пополам", "secret", "--type Крит"])
def test_an_option_is_never_taken_for_a_damage_type(gm, word):
    gm(ONE_HIT)
    assert "--crit, --half or --secret" in gm(f"damage Mira 5 {word}", 2).err


def test_a_reply_says_what_is_secret_and_what_no_longer_is(gm):
    gm(ONE_HIT)
    assert "[secret]" in gm("damage Mira 1 --secret").out
    gm("amend 3 damage Mira 5 --secret")
    assert "The players now see #3." in gm("undo").out


def test_what_is_undone_in_secret_is_hidden(gm):
    gm(f"{ONE_HIT}\nundo --secret")
    gm("export undone.md --players --all\nredo\nexport redone.md --players --all")
    assert ["GARNET" in Path(f"{name}.md").read_text("utf-8") for name in ("undone", "redone")] == [False, True]


def test_watches_may_be_listed_in_one_word(gm):
    gm(f"{ONE_HIT}\njoin Bo --hd 5d8 --con 14 --hp 38\nrest long --watch Mira=2h,Bo=1h")
    assert gm.json("show 5")["event"]["watch"] == {"Mira": 120, "Bo": 60}


def test_a_roster_claims_only_what_it_says(gm):
    gm(f"{ONE_HIT}\ntemp Mira 4\nafflict Mira exhaustion")
    Path("party.csv").write_text("Name,Level,HP,Max HP,Con,Exhaustion\nMira,5E+00,33,38,14,\n", "utf-8")
    gm("import party.csv")
    assert gm.json("status")["problems"] == 0


@pytest.mark.parametrize("line", ["damage Mira 2d6 +3 fire", "damage Mira 2d6 + 3", "heal Mira 2к6 +3"])
def test_dice_may_be_typed_with_spaces(gm, line):
    gm(f"{ONE_HIT}\n{line}")
    assert gm.json("show 4")["event"]["dice"].replace(" ", "") == "2d6+3"


def test_a_longer_night_is_not_said_to_change_what_it_gives_all_the_same(gm):
    gm(f"{ONE_HIT}\ntemp Mira 5\nrest long")
    assert "the same again" not in gm("amend 5 rest long --for 10h").out


def test_whoever_an_amendment_names_is_not_said_to_be_out_of_it(gm):
    gm(f"{ONE_HIT}\njoin Lia --hd 5d6 --con 10 --hp 20\ndamage Lia 50\nrest long\nundo 5")
    assert "no longer" not in gm("amend 6 rest long --for 9h").out


def test_a_disturbed_night_heals_after_what_disturbed_it(gm):
    gm(f"{ONE_HIT}\ncamp\nwait 3h\ndamage Mira 6 -s wolf\nwake")
    assert gm("log Mira").out.splitlines()[-1].split()[:4] == ["38/38", "5", "0", "#7"]
    recap = gm("recap").out
    assert recap.index("wolf") < recap.index("Long rest")
    gm("export night.md")
    assert "16:00 **Long rest" in Path("night.md").read_text("utf-8")


def test_regrouping_counts_the_wait_from_the_groups_own_time(gm):
    gm(f"{ONE_HIT}\njoin Bo --hp 30 --hd 3d10 --con 12")
    gm('damage Mira 1 --at "day 1 12:00"\nsplit scouts Mira\nwait scouts 1h')
    assert "waits 1h" in gm("regroup").out


def test_a_save_from_before_a_rest_is_not_foretold_from_today(gm):
    gm(f"{ONE_HIT}\nexert 9h --march\nrest long\nafflict Mira exhaustion")
    assert "from 1 to 2" not in gm("status").out


@pytest.mark.parametrize("heading", ["Тайна", "Тайно", "Секрет", "Secret?", "Hidden", "GM only"])
def test_a_logs_secret_column_is_known_by_any_likely_heading(gm, heading):
    gm(ONE_HIT)
    Path("log.csv").write_text(f"Who,What,Amount,Note,{heading}\nMira,damage,2,traitor,да\n", "utf-8")
    gm("import log.csv")
    assert gm.json("log")[-1]["secret"]


def test_amending_a_list_of_names_says_who_is_no_longer_in_it(gm):
    gm("new W --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
    gm("rest long --watch Mira=1h --watch Bran=3h --in-armor Bran")
    assert "No longer on watch: Bran." in gm("amend 4 --watch Mira=2h").out
    reply = gm("amend 4 --in-armor Mira").out
    assert "No longer in heavy armour: Bran." in reply and "on watch:" not in reply


def test_earlier_amendments_stay_beside_a_rest_that_no_longer_waits(gm):
    gm("new W --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\nrest long\nrest long --when-ready")
    gm("amend 4 --for 9h\namend 4 rest short")
    assert {gm.json(f"show {number}")["at"] for number in (4, 5, 6)} == {"day 1 16:00"}


def test_points_of_a_healing_pool_that_healed_nobody_say_so(gm):
    gm('new W --rules 5e-2014\njoin Pax --class "paladin 6" --con 14 --hp 52\ndamage Pax 21')
    reply = gm('use Pax "Lay on Hands" 10').out
    assert "healed nobody" in reply and gm.character("Pax")["hp"] == 31
    gm(reply.partition("restledger ")[2])
    assert (gm.character("Pax")["hp"], gm.character("Pax")["abilities"]["Lay on Hands"]) == (41, 20)
    assert "healed nobody" not in gm('use Pax "Lay on Hands" 5 --on Pax').out


def test_an_amount_alone_is_amended_and_the_rest_of_the_entry_stays(gm):
    gm("new W --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38 --resist fire")
    gm("damage Mira 21 --type fire --source imp\nrest short\ndamage Mira 2 cold 2 acid")
    assert "30" in gm('compare --if "amend 3 8"').out
    gm("amend 3 12")
    assert gm.character("Mira")["hp"] == 28 and "imp" in gm("show 3").out
    gm(command_line(parse_line("amend 3 10 --type cold")))
    assert gm.character("Mira")["hp"] == 24
    assert 'has no "amount"' in gm("amend 4 2", status=2).text and "several parts" in gm("amend 5 3", status=2).text


def test_a_name_alone_gives_an_entry_to_someone_else(gm):
    gm("new W --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
    gm("damage Mira 21 --source imp\namend 4 Bran")
    assert (gm.character("Mira")["hp"], gm.character("Bran")["hp"]) == (38, 28) and "imp" in gm("show 4").out
    gm(command_line(parse_line("amend 4 Mira,Bran 2d1 --type cold")))
    assert (gm.character("Mira")["hp"], gm.character("Bran")["hp"]) == (36, 47)
    assert "Did you mean damage?" in gm("amend 4 damge Mira 3", status=2).text


@pytest.mark.parametrize(
    ("plain", "dashed"),
    [
        ("rest short after the goblins", 'rest short --after "the goblins"'),
        ("rest short Mira before big ogre --for 2h", 'rest short Mira --before "big ogre" --for 2h'),
        ("отдых короткий после гоблинов", "rest короткий --after гоблинов"),
        ("heal Mira 3 after night before last before 9", 'heal Mira 3 --after "night before last" --before 9'),
        ("damage Mira 3 fire after 5 --source after", "damage Mira 3 fire --source after --after 5"),
        ("move night before last after ogre", 'move "night before last" --after ogre'),
        ("move the morning after lunch --before 4", 'move "the morning after lunch" --before 4'),
        ("amend 7 heal Mira 3 перед 5", "amend 7 heal Mira 3 --before 5"),
        ("note rest after dark", 'note "rest after dark"'),
    ],
)
def test_after_and_before_need_no_dashes(plain, dashed):
    assert command_line(parse_line(plain)) == command_line(parse_line(dashed))


def test_undo_last_is_a_bare_undo_even_beside_a_scene_of_that_name(gm):
    gm('new W --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\nscene "Last stand"')
    gm("damage Mira 1\ndamage Mira 2\ndamage Mira 4\nundo last\nотмена последнее")
    assert gm.character("Mira")["hp"] == 37


def test_a_secret_ending_says_that_the_players_still_see_the_effect(gm):
    gm("new W --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\neffect Mira poisoned")
    assert "they still see it" in gm("end Mira poisoned --secret").out
    assert "they still see it" not in gm("end Mira poisoned").out


@pytest.mark.parametrize("hits", [1, 4])
def test_a_fight_put_into_the_last_minute_of_a_camp_lengthens_the_night(gm, hits):
    gm("new W --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\nsession One\ncamp long\nwait 8h")
    gm("damage Mira 1\n" * hits + "scene Dawn\nwake\ndamage Mira 4")
    assert "now lasts 8h 10m" in gm("exert 10m --fight --before Dawn").out
    assert gm.character("Mira")["hp"] == 34


def test_taking_back_an_undo_names_what_is_back(gm):
    gm("new W --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\nrest short\nundo")
    assert "#3 is back: Mira: short rest" in gm("undo 4").out
