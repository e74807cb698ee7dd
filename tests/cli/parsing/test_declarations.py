"""What every command declares holds together."""

import re
from importlib import import_module

import pytest

from cli.commands import dispatch
from cli.parsing.command_lookup import command_at, every_command
from cli.parsing.invocation import parse
from cli.parsing.read_commands import ReadCommand
from cli.parsing.terminal_commands import Play, Serve, TerminalCommand
from cli.presentation.errors import field_called
from cli.presentation.help import example_of, options_shown
from ledger import events
from projections import requests
from projections.command_syntax.options import spellings_of
from projections.command_syntax.tokenizer import split_script_line
from tests import messages

every = pytest.mark.parametrize("kind", every_command().values(), ids=every_command())


@every
def test_it_is_found_by_both_its_names(kind):
    assert command_at(kind.command.split())[0] is command_at(kind.about.russian.upper().split())[0] is kind


@every
def test_something_carries_it_out(kind):
    if issubclass(kind, ReadCommand | TerminalCommand):
        assert kind in (Play, Serve) or callable(import_module(dispatch.MODULES[kind]).perform)
    else:
        assert getattr(requests, kind.__name__) is kind and kind.event is not requests.Request.event


@every
def test_no_two_of_its_options_are_spelled_alike(kind):
    flags = [flag for field in options_shown(kind) for flag in spellings_of(field)]
    assert len(flags) == len(set(flags))


@every
def test_its_example_can_be_typed(kind):
    if example := example_of(kind):
        parsed = parse(split_script_line(example))
        assert type(getattr(parsed, "request", parsed)) is kind


def test_each_kind_of_event_has_a_request():
    assert events.KINDS.keys() - {"spend-no-rest", "retime"} <= {name.split()[0] for name in every_command()}


def test_each_field_that_a_message_names_exists():
    named = {name for message in messages.messages() for name in re.findall(r"{field\.(\w+)}", str(message))}
    assert len(named) > 10 and all(field_called(name).name == name for name in named)


@pytest.mark.parametrize("package", ["ledger", "projections"])
def test_the_lower_layers_hold_no_flag(package):
    sources = (messages.ROOT / package).rglob("*.py")
    flagged = {path.name for path in sources if re.search(r"(?<![\w-])--[a-z]", path.read_text(encoding="utf-8"))}
    # One reads the lines that were typed into earlier releases, and the other defines how flags are spelled.
    assert flagged <= {"upcasting.py", "options.py"}
