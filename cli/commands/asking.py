"""A question at the terminal, answered on either keyboard layout."""

import click

from cli.language import _
from cli.output import harmless
from ledger.text import caseless

YES_WORDS = ("y", "yes", "д", "да")


def agrees(question: str) -> bool:
    answer = click.prompt(f"{harmless(question)} {_('[y/N]')}", default="", show_default=False, prompt_suffix=" ")
    return caseless(answer) in YES_WORDS
