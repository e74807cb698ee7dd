"""Effects, slots, abilities and hits in parts, as typed at the prompt."""

import shlex
from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from cli.context import Context
from cli.lines import command_line, parse_line
from cli.parsing.shorthand import full_words
from cli.play.completer import LineCompleter
from cli.play.session import PlaySession
from ledger.errors import BadInput
from projections.campaign import Campaign
from projections.requests.from_event import request_of

EVENINGS = sorted((Path(__file__).parents[3] / "fixtures" / "scenarios").glob("an-evening-*.txt"))


@pytest.fixture
def campaign(gm):
    gm("""new T --rules 5e-2014
        join Grog --class "barbarian 7" --con 16 --resist "cold iron"
        join Kira --class "druid 7" --con 14
        join Oda --class "paladin 7" --con 14
        damage Oda 1 shadow
        effect Grog rage""")
    return Campaign("T.campaign")


@pytest.mark.parametrize(
    ("line", "full"),
    [
        ("заметка тайно: Бургомистр вампир", "заметка Бургомистр вампир --secret"),
        ("сцена Капище тайно", "сцена Капище --secret"),
        ("note secret: the mayor lies", "note the mayor lies --secret"),
        ("note the mayor lies secret", "note the mayor lies secret --secret"),
        ("effect Oda bane secretly --for 1m", "effect Oda bane --for 1m --secret"),
        ("заметка Мельник предатель (тайно)", "заметка Мельник предатель --secret"),
        ("заметка Он шпион, это секрет", "заметка Он шпион, это секрет --secret"),
        ("тайно o 3", "damage Oda 3 --secret"),
        ("o 3 яд цикута втайне", "damage Oda 3 --type яд --source цикута --secret"),
        ("o 3 тайно", "damage Oda 3 --secret"),
        ("o 2 Фенрир по секрету", "damage Oda 2 --source Фенрир --secret"),
        ("o 1 огонь Вали, игрокам не говорить", "damage Oda 1 --type огонь --source Вали --secret"),
        ("заметка по секрету: Скади шпионка", "заметка Скади шпионка --secret"),
        ("заметка Дракон под мостом, это тайна", "заметка Дракон под мостом --secret"),
        ("заметка Яд подлит втайне от игроков", "заметка Яд подлит --secret"),
        ("note GM only: the mayor lies", "note the mayor lies --secret"),
        ("note the mayor lies (not for the players)", "note the mayor lies --secret"),
        ("in secret o 3", "damage Oda 3 --secret"),
        ("note in the secret room", "note in the secret room"),
        ("отм 3", "undo 3"),
        ("note secret door found", "note secret door found"),
        ("scene They learn the secret", "scene They learn the secret"),
        ("k огненный шар", "effect Kira 'огненный шар'"),
    ],
)
def test_a_plain_word_for_secret_hides_the_entry_and_a_spell_is_not_guessed(campaign, line, full):
    assert full_words(line, campaign.status()) == shlex.split(full)


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        ("заметка Знахарка отравительница тайно", True),
        ("scene The lair secretly --secret", True),
        ("note secret: the mayor lies", True),
        ("note 'they left secretly'", False),
        ("заметка Он шпион, игрокам не говорить", True),
        ("scene Dark secret", False),
    ],
)
def test_a_plain_word_for_secret_hides_a_text_in_the_shell_too(gm, campaign, line, is_secret):
    gm(line)
    assert gm.json("log")[-1]["secret"] is is_secret


def test_an_amendment_without_its_command_says_what_to_type(gm, campaign):
    assert "type the whole entry again" in gm("amend 7 12 fire", status=2).text


@pytest.mark.parametrize("typed", ["парализована", "парализованы", "оглохла", "недееспособна", "'сбита с ног'"])
def test_a_russian_condition_is_known_in_any_gender(gm, campaign, typed):
    gm(f"effect Kira {typed} --for 1m")
    assert all(name.isascii() for name in gm.character("Kira")["effects"]) and gm.character("Kira")["effects"]
    gm(f"end Kira {typed}")
    assert not gm.character("Kira")["effects"]


def test_what_is_typed_in_part_is_told_how_to_go_on(gm, campaign):
    assert "put the whole name in quotes" in gm("cast Kira magic missile --slot 1", 2).err
    with pytest.raises(BadInput, match="type all of it again"):
        full_words("amend 5 Kira", campaign.status())


LINES = {
    "g rage": "effect Grog rage",
    "g,k,o aid": "effect Grog,Kira,Oda aid",
    "g k aid 10 --secret": "effect Grog,Kira aid 10 --secret",
    "all heroes' feast 2d10": "effect party heroes-feast 2d10",
    "k wild-shape 37": "effect Kira wild-shape 37",
    "k wild 37": "effect Kira wild-shape 37",
    "k дикий облик 37": "effect Kira wild-shape 37",
    "g protection-from-energy fire": "effect Grog protection-from-energy --resist fire",
    "g aidd 10": "effect Grog aidd 10",
    "g end rage": "end Grog rage",
    "g конец ярость": "end Grog ярость",
    "o s2": "use Oda slot2",
    "o я2": "use Oda slot2",
    "o +s1 2": "regain Oda slot1 2",
    "o lay on hands 5": "use Oda 'Lay on Hands' 5",
    "amend 6 g frenzy": "amend 6 effect Grog frenzy",
    "g 9 slashing 7 poison": "damage Grog 9 slashing 7 poison",
    "g 11 piercing troll": "damage Grog 11 --type piercing --source troll",
    "g 11 troll piercing 2d6 яд crit": "damage Grog 11 piercing 2d6 яд --source troll --crit",
    "g 11 slashing fire giant 2": "damage Grog 11 --type slashing --source 'fire giant 2'",
    "g 4 shadow": "damage Grog 4 --type shadow",
    "g 4 cold iron ogre": "damage Grog 4 --type 'cold iron' --source ogre",
    "g +7 potion": "heal Grog 7 --source potion",
    "o cure g 12": "cast Oda cure-wounds 12 --on Grog",
    "o cure wounds 12 on g,k s2 --secret": "cast Oda cure-wounds 12 --on Grog,Kira --slot 2 --secret",
    "o лечение ран все 9": "cast Oda cure-wounds 9 --on party",
    "o bless all": "cast Oda bless --on party",
    "o bless": "cast Oda bless",
    "g bless": "effect Grog bless",
    "o aid": "effect Oda aid",
    "o aid s2": "cast Oda aid --slot 2",
    "k protection-from-energy fire g": "cast Kira protection-from-energy --on Grog --resist fire",
    "k wall of fire s4": "cast Kira 'wall of fire' --slot 4",
    "k fire storm s4": "cast Kira 'fire storm' --slot 4",
    "k s2 moonbeam --concentration": "cast Kira moonbeam --slot 2 --concentration",
    "k tiny all ritual": "cast Kira tiny-hut --on party --slot none",
    "o lay g 15": "use Oda 'Lay on Hands' 15 --heals 15 --on Grog",
    "o lay +5": "use Oda 'Lay on Hands' 5 --heals 5",
    "g stunned": "effect Grog stunned",
    "g exhaustion 2": "effect Grog exhaustion 2",
    "g disease mummy rot": "effect Grog disease 'mummy rot'",
    "g 7 piercing 10 necrotic drain": "damage Grog 7 piercing 10 necrotic --drain",
    "g k": "status Grog,Kira",
}


def test_each_line_becomes_its_command(campaign):
    status = campaign.status()
    assert {line: full_words(line, status) for line in LINES} == {line: shlex.split(LINES[line]) for line in LINES}


def test_what_would_be_lost_in_a_source_is_refused(campaign):
    status = campaign.status()
    for line in [
        "g 8 5",
        "g 8 fire 5",
        "g 8 fire cold",
        "g 8 fire,cold",
        "g 8 fier",
        "g 8 shadwo",
        "g 8 kira 5",
        "o heal g 12",
    ]:
        with pytest.raises(BadInput):
            full_words(line, status)


def test_tab_offers_what_fits(campaign):
    completer = LineCompleter(PlaySession(Context()))
    offers = {
        "g rag": ["rage", "rage-beyond-death"],
        "g беш": ["бешенство"],
        "cast Oda cu": ["cure-wounds"],
        "o la": ["Lay on Hands"],
        "o slot": ["slot1", "slot2"],
        "g end ": ["rage"],
        "effect Kira poly": ["polymorph"],
        "g 9 slashing 7 poi": ["poison"],
        "damage Grog 9 sha": ["shadow"],
        "why Grog ra": ["Rage", "rage"],
        "sheet Oda --class pal": ["paladin"],
    }
    found = {line: completer.get_completions(Document(line), CompleteEvent()) for line in offers}
    assert {line: [each.display_text for each in found[line]] for line in offers} == offers


@pytest.mark.parametrize(
    "line",
    [
        "effect Kira wild-shape 37",
        "effect Grog rage --for 10m --resist fire",
        "effect Oda hex --until long --max -3",
        "damage Grog,Kira 2d6 fire 7 cold --half Kira",
        "spend Oda d10:4 --no-rest --bonus 3",
        "claim Oda hp=1 slot1=2",
        "cast Oda cure-wounds 2d8+3 --on Grog --slot 2",
        "cast Oda hex",
        "cast Kira aid --on Grog,Oda --slot none",
        "cast Kira moonbeam --for 1m --slot 2 --concentration",
        "cast Kira fireball --slot 3",
        "cast Kira wisp --until ended --slot 1 --concentration",
        "cast Oda lesser-restoration --on Grog --lifts blinded",
        'use Oda "Lay on Hands" 5 --heals 5 --on Grog',
        "damage Grog 4 --type necrotic --drain",
        "afflict Grog exhaustion 1 --for 1h",
    ],
)
def test_an_entry_is_retyped_as_it_was_typed(campaign, line):
    outcome = campaign.record(parse_line(line))
    assert command_line(request_of(outcome.event, outcome.info)) == line


@pytest.mark.parametrize("evening", EVENINGS, ids=lambda path: path.stem)
def test_the_short_lines_of_an_evening_stand_for_its_commands(gm, evening):
    for line in evening.read_text(encoding="utf-8").splitlines():
        full, _, short = line.partition("  # ")
        if short:
            assert full_words(short, Campaign("Test.campaign").status()) in (shlex.split(full), _with_initials(full)), (
                short
            )
        if line[:1].isalpha():
            gm(full)


def _with_initials(line):
    """A command that takes names itself gets them as typed."""
    return line.replace("Pell", "p").split()
