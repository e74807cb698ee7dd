"""Command lines to requests, and commands back to command lines."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from cli.output import Styled
from cli.parsing.command_lookup import field_called
from cli.parsing.invocation import Help, Manner, Record, parse_record
from cli.parsing.options import HELP, flag_of, spellings_of
from cli.parsing.positional_arguments import arguments_of
from cli.parsing.tokenizer import quoted, split_script_line
from cli.windows_quoting import NEEDS_OWN_QUOTING, shells_quoting
from ledger.clock import duration_text, time_text
from ledger.errors import BadInput
from projections.command_fields import Declared, Field, fields_of

if TYPE_CHECKING:
    from projections.requests import Request

Command = Declared | Help | Record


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
    return " ".join(map(quoted, words_of(command)))


def suggested(command: Command, prefix: str) -> Suggested:
    """A command for the GM to type. With a `prefix` it is for their shell, and without one for the prompt or page."""
    piece = Suggested(prefix + " ".join(map(shell_quoted if prefix else quoted, words_of(command))), "cyan")
    piece.command = command
    return piece


def shell_quoted(word: str) -> str:
    quoting = shells_quoting() if re.search(NEEDS_OWN_QUOTING, word) else None
    return (quoting or quoted)(word)


def words_of(command: Command) -> list[str]:
    if isinstance(command, Help):
        return [*(command.topic.command.split() if command.topic else []), flag_of(HELP)]
    if isinstance(command, Record):
        # Options go straight after the command's name, where no `--` or retyped command can take them for its own.
        words, named = words_of(command.request), len(command.request.command.split())
        return [*words[:named], *_options_in(Manner(dry_run=command.dry_run, as_json=command.as_json)), *words[named:]]
    kind = type(command)
    ordered, endless = arguments_of(kind)
    arguments: list[str] = []
    options = _options_in(command)
    for name, field in fields_of(kind).items():
        value = getattr(command, name)
        if isinstance(value, Declared):
            return [*kind.command.split(), *options, *arguments, *words_of(value)]
        if field.kind == "request":
            options += _changed_options(getattr(command, "options", {}))
        elif field in ordered and (field.required or value != field.default):
            arguments += spelled(field, value, apart=field is endless)
    if any(word.startswith("-") for word in arguments):
        return [*kind.command.split(), *options, "--", *arguments]
    return [*kind.command.split(), *arguments, *options]


def _options_in(command: Declared) -> list[str]:
    words = []
    for name, field in fields_of(type(command)).items():
        value = getattr(command, name)
        if name in command.about.arguments or value is None or value == field.default:
            continue
        words += _option(field, value)
    return words


def _changed_options(given: Mapping[str, Any]) -> list[str]:
    """The words for the options of an amendment that does not retype its entry."""
    return [word for name, value in given.items() for word in _option(field_called(name), value)]


def _option(field: Field, value: Any) -> list[str]:
    if isinstance(value, bool):
        if value:
            return [spellings_of(field)[0]]
        # A switch's second spelling turns it off.
        return [spellings_of(field)[1]] if field.kind == "switch" else []
    return [word for each in spelled(field, value) for word in (flag_of(field), each)]


def spelled(field: Field, value: Any, *, apart: bool = False) -> Iterator[str]:
    """A field's value as people type it. With `apart`, names that hold a comma are words of their own."""
    match field.kind, value:
        case "duration", int():
            yield duration_text(value)
        case "time", int():
            yield time_text(value)
        case "pools", Mapping():
            yield "+".join(f"{count}d{faces}" for faces, count in value.items())
        case "watches", Mapping():
            as_length = field._replace(kind="duration")
            yield from (f"{name}={text}" for name, length in value.items() for text in spelled(as_length, length))
        case _, Mapping():
            yield from (f"{name}={number}" for name, number in value.items())
        case "characters" | "character", tuple() | list():
            if apart and any("," in name for name in value):
                yield from value
            elif value:
                yield ",".join(value)
        case "entry", tuple() | list():
            yield ",".join(map(str, value))
        case "list", tuple() | list():
            yield ",".join(value) or "none"
        case _, tuple() | list():
            yield from map(_item, value)
        case _:
            yield _item(value)


def _item(value: object) -> str:
    match value:
        case range():
            return f"{value[0]}..{value[-1]}" if len(value) > 1 else str(value[0])
        case (faces, roll):
            return f"d{faces}:{roll or 'wound'}"
    return str(value)
