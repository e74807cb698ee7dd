"""Finding a command by its name, in English or Russian."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module

from cli.parsing import (
    read_commands,
    terminal_commands,
)
from ledger.errors import BadInput
from ledger.name_matching import caseless, nearest, shortened
from projections.command_fields import DECLARED, TOPICS, DeclaredCommand, Field
from projections.command_syntax.request_lookup import field_among, names_of, requests_by_name, split_name

_READERS = (read_commands.ReadCommand, terminal_commands.TerminalCommand)
# Words that people try, and the commands that they probably want.
_OTHER_WORDS = {
    "hit attack hurt wound harm удар попадание атака ранить": ("damage",),
    "history timeline entries list история хроника записи": ("log", "serve"),
    "potion зелье": ("heal",),
    "add character player добавить персонаж": ("join",),
    "delete remove cancel revert удалить": ("undo",),
    "fix change correct изменить поправить": ("amend", "edit"),
    "start create init создать начать": ("new",),
    "eat drink поесть": ("meal",),
    "hp party state состояние отряд": ("status",),
    "explain объяснить": ("why",),
    "level levelup уровень": ("sheet",),
    "open web page browser открыть": ("serve",),
}


@cache
def every_command() -> dict[str, type[DeclaredCommand]]:
    """Every command by name, in the order in which help lists them."""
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
    """The field of this name in any command."""
    return field_among(list(every_command().values()), name)


def command_name(typed: str) -> str | None:
    """The English for a command's first word."""
    found = _spelled(recording=True).get((caseless(typed),))
    return found.command.split()[0] if found else None


def command_at(words: Sequence[str]) -> tuple[type[DeclaredCommand], Sequence[str]]:
    """The command that these words start with, and the words after its name."""
    name = tuple(map(caseless, words[:2]))
    # A command that only reads does without the time that importing the requests takes.
    reader = _spelled(recording=False).get(name[:1])
    known = _spelled(recording=reader is None or (" " in reader.command and len(name) > 1))
    if found := split_name(words, known):
        return found
    raise BadInput(
        "unknown_command",
        'There is no command "{typed}".',
        typed=shortened(words[0]),
        nearest=_probably_meant(words[0]),
    )


def _probably_meant(typed: str) -> Sequence[str]:
    """The commands that have this word's meaning; failing that, those that are spelled most like it."""
    by_meaning = (commands for words, commands in _OTHER_WORDS.items() if caseless(typed) in words.split())
    return next(by_meaning, None) or [first_words()[word] for word in nearest(typed, first_words())[:2]]


@cache
def _spelled(*, recording: bool) -> dict[tuple[str, ...], type[DeclaredCommand]]:
    """The commands that record nothing by the words of their names, and with `recording` all the others too."""
    spelled: dict[tuple[str, ...], type[DeclaredCommand]] = {}
    for kind in DECLARED.values():
        for words in names_of(kind) if issubclass(kind, _READERS) else ():
            # `rules` alone is `rules show`.
            spelled[words] = spelled[words[:1]] = kind
    return spelled | requests_by_name() if recording else spelled
