"""What a command has to say. The terminal prints it, and the page shows it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from cli.output import Line


class Answer(NamedTuple):
    """A command's result, as lines and as JSON. Only the form that is asked for gets built.

    `asides` are remarks for standard error, and no part of either.
    """

    lines: Callable[[], Iterable[Line]]
    json: Callable[[], Any] = dict
    found_problem: bool = False
    asides: Sequence[Line] = ()


def plain_answer(lines: Iterable[Line]) -> Answer:
    return Answer(lambda: lines)
