"""Russian as people type it, and the commands that are suggested to them."""

import re
import shutil
from pathlib import Path

import pytest

from cli.lines import parse_line, words_of
from cli.parsing.command_lookup import every_command
from cli.parsing.read_commands import Why
from cli.parsing.shorthand import expanded
from cli.presentation.help import options_shown
from ledger.errors import LedgerError
from ledger.name_matching import names_matching
from projections.campaign import Campaign
from projections.command_syntax.options import flags_of, options_of
from projections.command_syntax.request_lookup import request_types
from projections.command_syntax.tokenizer import quoted
from projections.queries.why import QUESTIONS
from projections.requests import Amend
from projections.requests.from_event import request_of
from tests import messages

EVERYTHING = Path(__file__).parents[2] / "fixtures" / "format-2" / "everything.campaign"
CASES = {
    "Бран": "Брана Брану Браном Бране",
    "Мира": "Миры Мире Миру Мирой",
    "Саша": "Саши Саше Сашей",
    "Таня": "Тани Тане Таню Таней",
    "Лия": "Лии Лию",
    "Андрей": "Андрея Андрею Андреем",
    "Игорь": "Игоря Игорю Игорем",
    "Тень": "Тени Тенью",
    "Павел": "Павла Павлу",
    "Пёс": "Пса псу",
    "Лев": "Льва Льву",
    "Рыжий": "Рыжего Рыжему Рыжим",
    "Белая": "Белой Белую",
    "Торин Дубощит": "Торину",
    "разведчики": "разведчиков разведчикам",
}


@pytest.fixture
def party(gm):
    gm("новая Т --правила zhmykh\nвступить Мира --кх 5к8 --вын 14 --хп 38\nвступить Бран --кх 5к10 --тел 16 --оз 49")


def hp(gm):
    return [each["hp"] for each in gm.json("status")["characters"].values()]


@pytest.mark.parametrize("name", CASES)
def test_a_name_is_found_in_each_of_its_cases(name):
    for typed in CASES[name].split():
        assert names_matching(typed, {each: each for each in CASES}) == [name]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Александра", ["Александра"]),
        ("Александру", ["Александр", "Александра"]),
        ("Мире", ["Мира", "Мирель"]),
        ("Мирону", []),
        ("Старому Гоблину", ["Старый Гоблин"]),
        ("гоблину 2", ["Гоблин 2"]),
    ],
)
def test_a_whole_name_wins_and_a_doubtful_one_fits_several(typed, found):
    names = ("Александр", "Александра", "Мира", "Мирель", "Старый Гоблин", "Гоблин 1", "Гоблин 2")
    assert sorted(names_matching(typed, {each: each for each in names})) == found


def test_an_evening_in_the_words_that_come_to_mind(gm, party):
    gm("урон Брану 3\nурон Мире,Брану 10 --половина Мире")
    assert hp(gm) == [33, 36]
    gm("лечить Брана 4\nвылечить Миру 5\nотмена")
    assert hp(gm) == [33, 40]
    gm("отдохнуть короткий\nпотратить Мира 1\nразделиться разведчики Брана\nурон разведчикам 2\nпочему Брана оз")
    assert hp(gm) == [36, 38]
    gm("вступить Мирель --кх 1к8 --выносливость 10 --оз 8")
    assert "Мира, Мирель" in gm("урон Мире 3", 2).err


@pytest.mark.parametrize(
    ("line", "full"),
    [
        ("Брану 3", "damage Бран 3"),
        ("мире брану 8 пополам мире", "damage Мира,Бран 8 --half мире"),
        ("лечить б 5", "лечить б 5"),
    ],
)
def test_the_prompt_takes_them_too(party, line, full):
    assert expanded(line.split(), Campaign("Т.campaign").status()) == full.split()


def test_a_wound_is_given_in_a_short_line_and_never_taken_for_damage(gm, party):
    def typed(line):
        return gm.attempt(expanded(line.split(), Campaign("Т.campaign").status()))

    assert [typed(line).status for line in ("б рана", "брану рану", "б рана 2", "снять Брану рану")] == [0] * 4
    assert gm.character("Бран")["wounds"] == 3 and hp(gm) == [38, 49]
    for line in ("б 2 раны", "б 1 exhaustion"):
        with pytest.raises(LedgerError, match="more than one thing"):
            typed(line)
    assert "истощение, рана" in gm("наложить Брану синяк", 2).err


def test_a_suggestion_is_russian_and_can_be_typed(gm, party):
    gm("отдых долгий\nурон Бран 5")
    refusal = gm("--lang ru отдых долгий", 1).err
    assert not re.search("[a-z]", refusal.replace("restledger", ""))
    gm(re.search("restledger (отдых долгий --когда-можно)", refusal)[1])
    assert "--оз" in gm("--lang ru вступить Ода --оз", 2).err and "урон WHO" in gm("--lang ru урон", 2).err
    assert "урон все 8к6 --тип огонь --половина Мира" in gm("--lang ru урон --справка").out


def test_what_programs_read_stays_english(gm, party):
    gm("урон Бран 5")
    assert 'принять "отменить 4"' in gm('--lang ru сравнить --если "отмена 4"').out
    version = gm.json('--lang ru сравнить --если "отмена 4"')["versions"][1]
    assert (version["commands"], version["adopt"]) == (["undo 4"], 'adopt "undo 4"')


def test_every_kind_of_entry_means_the_same_when_it_is_written_in_russian(gm):
    campaign = Campaign(shutil.copy(EVERYTHING, "T.campaign"))
    today, compared = campaign.seen(), set()

    def meaning(number, request, russian):
        line = " ".join(map(quoted, words_of(Amend(number, request, yes=True), russian=russian)))
        try:
            return campaign.preview(parse_line(line)).event
        except LedgerError as error:
            return error.code

    for number in range(1, today.entries() + 1):
        if request := request_of(today.entry(number).event, today.info()):
            english = meaning(number, request, False)
            assert meaning(number, request, True) == english
            compared |= set() if isinstance(english, str) else {request.command}
    assert len(compared) > 20


def test_every_value_can_be_asked_about_in_russian(gm, party):
    for value in set(QUESTIONS.values()):
        words = words_of(Why("Мира", value), russian=True)
        assert gm.attempt(words) == gm(f"why Мира {value}") and not words[-1].isascii()


def test_a_russian_option_of_an_amendment_has_one_meaning():
    flags = flags_of(*request_types())
    russian = [field for field in options_of(*request_types()) if field.russian]
    assert [field.russian for field in russian if flags[f"--{field.russian}"].name != field.name] == []


def test_no_russian_message_names_an_option_in_english():
    has_russian = {field.called for kind in every_command().values() for field in options_shown(kind) if field.russian}
    named = {flag for message in messages.catalogue() for flag in re.findall("--([a-z-]+)", str(message.string))}
    assert named & has_russian == set()
