"""The command line on the page."""

from collections.abc import Iterator
from itertools import islice, takewhile

import click

from cli.commands.recording import RecordingCommand
from cli.language import _
from cli.lines import parse_words, split_line
from cli.main import execute
from cli.output import Line, Styled, collected
from cli.parsing.catalogue import SECTIONS, command_called, command_name, summary_of
from cli.parsing.spelling import respelled
from cli.parsing.terse import expanded
from cli.web.allowed import allowed_command, check_parameters
from cli.web.recording import Desk
from cli.web.replies import Reply
from ledger.errors import BadInput, Refused

MOST_LINES = 2_000

_HELP_OPTIONS = {"--help", "-h"}
_HELP_WORDS = {*_HELP_OPTIONS, "help", "?", "справка", "помощь"}


def run_line(desk: Desk, line: str, *, by_button: bool = False) -> Reply:
    words = split_line(line)
    if not words:
        raise BadInput("empty_line", "The line is empty. Type a command, like: damage Mira 12.")
    if words[0].lower() in _HELP_WORDS:
        if len(words) == 1:
            return Reply("answer", list(_catalogue_lines()))
        words = [*words[1:], "--help"]
    if not words[0].startswith("-"):
        words = expanded(words, desk.campaign.status())
    command, name, arguments = allowed_command(words[0]), command_name(words[0]), respelled(words[1:])
    if isinstance(command, click.Group):
        named = command.get_command(click.Context(command), arguments[0]) if arguments else None
        command, arguments = (named, arguments[1:]) if named else (command.commands["show"], arguments)
        name = f"{name} {command.name}"

    if _HELP_OPTIONS & set(takewhile("--".__ne__, arguments)):
        return Reply("answer", [*command.get_help(click.Context(command, info_name=name)).splitlines()])
    if isinstance(command, RecordingCommand):
        parsed = parse_words(words, line.strip())
        return desk.submit([parsed.request], show_first=parsed.dry_run) if by_button else desk.record(parsed)
    check_parameters(command.make_context(name, arguments, resilient_parsing=True))
    return _answer(desk, words)


def _answer(desk: Desk, words: list[str]) -> Reply:
    with collected() as said:
        status = execute(words, desk.table, help_option_names=[])
    lines = list(islice(said, MOST_LINES))
    if len(said) > MOST_LINES:
        lines.append(_("...and {count} more lines; narrow the question.").format(count=len(said) - MOST_LINES))
    # An audit that finds problems has still answered.
    return Reply("answer", lines) if status <= Refused.exit_status else Reply("refused", lines, 400)


def _catalogue_lines() -> Iterator[Line]:
    for title, section in SECTIONS.items():
        if usable := [name for name in section if _is_allowed(name)]:
            yield Styled(_(title), "bold")
            for name in usable:
                yield ["  ", Styled(f"{name:<11}", "cyan"), summary_of(command_called(name))]
    yield _("For one command, type help and its name.")


def _is_allowed(name: str) -> bool:
    try:
        allowed_command(name)
    except BadInput:
        return False
    return True
