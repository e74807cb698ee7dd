"""Command lines to requests, and requests back to command lines."""

import re
import shlex

import click

from cli.commands.recording import Parsed, RecordingCommand
from cli.parsing.catalogue import command_called
from cli.parsing.spelling import respelled
from ledger import limits
from ledger.errors import BadInput
from ledger.text import bounded, shortened
from projections import requests

_NEEDS_SHELL_RULES = re.compile(r"""['"\\#]""")
_WORD = re.compile(r"""\s*(?:#(?!\d+\b).*|((?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)|$)""", re.DOTALL)


def split_line(line: str) -> list[str]:
    """As a shell splits it: `#` starts a comment only at the start of a word, and `#12` is an entry."""
    line = bounded(line, limits.LINE_CHARACTERS).strip()
    if not _NEEDS_SHELL_RULES.search(line):
        words = line.split()
    elif line.startswith("#"):
        return []
    else:
        words, position = [], 0
        while position < len(line):
            found = _WORD.match(line, position)
            if found is None:
                raise BadInput(
                    "open_quote",
                    'A quote is not closed in: {typed}. Put text with an apostrophe in "double quotes".',
                    typed=shortened(line),
                )
            position = found.end()
            if word := found[1]:
                words += shlex.split(word) if _NEEDS_SHELL_RULES.search(word) else [word]
    return words[1:] if words and words[0] == "restledger" else words


def parse_words(words: list[str], typed: str = "") -> Parsed:
    """For a recording command. Raises BadInput for anything else."""
    name, *arguments = respelled(words)
    command = command_called(name)
    if isinstance(command, click.Group) and arguments:
        command, arguments = (
            command.get_command(click.Context(command), arguments[0]) or command,
            arguments[1:],
        )
    if not isinstance(command, RecordingCommand):
        raise BadInput(
            "not_recording",
            '"{typed}" records nothing, so it cannot be used here. Leave it out.',
            typed=words[0],
        )
    return command.parse(arguments, typed)


def parse_line(line: str) -> requests.Request:
    words = split_line(line)
    if not words:
        raise BadInput("empty_line", "The line is empty. Type a command, like: damage Mira 12.")
    return parse_words(words, line.strip()).request


def command_line(request: requests.Request) -> str:
    return " ".join(word if re.fullmatch(r"[\w+=:,./-]+", word) else _quoted(word) for word in words_of(request))


def words_of(request: requests.Request) -> list[str]:
    name, *subcommand = request.command.split()
    command = command_called(name)
    if isinstance(command, click.Group):
        command = command.commands[subcommand[0]]
    assert isinstance(command, RecordingCommand)
    words = [name, *subcommand, *command.spelled(request)]
    return [*words, *words_of(request.request)] if isinstance(request, requests.Amend) else words


def _quoted(word: str) -> str:
    # Double quotes work in every shell, Windows' too, as long as nothing inside them expands.
    return shlex.quote(word) if re.search(r'["$`\\!%]', word) else f'"{word}"'
