"""The text that importing produces: remarks for the GM, and the words that it puts into entries.

A remark is a `Message`, which a surface translates when it shows it. A note or a name that is stored has to be in the
GM's language at once, so it goes through `translated`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

Translate = Callable[[str], str]

_translate: ContextVar[Translate] = ContextVar("translate", default=str)


@dataclass(frozen=True, init=False)
class Message:
    """An English template and the values that fill it. A value may be another message, or a tuple to be listed."""

    template: str
    data: tuple[tuple[str, object], ...]

    def __init__(self, template: str, /, **data: object) -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "data", tuple(data.items()))

    def __str__(self) -> str:
        return self.text(str)

    def text(self, translate: Translate) -> str:
        """The message in the language that `translate` puts templates into."""
        return translate(self.template).format_map({name: _text_of(value, translate) for name, value in self.data})


def _text_of(value: object, translate: Translate) -> str:
    if isinstance(value, tuple):
        return ", ".join(_text_of(each, translate) for each in value)
    return value.text(translate) if isinstance(value, Message) else str(value)


def translated(english: str) -> str:
    """This text in the language of the import that is running."""
    return _translate.get()(english)


@contextmanager
def translating(translate: Translate) -> Iterator[None]:
    """Sets the language of `translated` for this thread, until the block ends."""
    token = _translate.set(translate)
    try:
        yield
    finally:
        _translate.reset(token)
