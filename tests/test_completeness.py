"""No step of the recipes in docs/architecture.md can be forgotten. A test that fails says which step is missing."""

import ast
import inspect
import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import get_args, get_type_hints

import msgspec
import openpyxl
import pytest

from cli.presentation.words import entries, findings, steps
from ledger import events
from projections import requests
from projections.campaign import Campaign
from projections.engine import fold, handler_registry
from projections.engine.state import Character
from projections.queries.reconcile import search as reconcile_search
from projections.queries.status import CharacterStatus
from projections.snapshots import player_visible_state
from projections.values import BOOKKEEPING, SHEET_TRAITS, VALUES, Use, names_for, values_for
from tests import messages
from tests.reports import Reports

every_event = pytest.mark.parametrize("kind", events.EVENT_TYPES.values(), ids=events.EVENT_TYPES)

# The keys of steps and findings that hold nothing that a user wrote.
_HARMLESS = """
    absorbed actual affliction amount asked at because began blocked_by bonus called_by cause change claimed code con
    count days dc dice drained entries faces factors failures fed food formed formerly formula gain halved helpings kept
    kind lapse left left_over lesser level max_hp minutes most needed offered old_score parts per ready rest roll
    rolled score sheet spare spent start stopped_by successes supply trait until uses value values water watered
"""
NUMBERS_AND_CODES = set(_HARMLESS.split())

# For each value, commands of which the last changes it for Mira.
CHANGED_BY = {
    "name": "sheet Mira --name Miranda",
    "present": "leave Mira",
    "life": "damage Mira 38",
    "level": "sheet Mira --hd 6d8",
    "con": "sheet Mira --con 16",
    "hp": "damage Mira 5",
    "max_hp": "sheet Mira --hp 45",
    "temp_hp": "temp Mira 5",
    "hd": "set Mira hd=2",
    "exhaustion": "afflict Mira exhaustion",
    "wounds": "afflict Mira wound",
    "hungry_days": "rest long --food 0",
    "death_successes": "damage Mira 38\ndeathsave Mira 15",
    "death_failures": "damage Mira 38\ndeathsave Mira 5",
    "saves_due": "rules use zhmykh\nawake 3d",
    "afflictions": "afflict Mira disease fever",
    "abilities": "ability Mira Rage --uses 3 --per long\nuse Mira Rage",
    "effects": "effect Mira aid 5",
    "form_hp": "effect Mira polymorph 30",
    "concentrating": "cast Mira hex --slot none",
    "rests": "rest long",
    "awake_minutes": "awake 10h\nsleep 8h",
}
PARTY = "new T --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38"
# The requests of other commands record these.
KINDS_WITHOUT_A_COMMAND = {"rules", "spend-no-rest", "retime"}


def every_value(use):
    return pytest.mark.parametrize("value", values_for(use), ids=names_for(use))


@cache
def translated():
    return {message.id for message in messages.catalogue() if message.string and all(message.string)}


@cache
def reports():
    return Reports(messages.ROOT / "projections")


@every_event
def test_a_fact_has_a_handler_and_a_correction_has_none(kind):
    handled = fold.FOR_EACH | fold.FOR_SPAN | fold.FOR_CAMPAIGN
    assert (kind in handled) != issubclass(kind, events.Correction), "add its handler to projections/engine/mechanics"


def test_an_event_cannot_have_two_handlers():
    with pytest.raises(TypeError, match=r"damage\.v1"):
        handler_registry.for_campaign(events.Damage)(print)


@every_event
def test_an_event_has_its_wording(kind):
    assert kind.topic in entries.WORDINGS, "add its sentence to cli/presentation/words/entries.py"


@pytest.mark.parametrize("kind", sorted(events.KINDS.keys() - KINDS_WITHOUT_A_COMMAND))
def test_an_event_has_a_request_that_is_exported(kind):
    modules = [import_module(each.name) for each in pkgutil.iter_modules(requests.__path__, "projections.requests.")]
    classes = [each for module in modules for each in vars(module).values() if inspect.isclass(each)]
    names = {each.__name__ for each in classes if vars(each).get("command") == kind}
    assert names, "add its request to projections/requests"
    assert names <= set(requests.__all__), "add its request's name to projections/requests/__init__.py"


@every_event
def test_the_plain_class_is_the_newest_version(kind):
    current = events.KINDS[kind.kind]
    assert issubclass(kind, current) and (kind is current or kind.version < current.version)


def test_each_key_of_a_step_or_finding_that_holds_a_name_is_one_that_redaction_looks_at():
    assert reports().data_keys() - NUMBERS_AND_CODES == {"effects", "lost", "name", "new", "old"}


def test_each_step_has_its_wording_and_each_wording_its_step():
    # These two stand in for a step whose cause is secret.
    assert reports().step_rules() | {"changed", "dies"} == steps.WORDED_RULES, (
        "word it in cli/presentation/words/steps.py"
    )


def test_each_finding_has_its_wording_and_each_wording_its_finding():
    assert reports().finding_codes() == findings.WORDED_CODES, "word it in cli/presentation/words/findings.py"


@pytest.mark.parametrize("module", [entries, steps, findings], ids=["entries", "steps", "findings"])
def test_each_wording_is_translated(module):
    marked = set(messages._in_python(messages.ROOT / inspect.getfile(module)))
    assert marked - translated() == set(), "run: python -m tests.messages"
    # A sentence in a table that lacks its N_() would never reach the catalogue.
    tables = [table for name, table in vars(module).items() if name[1:2].isupper() and isinstance(table, dict)]
    assert {text for table in tables for text in table.values() if text and isinstance(text, str)} <= translated()


def test_the_source_is_read_through_parameters_and_what_cannot_be_followed_is_an_error(tmp_path):
    source = """
def tell(rule, **data):
    Step(1, 0, "", rule, data)
def burn(badly):
    tell("charred" if badly else "singed", **({"by": 1} | {"depth": 2}), heat=3)
"""
    (tmp_path / "fire.py").write_text(source)
    assert Reports(tmp_path).step_rules() == {"charred", "singed"}
    assert Reports(tmp_path).data_keys() >= {"by", "depth", "heat"}
    (tmp_path / "frost.py").write_text('def chill(depth):\n    tell(f"frozen_{depth}")')
    with pytest.raises(AssertionError, match="chill"):
        Reports(tmp_path).step_rules()


def test_each_field_of_a_character_is_in_the_table_of_values_or_declared_as_none():
    fields = set(Character.__struct_fields__)
    in_table = {field for value in VALUES for field in value.state_fields}
    others = BOOKKEEPING | SHEET_TRAITS
    assert fields - in_table - others == set(), (
        "add a row to VALUES in projections/values.py, or list it in BOOKKEEPING"
    )
    assert (in_table | others) - fields == set(), "add the field to Character in projections/engine/state.py"
    assert in_table & others == set(), "a value is not bookkeeping: take it out of that list in projections/values.py"


def test_no_word_stands_for_two_values():
    words = [word for value in VALUES for word in {value.name, value.why_name, *value.words}]
    assert len(words) == len(set(words)), "choose another word in projections/values.py"


@every_value(Use.LISTED | Use.DIFFED | Use.EXPLAINED | Use.SET | Use.CLAIMED)
def test_a_value_has_its_label_and_its_russian(value):
    # Coming and going are told in a sentence, and an ability goes by its own name.
    assert value.label or value.name in ("present", "abilities"), "give it a label in projections/values.py"
    assert not value.label or value.label in translated(), "mark it with N_(), run python -m tests.messages, translate"
    if value.uses & (Use.EXPLAINED | Use.SET | Use.CLAIMED):
        assert not all(map(str.isascii, value.words)), "give it a Russian word in projections/values.py"


@pytest.mark.parametrize(
    ("use", "stored", "command"), [(Use.SET, "SetValue", requests.Set), (Use.CLAIMED, "ClaimValue", requests.Claim)]
)
def test_set_and_claim_take_what_the_table_says(use, stored, command):
    names = names_for(use)
    assert set(get_args(getattr(events, stored))) == set(names), f"make {stored} in ledger/events.py match the table"
    assert all(get_type_hints(Character)[name] is int for name in names), "only a whole number can be set or claimed"
    unnamed = [name for name in names if name not in command.about.details]
    assert unnamed == [], "name it in the command's help, in projections/requests/stated_values.py"


def test_each_value_that_a_step_changes_is_in_the_table_and_each_explained_one_has_steps():
    reported = set()
    for path in (messages.ROOT / "projections" / "engine").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Attribute(attr="changed"), [_, ast.Constant(name), *_]):
                    reported.add(name)
    assert reported <= {value.step_name for value in VALUES}, "add a row to VALUES in projections/values.py"
    # `why` works out the steps of rests itself.
    explained = {value.step_name for value in values_for(Use.EXPLAINED)} - {"rests"}
    assert explained <= reported, "report each change of it with MechanicContext.changed, in its handler"


def holds_text(kind):
    if inspect.isclass(kind) and issubclass(kind, msgspec.Struct):
        return any(holds_text(field.type) for field in msgspec.structs.fields(kind))
    return kind is str or any(map(holds_text, get_args(kind)))


@every_value(~Use(0))
def test_a_value_that_holds_text_is_cleaned_for_the_players(value):
    types = get_type_hints(Character)
    # These hold only the kinds of rest, which come from the rules.
    if value.name not in ("rests", "may_spend") and any(holds_text(types.get(field)) for field in value.state_fields):
        assert value.may_be_secret, "text can be secret: give it may_be_secret=True in projections/values.py"
    nodes = ast.walk(ast.parse(inspect.getsource(player_visible_state)))
    cleaned = {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
    assert not value.may_be_secret or cleaned >= set(value.state_fields), (
        "clean it in remove_secrets, in projections/snapshots/player_visible_state.py"
    )


def change(gm, value):
    """Returns Mira's JSON from before and after the command that changes this value."""
    assert value.name in CHANGED_BY, "add a command that changes it to CHANGED_BY in tests/test_completeness.py"
    *first, last = CHANGED_BY[value.name].splitlines()
    gm("\n".join([PARTY, *first]))
    [before] = gm.json("status")["characters"].values()
    gm(last)
    [after] = gm.json("status")["characters"].values()
    return before, after


@every_value(Use.DIFFED)
def test_a_change_of_a_value_is_shown_explained_exported_and_undone(gm, value):
    before, after = change(gm, value)
    if Use.JSON in value.uses:
        assert any(before[name] != after[name] for name in value.json_names), "its command does not change it"
    if Use.EXPLAINED in value.uses:
        assert gm.json(f"why Mira {value.why_name}"), (
            "report each change of it with MechanicContext.changed, in its handler"
        )
        assert value.label in gm(f"why Mira {value.why_name}").out
    if Use.EXPORTED in value.uses:
        gm("export party.xlsx")
        headings, cells = openpyxl.load_workbook("party.xlsx")["Party"].values
        cell, amount = cells[headings.index(value.name)], after[value.json_names[0]]
        assert cell == amount if type(amount) is int else cell
    if Use.LISTED in value.uses:
        gm("export story.md\nexport story.html")
        for text in (gm("status").out, Path("story.md").read_text("utf-8"), Path("story.html").read_text("utf-8")):
            assert f"{value.label}: " in text
    # These three are told without their label.
    assert value.label in gm("undo").out or value.name in ("life", "effects", "rests")
    gm("redo")
    assert value.name in [each["value"].partition(".")[0] for each in gm.json("undo")["differences"]]


def test_a_value_that_has_no_field_in_the_status_is_read_as_plain_data():
    for value in VALUES:
        if value.name not in CharacterStatus.__struct_fields__ and not value.read:
            kind = get_type_hints(Character).get(value.name)
            assert "projections." not in repr(kind), f"give {value.name} a `read` in projections/values.py"


@every_value(Use.SET)
def test_a_value_can_be_set(gm, value):
    gm(f"{PARTY}\ndamage Mira 38\nset Mira {value.name}=1")
    assert Campaign("T.campaign").seen().status().characters["Mira"].value(value.name) == 1


@every_value(Use.CLAIMED)
def test_a_value_can_be_claimed_and_reconciled(gm, value):
    gm(PARTY)
    gm.attempt(f"claim Mira {value.name}=1")
    assert value.label in gm.attempt("audit").out
    assert value.name in reconcile_search._ORDER_OF_VALUES, "give it a place in projections/queries/reconcile/search.py"
    assert value.label in gm.attempt("reconcile").out
