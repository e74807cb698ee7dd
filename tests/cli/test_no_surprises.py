"""What a GM types without thinking gives the number, the secrecy and the advice that they expect."""

from pathlib import Path

import pytest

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
def test_a_hit_does_not_name_a_secret_defence(gm, hit):
    gm(PARTY + f"sheet Kira --resist void --secret\ndamage {hit}")
    for kind in ("md", "csv", "html", "jsonl"):
        gm(f"export gm.{kind} --detailed\nexport players.{kind} --detailed --players")
        assert "void" in Path(f"gm.{kind}").read_text("utf-8").replace("avoid", "")
        assert "void" not in Path(f"players.{kind}").read_text("utf-8").replace("avoid", "")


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
