"""The three ways in which a request fails. Nothing is written in any of them."""

from collections.abc import Callable, Sequence
from typing import Any


class FieldNames:
    """What `{field.at}` in a template stands for. A surface passes its own way to name a request's field."""

    def __init__(self, name_of: Callable[[str], str] = str) -> None:
        self._name_of = name_of

    def __getattr__(self, field: str) -> str:
        return self._name_of(field)


class LedgerError(Exception):
    """A stable `code`, and an English `template` that surfaces translate and fill from `data`.

    `remedies` are requests that would work instead.
    """

    # Set by whoever was reading a file when it happened.
    line: int | None = None
    # Where several parts of a file are wrong: each part's name, and its own error.
    causes: Sequence[tuple[str, "LedgerError"]] = ()

    def __init__(self, code: str, template: str, /, *, remedies: Sequence[Any] = (), **data: object) -> None:
        super().__init__(code)
        self.code = code
        self.template = template
        self.remedies = tuple(remedies)
        self.data: dict[str, Any] = data

    def __str__(self) -> str:
        return self.template.format_map({"field": FieldNames()} | self.data)


class Refused(LedgerError):
    """The request was understood, and a rule forbids it."""


class BadInput(LedgerError):
    """The request was not understood."""


class StorageError(LedgerError):
    """The campaign cannot be read or written."""
