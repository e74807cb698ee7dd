"""Writes a command as the words that would be typed for it."""

from collections.abc import Iterator, Mapping
from typing import Any

from ledger.clock import duration_text, time_text
from projections.command_fields import DeclaredCommand, Field, fields_of
from projections.command_syntax.options import flag_of, spellings_of
from projections.command_syntax.positional_arguments import arguments_of
from projections.command_syntax.request_lookup import request_field
from projections.command_syntax.russian_values import in_russian
from projections.command_syntax.tokenizer import quoted


def line_of(command: DeclaredCommand) -> str:
    """The command as one line, with quotes where they are needed."""
    return " ".join(map(quoted, command_words(command)))


def command_words(command: DeclaredCommand, *, russian: bool = False) -> list[str]:
    """The command's name, arguments and options, without quotes."""
    kind = type(command)
    ordered, endless = arguments_of(kind)
    arguments: list[str] = []
    called, options = name_of(kind, russian=russian).split(), option_words(command, russian=russian)
    for name, field in fields_of(kind).items():
        value = getattr(command, name)
        if isinstance(value, DeclaredCommand):
            return [*called, *options, *arguments, *command_words(value, russian=russian)]
        if field.kind == "request":
            changes = dict(getattr(command, "options", {}))
            for bare in ("who", "amount"):
                arguments += _words(request_field(bare), changes.pop(bare), russian) if bare in changes else []
            options += _changed_options(changes, russian)
        elif field in ordered and (field.required or value != field.default):
            arguments += _words(field, value, russian, apart=field is endless)
    if any(word.startswith("-") for word in arguments):
        return [*called, *options, "--", *arguments]
    return [*called, *arguments, *options]


def name_of(kind: type[DeclaredCommand], *, russian: bool) -> str:
    return kind.about.russian if russian else kind.command


def option_words(command: DeclaredCommand, *, russian: bool = False) -> list[str]:
    words = []
    for name, field in fields_of(type(command)).items():
        value = getattr(command, name)
        if name in command.about.arguments or value is None or value == field.default:
            continue
        words += _option(field, value, russian)
    return words


def _changed_options(given: Mapping[str, Any], russian: bool) -> list[str]:
    """The option words of an amendment that does not retype its entry."""
    return [word for name, value in given.items() for word in _option(request_field(name), value, russian)]


def _option(field: Field, value: Any, russian: bool) -> list[str]:
    flag = flag_of(field, russian=russian)
    if isinstance(value, bool):
        if value:
            return [flag]
        # A switch's second spelling turns it off.
        return [spellings_of(field)[1]] if field.kind == "switch" else []
    return [word for each in _words(field, value, russian) for word in (flag, each)]


def _words(field: Field, value: Any, russian: bool, *, apart: bool = False) -> list[str]:
    return [in_russian(field, text) if russian else text for text in spelled(field, value, apart=apart)]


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
