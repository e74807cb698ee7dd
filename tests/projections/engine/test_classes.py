"""Classes, against the tables of the SRD 5.1 and 5.2."""

import pytest

from ledger.errors import BadInput
from projections.engine.classes import build_of, class_names, hp_gained, levels_of, resource_names

BOTH = ["2014", "2024"]


def resources(classes, edition):
    """Each as its uses and S (short rest), L (long rest) or 1/L (one at a short rest, all at a long one)."""
    return {
        each.name: f"{each.uses} {f'{each.short_gives}/' if each.short_gives else ''}{each.per[0].upper()}"
        for each in build_of(classes, 10, edition).resources
    }


@pytest.mark.parametrize("edition", BOTH)
@pytest.mark.parametrize(
    ("names", "die", "first", "later"),
    [
        ("barbarian", 12, 12, 7),
        ("fighter paladin ranger eldritch-knight", 10, 10, 6),
        ("artificer bard cleric druid monk rogue warlock arcane-trickster", 8, 8, 5),
        ("sorcerer wizard", 6, 6, 4),
    ],
)
def test_hit_dice_and_fixed_hp(edition, names, die, first, later):
    for name in names.split():
        for level in [1, 2, 7, 20]:
            build = build_of(f"{name} {level}", 14, edition)
            assert (build.hit_dice, build.max_hp) == ({die: level}, first + later * (level - 1) + 2 * level)


def test_the_first_class_gives_the_full_die_and_every_level_gives_something():
    assert build_of("wizard 2, fighter 1", 10, "2014").max_hp == 6 + 4 + 6
    assert build_of("fighter 1, wizard 2", 10, "2014").max_hp == 10 + 4 + 4
    assert build_of("wizard 5", 1, "2014").max_hp == 5
    assert build_of("cleric 2, rogue 1, fighter 1", 9, "2014").hit_dice == {8: 3, 10: 1}


@pytest.mark.parametrize(
    ("classes", "in_2014", "in_2024"),
    [
        ("bard 1", "2", "2"),
        ("cleric 5", "432", "432"),
        ("druid 9", "43331", "43331"),
        ("sorcerer 13", "4333211", "4333211"),
        ("wizard 18", "433331111", "433331111"),
        ("wizard 20", "433332211", "433332211"),
        ("paladin 1", "", "2"),
        ("paladin 2", "2", "2"),
        ("ranger 5", "42", "42"),
        ("ranger 13", "4331", "4331"),
        ("paladin 20", "43332", "43332"),
        ("barbarian 5, fighter 5, monk 5, rogue 5", "", ""),
        ("ranger 4, wizard 3", "432", "432"),
        ("paladin 5, sorcerer 1", "42", "43"),
        ("paladin 3, ranger 3", "3", "43"),
        ("paladin 5, warlock 2, fighter 1", "42", "42"),
        ("paladin 5, ranger 1", "42", "43"),
        ("artificer 1", "2", "2"),
        ("artificer 5", "42", "42"),
        ("artificer 3, wizard 1", "42", "42"),
        ("artificer 15, wizard 5", "4333211", "4333211"),
        ("eldritch knight 2", "", ""),
        ("eldritch knight 3", "2", "2"),
        ("eldritch knight 7", "42", "42"),
        ("arcane trickster 13", "432", "432"),
        ("arcane trickster 19", "4331", "4331"),
        ("arcane trickster 7, warlock 2, fighter 1", "42", "42"),
        ("eldritch knight 7, wizard 1", "42", "42"),
        ("eldritch knight 5, arcane trickster 4", "3", "3"),
    ],
)
def test_spell_slots(classes, in_2014, in_2024):
    assert ["".join(map(str, build_of(classes, 10, edition).slots)) for edition in BOTH] == [in_2014, in_2024]


@pytest.mark.parametrize("edition", BOTH)
def test_pact_slots(edition):
    builds = [build_of({"warlock": level}, 10, edition) for level in range(1, 21)]
    assert "".join(str(build.pact_slots) for build in builds) == "12222222223333334444"
    assert "".join(str(build.pact_level) for build in builds) == "11223344555555555555"
    assert {build.slots for build in builds} == {()}
    assert build_of("wizard 3", 10, edition).pact_slots == 0


@pytest.mark.parametrize(
    ("edition", "name", "resource", "returns", "by_level"),
    [
        ("2014", "barbarian", "Rage", "L", "2233344444455555666-"),
        ("2024", "barbarian", "Rage", "1/L", "22333444444555556666"),
        ("2014", "cleric", "Channel Divinity", "S", "-1111222222222222333"),
        ("2024", "cleric", "Channel Divinity", "1/L", "-2222333333333333444"),
        ("2014", "cleric", "Divine Intervention", "L", "---------11111111111"),
        ("2014", "druid", "Wild Shape", "S", "-222222222222222222-"),
        ("2024", "druid", "Wild Shape", "1/L", "-2222333333333334444"),
        ("2014", "fighter", "Second Wind", "S", "11111111111111111111"),
        ("2024", "fighter", "Second Wind", "1/L", "22233333344444444444"),
        ("2024", "fighter", "Action Surge", "S", "-1111111111111112222"),
        ("2014", "fighter", "Indomitable", "L", "--------111122223333"),
        ("2014", "paladin", "Channel Divinity", "S", "--111111111111111111"),
        ("2024", "paladin", "Channel Divinity", "1/L", "--222222223333333333"),
        ("2024", "ranger", "Favored Enemy", "L", "22223333444455556666"),
        ("2014", "rogue", "Stroke of Luck", "S", "-------------------1"),
        ("2024", "warlock", "Mystic Arcanum 7", "L", "------------11111111"),
        ("2014", "wizard", "Arcane Recovery", "L", "11111111111111111111"),
    ],
)
def test_a_resource_at_every_level(edition, name, resource, returns, by_level):
    found = [resources({name: level}, edition).get(resource) for level in range(1, 21)]
    assert found == [None if uses == "-" else f"{uses} {returns}" for uses in by_level]


@pytest.mark.parametrize(
    ("edition", "classes", "expected"),
    [
        ("2014", "bard 20", {}),
        ("2014", "ranger 20", {}),
        ("2014", "monk 1", {}),
        ("2014", "monk 7", {"Ki": "7 S"}),
        ("2024", "monk 2", {"Focus": "2 S", "Uncanny Metabolism": "1 L"}),
        ("2014", "paladin 2", {"Lay on Hands": "10 L"}),
        ("2014", "sorcerer 19", {"Sorcery Points": "19 L"}),
        ("2014", "sorcerer 20", {"Sorcery Points": "20 4/L"}),
        ("2024", "sorcerer 5", {"Sorcery Points": "5 L", "Innate Sorcery": "2 L", "Sorcerous Restoration": "1 L"}),
        ("2014", "cleric 6, paladin 4", {"Channel Divinity": "2 S", "Lay on Hands": "20 L"}),
    ],
)
def test_all_the_resources_of_a_character(edition, classes, expected):
    assert resources(classes, edition) == expected


def test_in_2024_each_class_has_its_own_channel_divinity():
    found = resources("cleric 6, paladin 3", "2024")
    assert (found["Channel Divinity"], found["Channel Divinity (paladin)"]) == ("3 1/L", "2 1/L")


def test_a_free_casting_is_a_spell():
    assert [each.name for each in build_of("warlock 11", 10, "2024").resources if each.spell] == [
        "Contact Patron",
        "Mystic Arcanum 6",
    ]


def test_russian_names():
    assert build_of("варвар 1", 10, "2014").resources[0].russian == resource_names()["Rage"] == "Ярость"
    assert class_names()["жрец"] == "cleric"


@pytest.mark.parametrize(
    "typed",
    ["cleric 5, fighter 1", "Жрец 5, ВОИН 1", "cl5 f1", " Cleric 5 / Fighter 1,", {"CLERIC": 5, "воин": 1}],
)
def test_spellings(typed):
    assert list(levels_of(typed).items()) == [("cleric", 5), ("fighter", 1)]


@pytest.mark.parametrize(
    ("typed", "code", "said"),
    [
        ("clerik 5", "unknown_class", "cleric"),
        ("жрес 5", "unknown_class", "жрец"),
        ("bar 5", "unknown_class", "barbarian, bard?"),
        ("xyzzy 5", "unknown_class", "warlock, wizard"),
        ("cleric 0", "class_level", "20"),
        ("cleric 21", "class_level", "20"),
        ("cleric 15, monk 6", "class_level", "20"),
        ({"cleric": -1}, "class_level", "20"),
        ("cleric 1, жрец 2", "class_twice", "жрец"),
        ("fighter 2, eldritch knight 3", "class_twice", "eldritch knight"),
        ("cleric", "not_classes", "cleric 5"),
        ("cleric -1", "not_classes", "cleric 5"),
        ("cleric 1.5", "not_classes", "cleric 5"),
        ("cleric " + "9" * 5000, "not_classes", "cleric 5"),
        ("", "not_classes", "cleric 5"),
        ({}, "not_classes", "cleric 5"),
    ],
)
def test_refusals(typed, code, said):
    with pytest.raises(BadInput) as raised:
        levels_of(typed)
    assert raised.value.code == code
    assert said in str(raised.value)


@pytest.mark.parametrize(
    ("after", "gained"),
    [("cleric 6", 7), ("cleric 5, fighter 1", 8), ("fighter 1, cleric 5", 8), ("cleric 4", -7), ("wizard 5", -6)],
)
def test_hp_gained(after, gained):
    assert hp_gained("cleric 5", after, 14) == gained


@pytest.mark.parametrize("typed", ["Eldritch  Knight 7", "eldritch-knight 7", "eld 7", "мистический рыцарь 7"])
def test_a_subclass_has_the_resources_of_its_class(typed):
    build = build_of(typed, 14, "2014")
    assert (build.classes, build.resources) == ({"eldritch knight": 7}, build_of("fighter 7", 14, "2014").resources)


def test_a_subclass_is_taken_on_the_way_and_stays_until_it_is_corrected(gm):
    def ada():
        sheet = gm.json("status")["characters"]["Ada"]
        return sheet["max_hp"], sheet["abilities"].get("slot1")

    gm("new Test --rules 5e-2014")
    gm("join Ada --class 'fighter 2' --con 14 --hp-per-class-level 'fighter 1'")
    gm("sheet Ada --class 'eldritch knight 3'")
    assert ada() == (31, 2)
    gm("sheet Ada --class 'fighter 4'")
    assert ada() == (40, 3)
    gm("sheet Ada --class 'fighter 4'")
    assert ada() == (40, None)
