import ast
import random
import re
from pathlib import Path

import pytest

from cli.presentation.words.formula_prose import in_sentences
from ledger import limits
from ledger.errors import BadInput
from ledger.events import Formula
from projections.engine.rules.formulas import MOST_NESTING, NAMES, Values, evaluate, flaw_of
from projections.engine.rules.loading import BUNDLED, load_rules, options_of
from projections.engine.rules.model import KnownEffect, Limit, RestKind, RuleSet, SleepRules, SustenanceRules

DOCS = Path(__file__).parents[3] / "docs" / "reference"
MIRA = Values(level=5, con=2, con_score=14, max_hp=38, spent=3, exhaustion=1, deprived=0, hungry_days=0)


@pytest.fixture
def house(tmp_path):
    def load(text, *options, base="5e-2014"):
        path = tmp_path / "house.toml"
        path.write_text(f'extends = "{base}"\n{text}', encoding="utf-8")
        return load_rules(path, options)

    return load


def test_every_key_and_name_is_documented():
    page = (DOCS / "house-rules.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", page, re.MULTILINE))
    parts = (RuleSet, KnownEffect, RestKind, Limit, SleepRules, SustenanceRules)
    keys = {key for part in parts for key in part.__struct_fields__} - {"options_in_use"}
    assert set(re.findall(r"`(\w+)`", first_cells)) == keys | set(NAMES) | {"extends", "options"}


@pytest.mark.parametrize("name", BUNDLED)
def test_every_option_is_documented_and_changes_the_players_page(name, gm):
    page = (DOCS / "rules.md").read_text(encoding="utf-8")

    def sentences(options):
        sections = gm.json(f"rules show {name} {options}")["sections"]
        return [section for section in sections if section["heading"] != "Options in use"]

    for option in options_of(name):
        assert f"`{option}`" in page
        assert sentences(f"--option {option}") != sentences("")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('titel = "Ours"', "titel"),
        ("rests.long.dise = 1", "rests.long.dise"),
        ("rests.long.limit.cont = 1", "rests.long.limit.cont"),
        ("rests.short.limit.minutes = 60", "rests.short.limit.count"),
        ("rests.lnog.hp = 1", "rests.lnog.minutes"),
        ("rests.nap = false", "rests.nap"),
        ("rests.long = 5", "rests.long"),
        ("rests.long = false", "downtime"),
        ('rests.long.minutes = "soon"', "rests.long.minutes"),
        ("rests.long.minutes = 0", "rests.long.minutes"),
        ('rests.long.minutes = "3d"', "rests.long"),
        ('rests.short.quick_minutes = "2h"', "rests.short.quick_minutes"),
        ('rests.long.needs_hp = "yes"', "rests.long.needs_hp"),
        ('rests.long.abilities = "some"', "rests.long.abilities"),
        ('rests.long.aliases = "night"', "rests.long.aliases"),
        ('rests.long.aliases = ["short"]', "rests.long"),
        ('rests.long.falls_back_to = "nap"', "rests.long.falls_back_to"),
        ('rests.long.falls_back_to = "long"', "rests.long.falls_back_to"),
        ('rests.long.limit.shared_with = ["nap"]', "rests.long.limit.shared_with"),
        ("sustenance.food = nan", "sustenance.food"),
        ("sleep.first_dc = 1.5", "sleep.first_dc"),
        ('sleep.failed_save_levels = "food"', "sleep.failed_save_levels"),
        ("options.harsh.rests.long.hpp = 1", "options.harsh.rests.long.hpp"),
        ('options = ["gritty-realism"]', "Switch one on"),
    ],
)
def test_a_wrong_key_is_named(house, line, named):
    with pytest.raises(BadInput, match=re.escape(named)):
        house(line)


@pytest.mark.parametrize(
    "formula",
    [
        "levle",
        "level +",
        "1d8 + con",
        "",
        "spare",
        "all - 1",
        "max(level)",
        "ceil(1, 2)",
        "max",
        "level(1)",
        "open('ran', 'w')",
        "__import__('pathlib').Path('ran').touch()",
        "level.__class__",
        "(lambda: 1)()",
        "9 ** 9 ** 9",
        "1 << 999999",
        "'x' * 999999",
        "[0] * 999999",
        "max(x for x in level)",
        "f'{level}'",
        "(level := 1)",
        "max(*level, 1)",
        "max(1, 2, key=min)",
        "1e999",
        "1j",
        "None",
        "1 in level",
        "1; 2",
        "-" * MOST_NESTING + "1",
        "(" * 149 + "1" + ",)" * 10,
        "1" + " + 1" * limits.FORMULA_CHARACTERS,
    ],
)
def test_a_wrong_formula_is_named_and_never_run(gm, formula):
    Path("house.toml").write_text(f'extends = "e5e"\nrests.long.hp = "{formula}"')
    assert "rests.long.hp" in gm("new Test --rules house.toml", status=2).err
    assert [path.name for path in Path().iterdir()] == ["house.toml"]


def test_a_stored_formula_that_is_not_allowed_gives_nothing(gm):
    assert evaluate("open('ran', 'w').write('x')", MIRA) == 0
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("level / 2", 2),
        ("ceil(level / 2)", 3),
        ("con - level", 0),
        ("level // (con - 2)", 0),
        ("5 + 5 × Con − 1", 14),
        ("3 if LEVEL ≥ 5 else 1", 3),
        ("hungry_days or level % 3", 2),
        ("floor(" + "*".join(["1e6"] * 30) + "*(" + "*".join(["1e6"] * 30) + "))", 0),
    ],
)
def test_formulas(house, formula, result):
    assert evaluate(house(f'rests.long.hp = "{formula}"').rests["long"].hp, MIRA) == result


@pytest.mark.parametrize("layer", ["-{}", "max({},1,1)", "({} or 1)+1", "1<({})<2", "ceil({})", "not {}", "{}+1"])
def test_the_deepest_formula_is_worked_out_and_worded(layer):
    formula = "level"
    while len(deeper := layer.format(formula)) <= limits.FORMULA_CHARACTERS and not flaw_of(deeper):
        formula = deeper
    assert len(list(ast.walk(ast.parse(formula)))) > MOST_NESTING
    assert evaluate(formula, MIRA) >= 0
    assert " ".join(in_sentences(formula, "gain {}".format)).count("your level") <= 2


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace('"8h"', "480").replace('"1"', "1").encode(),
        lambda text: text.replace('"level + con"', '"""\n  Level\n  + Con\n"""').encode(),
        lambda text: text.replace("e5e", "E5E").encode(),
    ],
    ids=["bom", "crlf", "numbers", "wrapped", "capitals"],
)
def test_a_file_reads_the_same_however_it_is_saved(gm, saved):
    text = 'extends = "e5e"\ntitle = "Наши"\n[rests.long]\nminutes = "8h"\nhp = "level + con"\ndice = "1"\n'
    Path("house.toml").write_bytes(text.encode())
    clean = gm.json("rules show house.toml")
    Path("house.toml").write_bytes(saved(text))
    assert gm.json("rules show house.toml") == clean


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        ('title = "Наши"'.encode("cp1251"), "UTF-8"),
        (b'extends = "e5e"\nrests.long.hp = level', "line 2"),
        (b"", "extends"),
        (b'extends = "house.toml"', "circle"),
        (b'extends = "e6e"', "e6e"),
        (b"a" + b".a" * 1000 + b" = 1", "each line"),
        (b"#\n" * limits.RULES_FILE_BYTES, "too large"),
        (b"a = " + b"[\n" * 5000, "not TOML"),
    ],
    ids=["cp1251", "unquoted", "empty", "circle", "base", "long-line", "large", "deep"],
)
def test_a_file_that_cannot_be_read_says_why(gm, content, hint):
    Path("house.toml").write_bytes(content)
    assert hint in gm("rules show house.toml", status=2).err


def test_extends_is_relative_to_the_file_and_ten_deep(tmp_path):
    for depth in range(1, 12):
        base = f"{depth - 1}.toml" if depth > 1 else "5e-2014"
        (tmp_path / f"{depth}.toml").write_text(f'extends = "{base}"')
    assert load_rules(tmp_path / "10.toml").rests["long"].hp == "all"
    with pytest.raises(BadInput, match="more than 10"):
        load_rules(tmp_path / "11.toml")


def test_false_takes_things_away(house):
    rules = house("rests.breather = false\nrests.long.limit = false\nrulings.watch = false", base="zhmykh")
    assert list(rules.rests) == ["short", "long", "full"]
    assert rules.rests["long"].limit is None
    assert not rules.rulings.keys() & {"watch", "breather.follows_strain"}


def test_of_two_options_the_later_wins():
    assert load_rules("e5e", ["reduced-recovery", "table"]).rests["long"].dice == "1 + con"
    assert load_rules("e5e", ["table", "reduced-recovery"]).rests["long"].dice == "min(1 + con, level // 2)"


def test_new_rules_leave_the_past_alone_and_so_does_an_edited_file(gm):
    path = Path("house.toml")
    path.write_text('extends = "5e-2014"\nrests.long.hp = 3')
    gm("new Test --rules house.toml\njoin Mira --hd 5d8 --con 14 --hp 38\ndamage Mira 30\nrest long")
    path.write_text('extends = "5e-2014"\nrests.long.hp = 10')
    gm("rest long --when-ready\nrules use house.toml")
    path.unlink()
    gm("rest long --when-ready")
    assert [step["after"] for step in gm.json("why Mira hp")][-3:] == [11, 14, 24]
    assert gm.json("replay") == gm.json("status")
    assert gm.json("rules --known-at 5")["values"]["rests"]["long"]["hp"] == "3"
    gm("undo 6")
    assert gm.character("Mira")["hp"] == 17


def test_a_rest_is_judged_by_the_rules_at_its_end(gm):
    gm("new Test --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\ndamage Mira 30\nrest long")
    gm("rules use 5e-2014 --at 12:00")
    assert gm.character("Mira")["hp"] == 38


def random_formula(chance, depth=3):
    if not depth or chance.random() < 0.3:
        return chance.choice(["0", "1", "2", "0.5", "100", *Values._fields[:8]])
    shapes = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "({} if {} else {})", "({} or {})"]
    shapes += ["({} and {})", "({} < {} <= {})", "(not {})", "-{}", "max({}, {})", "min({}, {}, {})", "ceil({})"]
    return chance.choice(shapes).format(*(random_formula(chance, depth - 1) for _ in range(3)))


def random_line(chance):
    kinds = ["short", "long", "nap"]
    rest = f"rests.{chance.choice(kinds)}."
    parts = [(rest, RestKind)] * 4 + [(f"{rest}limit.", Limit), ("sleep.", SleepRules), ("", RuleSet)]
    prefix, part = chance.choice([*parts, ("sustenance.", SustenanceRules)])
    key, kind = chance.choice(list(part.__annotations__.items()))
    if chance.random() < 0.05:
        values = ["false", "-1", "2.5", "inf", '""', '"\\u001b"', "[]", "[1]", "{}", "{ a = 1 }", "2026-01-01"]
    elif kind is Formula:
        values = [f'"{random_formula(chance)}"', '"all"']
    elif kind is bool:
        values = ["true", "false"]
    elif key.endswith("minutes"):
        values = ["1", "60", "480", "600", "1440", '"2d"']
    elif kind == str | None or key == "downtime":
        values = [f'"{name}"' for name in kinds]
    elif kind == tuple[str, ...]:
        values = [f'["{name}"]' for name in kinds]
    else:
        values = ['"all"'] if key in ("abilities", "ends_drains") else ["1", "2", "4"]
    return prefix + key, chance.choice(values)


ADVENTURE = """
join Mira --hd 5d8 --con 14 --hp 38
join Ilya --hd 1d6 --con 6 --hp 4 --trance
stock --food 9 --kits 1
set party hp=2 hd=1 exhaustion=1
plan
rest nap --tended Mira
spend Mira 3
rest short --for 9h
camp long --watch Mira=3h
wait 2h
damage Mira 1
status
wake
rest long --when-ready --food 0 --water 5 --in-armor Ilya
awake 3d --food 0.25 --water 0
save Mira fail
downtime 3d --food 0
rest nap --force why
why Mira rest
why Mira hp --all
rules
stats
audit
"""


@pytest.mark.parametrize("seed", [*range(30), 207, 282])
@pytest.mark.slow
def test_any_file_is_refused_or_can_be_played(gm, seed):
    chance = random.Random(seed)
    lines = {"extends": f'"{chance.choice(list(BUNDLED))}"', "rests.nap.minutes": "30"}
    path = Path("house.toml")
    for _ in range(30):
        tried = lines | dict([random_line(chance)])
        path.write_text("".join(f"{key} = {value}\n" for key, value in tried.items()))
        try:
            load_rules(path)
            lines = tried
        except BadInput as refusal:
            assert "house.toml" in str(refusal) or "rules" in str(refusal)
    path.write_text("".join(f"{key} = {value}\n" for key, value in lines.items()))
    gm("new Test --rules house.toml")
    for line in ADVENTURE.strip().splitlines():
        result = gm.attempt(line)
        assert result.status in (0, 1, 2), f"{line}\n{result.text}"
    assert gm.json("replay") == gm.json("status")
