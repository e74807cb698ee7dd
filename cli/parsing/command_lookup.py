"""Finding a command by its name, in English or Russian."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from itertools import chain, product

from cli.parsing import (
    read_commands,
    terminal_commands,
)
from cli.parsing.options import options_of
from ledger.errors import BadInput
from ledger.name_matching import caseless, nearest, shortened
from projections.command_fields import DECLARED, TOPICS, Declared, Field, fields_of

_READERS = (read_commands.Question, terminal_commands.Tool)
# Words that come to mind as readily as a command's own name, and are spelled nothing like it.
_SYNONYMS = {"оживить": "revive", "resurrect": "revive"}


@cache
def every_command() -> dict[str, type[Declared]]:
    """By name, in the order in which help lists them."""
    import_module("projections.requests")
    ordered = sorted(DECLARED.values(), key=lambda kind: (TOPICS.index(kind.about.topic), issubclass(kind, _READERS)))
    return {kind.command: kind for kind in ordered}


@cache
def first_words() -> dict[str, str]:
    """Each word that a command may start with, and its English spelling."""
    return {
        spelling.split()[0]: name.split()[0]
        for name, kind in every_command().items()
        for spelling in (name, kind.about.russian)
    }


def field_called(name: str) -> Field:
    """A name means the same in every command that takes it by name. Failing those, it is an argument's."""
    by_name = (field for kind in every_command().values() for field in options_of(kind))
    in_order = (field for kind in every_command().values() for field in fields_of(kind).values())
    return next(field for field in chain(by_name, in_order) if field.name == name)


def command_name(typed: str) -> str | None:
    """The English for a command's first word."""
    found = _spelled(recording=True).get((caseless(typed),))
    return found.command.split()[0] if found else None


def command_at(words: Sequence[str]) -> tuple[type[Declared], Sequence[str]]:
    """The command that these words start with, and the words after its name."""
    name = tuple(map(caseless, words[:2]))
    # A command that only reads does without the time that importing the requests takes.
    reader = _spelled(recording=False).get(name[:1])
    known = _spelled(recording=reader is None or (" " in reader.command and len(name) > 1))
    for length in (len(name), 1):
        if found := known.get(name[:length]):
            return found, words[length:]
    raise BadInput(
        "unknown_command",
        'There is no command "{typed}".',
        typed=shortened(words[0]),
        nearest=[first_words()[word] for word in nearest(words[0], first_words())[:2]],
    )


@cache
def _spelled(*, recording: bool) -> dict[tuple[str, ...], type[Declared]]:
    spelled: dict[tuple[str, ...], type[Declared]] = {}
    for kind in (every_command() if recording else DECLARED).values():
        reads = issubclass(kind, _READERS)
        for words in product(*zip(kind.command.split(), caseless(kind.about.russian).split(), strict=True)):
            if reads:
                # `rules` alone is `rules show`.
                spelled[words[:1]] = kind
            if reads or recording:
                spelled[words] = kind
    if recording:
        spelled |= {(word,): every_command()[name] for word, name in _SYNONYMS.items()}
    return spelled
