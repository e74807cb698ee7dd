"""Confirming a preview, which fails if the campaign has changed since it was shown."""

from collections.abc import Callable
from typing import TypeVar

from cli.language import _
from ledger.errors import Refused

T = TypeVar("T")


def unless_stale(confirm: Callable[[], T]) -> T | None:
    """Returns what `confirm` does, or None if its preview is out of date and has to be shown again."""
    try:
        return confirm()
    except Refused as refusal:
        if refusal.code != "stale_preview":
            raise
        return None


def stale_warning() -> str:
    return _("Not recorded: the campaign changed after that preview. This is what it would do now.")
