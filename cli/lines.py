"""Command lines to requests, and commands back to command lines."""

import re
from typing import TYPE_CHECKING

from cli.language import is_russian
from cli.output import Styled
from cli.parsing.invocation import Help, Record, RecordOptions, parse_record
from cli.windows_quoting import NEEDS_OWN_QUOTING, shells_quoting
from ledger.errors import BadInput
from projections.command_fields import DeclaredCommand
from projections.command_syntax.line_writer import command_words, name_of, option_words
from projections.command_syntax.options import HELP, flag_of
from projections.command_syntax.tokenizer import quoted, split_script_line

if TYPE_CHECKING:
    from projections.requests import Request

Command = DeclaredCommand | Help | Record


class Suggested(Styled):
    """A command that the GM is told to type. A surface that can offer it as a button has the `command` itself."""

    __slots__ = ("command",)
    command: Command


def empty_line() -> BadInput:
    return BadInput("empty_line", "The line is empty. Type a command, like: damage Mira 12.")


def parse_line(line: str) -> "Request":
    words = split_script_line(line)
    if not words:
        raise empty_line()
    return parse_record(words, line.strip()).request


def command_line(command: Command) -> str:
    """The command in English, as it is stored and given to programs."""
    return " ".join(map(quoted, words_of(command)))


def shown_line(command: Command) -> str:
    """The command in the GM's language."""
    return str(suggested(command, ""))


def suggested(command: Command, prefix: str) -> Suggested:
    """A command for the GM to type. With a `prefix` it is for their shell, and without one for the prompt or page."""
    words = words_of(command, russian=is_russian())
    piece = Suggested(prefix + " ".join(map(shell_quoted if prefix else quoted, words)), "cyan")
    piece.command = command
    return piece


def shell_quoted(word: str) -> str:
    quoting = shells_quoting() if re.search(NEEDS_OWN_QUOTING, word) else None
    return (quoting or quoted)(word)


def words_of(command: Command, *, russian: bool = False) -> list[str]:
    if isinstance(command, Help):
        topic = name_of(command.topic, russian=russian) if command.topic else ""
        return [*topic.split(), flag_of(HELP, russian=russian)]
    if isinstance(command, Record):
        # Options go straight after the command's name, where no `--` or retyped command can take them for its own.
        words, named = words_of(command.request, russian=russian), len(command.request.command.split())
        return [
            *words[:named],
            *option_words(RecordOptions(dry_run=command.dry_run, as_json=command.as_json), russian=russian),
            *words[named:],
        ]
    return command_words(command, russian=russian)
