"""Nothing can be forgotten: each event, step and finding has its handler, wording, translation and secrecy."""

import ast
import inspect
from functools import cache
from typing import get_args, get_type_hints

import pytest

from cli.presentation.words import entries, findings, steps
from ledger import events
from projections.engine import fold, handlers
from projections.engine.trace import PRIVATE_KEYS, PUBLIC_KEYS
from tests import messages
from tests.reports import Reports

every_event = pytest.mark.parametrize("kind", events.EVENT_TYPES.values(), ids=events.EVENT_TYPES)

# Texts that the party screen shows anyway, or that name a character, a kind of rest or an event.
PUBLIC_TEXTS = {
    "new": {"name"},
    "join": {"name"},
    "damage": {"half"},
    "rest": {"rest", "watch", "tended", "in_armor", "woke"},
    "camp": {"rest", "watch", "tended", "in_armor"},
    "downtime": {"watch", "tended", "in_armor"},
    "place": {"watch", "in_armor"},
    "move": {"places", "wakes"},
    "amend": {"type"},
}


@cache
def reports():
    return Reports(messages.ROOT / "projections")


def may_hold_text(annotation):
    return annotation is str or any(map(may_hold_text, get_args(annotation)))


@every_event
def test_a_fact_has_a_handler_and_a_correction_has_none(kind):
    handled = fold.FOR_EACH | fold.FOR_SPAN | fold.FOR_CAMPAIGN
    assert (kind in handled) != issubclass(kind, events.Correction)


def test_an_event_cannot_have_two_handlers():
    with pytest.raises(TypeError, match=r"damage\.v1"):
        handlers.for_campaign(events.Damage)(print)


@every_event
def test_an_event_has_its_wording(kind):
    assert kind.topic in entries.WORDINGS


@every_event
def test_the_plain_class_is_the_newest_version(kind):
    current = events.KINDS[kind.kind]
    assert issubclass(kind, current) and (kind is current or kind.version < current.version)


def test_a_class_that_adds_fields_declares_which_are_public():
    silent = []
    for node in ast.parse(inspect.getsource(events)).body:
        if isinstance(node, ast.ClassDef) and events.Event in (kind := getattr(events, node.name)).__mro__[1:]:
            inherited = {field for base in kind.__bases__ for field in (*base.__struct_fields__, *base.public)}
            if set(kind.__struct_fields__) - inherited and "public" not in [keyword.arg for keyword in node.keywords]:
                silent.append(node.name)
    assert silent == []


@every_event
def test_what_is_public_is_a_field_and_no_free_text(kind):
    assert kind.public <= set(kind.__struct_fields__)
    texts = {name for name in kind.public if may_hold_text(get_type_hints(kind)[name])}
    assert texts - {"party"} == {"who", "order"} | PUBLIC_TEXTS.get(kind.kind, set())


def test_each_step_has_its_wording_and_each_wording_its_step():
    assert reports().step_rules() == steps.WORDED_RULES


def test_each_finding_has_its_wording_and_each_wording_its_finding():
    assert reports().finding_codes() == findings.WORDED_CODES


def test_each_key_of_a_step_or_finding_is_public_or_private():
    assert reports().data_keys() == PUBLIC_KEYS | PRIVATE_KEYS
    assert not PUBLIC_KEYS & PRIVATE_KEYS


@pytest.mark.parametrize("module", [entries, steps, findings], ids=["entries", "steps", "findings"])
def test_each_wording_is_translated(module):
    translated = {message.id for message in messages.catalogue() if message.string and all(message.string)}
    marked = set(messages._in_python(messages.ROOT / inspect.getfile(module)))
    assert marked - translated == set(), "run: python -m tests.messages"
    # A sentence in a table that lacks its N_() would never reach the catalogue.
    tables = [table for name, table in vars(module).items() if name[1:2].isupper() and isinstance(table, dict)]
    assert {text for table in tables for text in table.values() if text and isinstance(text, str)} <= translated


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
