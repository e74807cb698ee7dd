"""A question at the terminal, answered on either keyboard layout."""

from collections.abc import Callable

from cli.language import _
from cli.output import harmless, warn
from ledger.name_matching import caseless, shortened

YES_WORDS = ("y", "yes", "д", "да")
NO_WORDS = ("n", "no", "н", "нет")


def agrees(question: str) -> bool:
    return is_yes(lambda: input(f"{harmless(question)} {_('[y/N]')} "))


def is_yes(ask: Callable[[], str]) -> bool:
    """Asks until the answer is yes, no or Enter, which is no. Other text may be a command, so it is not a no."""
    while (answer := caseless(typed := ask().strip())) and answer not in (*YES_WORDS, *NO_WORDS):
        say_is_no_answer(typed)
    return answer in YES_WORDS


def say_is_no_answer(typed: str) -> None:
    warn([_('Answer y or n first. "{typed}" was not carried out.').format(typed=shortened(typed))])
