"""Makes click speak the language of the moment.

Its own gettext calls follow the process's environment, where a page must serve two languages at once.
"""

from collections.abc import Iterable

import click
from click import core, exceptions, formatting, parser

from cli.language import N_, Nn_, _, ngettext, with_russian
from cli.parsing.spelling import RUSSIAN_OPTIONS

# Those of click's messages that a GM can meet, listed here for the catalogue.
CLICKS_OWN = (
    *(N_("Usage:"), N_("Options"), N_("Commands"), N_("Show this message and exit."), N_("required")),
    *(N_("Missing command."), N_("Missing argument"), N_("Missing option"), N_("No such option {name!r}.")),
    *(N_("Option {name!r} does not take a value."), N_("No such command {name!r}.")),
    Nn_("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)"),
    Nn_("Got unexpected extra argument ({args})", "Got unexpected extra arguments ({args})"),
    Nn_("Option {name!r} requires an argument.", "Option {name!r} requires {nargs} arguments."),
)


class _Formatter(click.HelpFormatter):
    """Help is declared in English when a command is imported, so it is translated as it is laid out."""

    def write_text(self, text: str) -> None:
        super().write_text(text and _(text))

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        super().write_dl([_translated(*row) for row in rows], col_max, col_spacing)


def _translated(term: str, help: str) -> tuple[str, str]:
    russian = {option: word for word, option in RUSSIAN_OPTIONS.items()}
    text, gap, remarks = help.partition("  [")
    return " ".join(with_russian(word, russian.get(word)) for word in term.split()), (text and _(text)) + gap + remarks


def _plural(singular: str, plural: str, count: int) -> str:
    # Click's two forms take different fields, so 21 must not get the singular as it does in Russian.
    return ngettext(singular, plural, min(count, 2))


def translate_click() -> None:
    click.Context.formatter_class = _Formatter
    for module in (core, exceptions, formatting, parser):
        vars(module).update(_=_, ngettext=_plural)
