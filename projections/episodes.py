"""The parts that a campaign's history falls into."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from ledger import events
from ledger.order import END, Position
from ledger.text import caseless

# A log gives each hit a time of its own and has no span between fights. Hits further apart than this are two fights.
LONGEST_LULL = 10


class GameSession(Struct):
    """It runs from its `session` entry to the next, and holds the entries with after < position <= until."""

    number: int
    title: str
    entry: int | None
    after: Position
    until: Position = END


class Episode(Struct):
    """A session, a scene, a fight, or entries named by number. It holds those with after < position <= until.

    `first` and `last` are entries, and `start` and `end` minutes. `sources` dealt its hits, and `who` took them.
    `fights` are those inside a scene. `recorded` is the real date of its first entry, such as `2026-03-14`.
    """

    kind: Literal["session", "scene", "fight", "entries"]
    first: int
    last: int
    start: int
    end: int
    after: Position
    until: Position
    title: str = ""
    sources: list[str] = []
    who: list[str] = []
    fights: "list[Episode]" = []
    session: int = 0
    recorded: str = ""


def sources_of(entries: Iterable[events.Event]) -> list[str]:
    """Of the hits among them, each as it was first spelled."""
    spellings: dict[str, str] = {}
    for source in filter(None, (hit.source.strip() for hit in entries if isinstance(hit, events.Damage))):
        spellings.setdefault(caseless(source), source)
    return [*spellings.values()]
