"""Finds a recording command by its name, in English or Russian, and a field of one by the field's name."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, product

from ledger.name_matching import caseless
from projections.command_fields import DECLARED, DeclaredCommand, Field, fields_of
from projections.command_syntax.options import options_of

# Words that come to mind as readily as a command's own name. In Russian, a noun and its verb do.
_SYNONYMS = {
    "amend": "исправление",
    "heal": "лечить вылечить подлечить исцелить исцеление",
    "move": "перенос",
    "new": "новый",
    "redo": "возврат",
    "rest": "отдохнуть отдыхать",
    "revive": "оживить воскрешение resurrect",
    "sleep": "спать",
    "undo": "отмена отмени",
    "use": "использовать",
    "wait": "подождать ожидание",
}


@cache
def request_types() -> tuple[type[DeclaredCommand], ...]:
    """The class of every recording command."""
    # A command that only reads does without the time that this import takes.
    from projections.requests import Request

    return tuple(kind for kind in DECLARED.values() if issubclass(kind, Request))


def names_of(kind: type[DeclaredCommand]) -> Iterator[tuple[str, ...]]:
    """Every way to write a command's name, each word of it in either language."""
    return product(*zip(kind.command.split(), caseless(kind.about.russian).split(), strict=True))


@cache
def requests_by_name() -> dict[tuple[str, ...], type[DeclaredCommand]]:
    """The recording commands, by the caseless words of each of their names."""
    by_name = {words: kind for kind in request_types() for words in names_of(kind)}
    return by_name | {(word,): DECLARED[name] for name, words in _SYNONYMS.items() for word in words.split()}


def split_name(
    words: Sequence[str], by_name: dict[tuple[str, ...], type[DeclaredCommand]]
) -> tuple[type[DeclaredCommand], Sequence[str]] | None:
    """The command that these words start with, and the words after its name."""
    name = tuple(map(caseless, words[:2]))
    for length in (len(name), 1):
        if found := by_name.get(name[:length]):
            return found, words[length:]
    return None


def field_among(kinds: Sequence[type[DeclaredCommand]], name: str) -> Field:
    """The field of this name. An option means the same in every command, so options come before arguments."""
    by_name = (field for kind in kinds for field in options_of(kind))
    in_order = (field for kind in kinds for field in fields_of(kind).values())
    return next(field for field in chain(by_name, in_order) if field.name == name)


def request_field(name: str) -> Field:
    """The field of this name in any recording command."""
    return field_among(request_types(), name)
