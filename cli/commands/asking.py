"""A question at the terminal, answered on either keyboard layout."""

from cli.language import _
from cli.output import harmless
from ledger.text import caseless

YES_WORDS = ("y", "yes", "д", "да")


def agrees(question: str) -> bool:
    return caseless(input(f"{harmless(question)} {_('[y/N]')} ")) in YES_WORDS
