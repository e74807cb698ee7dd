"""Nothing can be forgotten: each event, step and finding has its handler, wording and translation."""

import inspect
from functools import cache

import pytest

from cli.presentation.words import entries, findings, steps
from ledger import events
from projections.engine import fold, handler_registry
from tests import messages
from tests.reports import Reports

every_event = pytest.mark.parametrize("kind", events.EVENT_TYPES.values(), ids=events.EVENT_TYPES)

# The keys of steps and findings that hold nothing that a user wrote.
_HARMLESS = """
    absorbed actual affliction amount asked at because began blocked_by bonus called_by cause change claimed code con
    count days dc drained entries faces factors failures fed food formed formerly formula halved helpings kept
    kind left left_over lesser level max_hp minutes most needed offered old_score parts per ready rest roll
    rolled score sheet spare spent start stopped_by successes supply trait until uses value values water watered
"""
NUMBERS_AND_CODES = set(_HARMLESS.split())


@cache
def reports():
    return Reports(messages.ROOT / "projections")


@every_event
def test_a_fact_has_a_handler_and_a_correction_has_none(kind):
    handled = fold.FOR_EACH | fold.FOR_SPAN | fold.FOR_CAMPAIGN
    assert (kind in handled) != issubclass(kind, events.Correction)


def test_an_event_cannot_have_two_handlers():
    with pytest.raises(TypeError, match=r"damage\.v1"):
        handler_registry.for_campaign(events.Damage)(print)


@every_event
def test_an_event_has_its_wording(kind):
    assert kind.topic in entries.WORDINGS


@every_event
def test_the_plain_class_is_the_newest_version(kind):
    current = events.KINDS[kind.kind]
    assert issubclass(kind, current) and (kind is current or kind.version < current.version)


def test_each_key_of_a_step_or_finding_that_holds_a_name_is_one_that_the_screen_looks_at():
    assert reports().data_keys() - NUMBERS_AND_CODES == {"effects", "lost", "name", "new", "old"}


def test_each_step_has_its_wording_and_each_wording_its_step():
    # These two stand in for a step whose cause is secret.
    assert reports().step_rules() | {"changed", "dies"} == steps.WORDED_RULES


def test_each_finding_has_its_wording_and_each_wording_its_finding():
    assert reports().finding_codes() == findings.WORDED_CODES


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
