"""Which commands the page runs: none that would open a file on the server."""

import click

from cli.commands.reading import ReadingCommand
from cli.commands.recording import RecordingCommand
from cli.parsing.catalogue import command_called, command_name
from ledger.errors import BadInput
from ledger.text import shortened
from projections import requests
from projections.engine.rules.loading import BUNDLED, bundled_file

# They read only the campaign, though they are neither recording nor reading commands.
_ALSO_ALLOWED = ("rules", "verify")


def allowed_command(word: str) -> click.Command:
    """Goes by what a command is, so that a new one which takes files is refused without being listed."""
    if not word.startswith("-"):
        command, name = command_called(word), command_name(word)
        if name in _ALSO_ALLOWED or (isinstance(command, RecordingCommand | ReadingCommand) and name != "new"):
            return command
    raise BadInput(
        "terminal_only",
        '"{typed}" cannot be used on the page, which opens no files on the server. Type it in a terminal.',
        typed=shortened(word),
    )


def check_request(request: requests.Request) -> None:
    allowed_command(request.command.split()[0])
    if isinstance(request, requests.Amend):
        check_request(request.request)
    elif isinstance(request, requests.RulesUse):
        _check_bundled(str(request.rules))


def check_parameters(context: click.Context) -> None:
    """For a command that only reads: whatever may name a file must name a bundled rule set."""
    for param in context.command.params:
        if "FILE" in (param.metavar or "") and (value := context.params.get(param.name or "")):
            _check_bundled(str(value))


def _check_bundled(source: str) -> None:
    if bundled_file(source) is None:
        raise BadInput(
            "bundled_only",
            'On the page, choose one of {choices}. For a file such as "{typed}", use a terminal.',
            choices=", ".join(BUNDLED),
            typed=shortened(source),
        )
