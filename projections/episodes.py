"""The parts that a campaign's history falls into."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from ledger import events, game_order, limits
from ledger.game_order import END, Position
from ledger.name_matching import caseless

# A log gives each hit a time of its own and has no span between fights. Hits further apart than this are two fights.
LONGEST_LULL = 10
# The stored names of what ends a scene.
SCENE_BREAKS = {*events.topics_of(events.Span, events.Session, events.Camp, events.Scene)} - {
    *events.topics_of(events.Exert)
}
# Stands among the kinds of rest for a stretch of downtime.
DOWNTIME = "downtime"

EpisodeKind = Literal["session", "scene", "fight", "rest", "day", "entries"]


def just_before(event: events.Event) -> Position:
    return event.at, game_order.right_before(event.order, limits.ENTRIES)


class GameSession(Struct):
    """A session of play, from its `session` entry to the next. It holds the entries with after < position <= until."""

    number: int
    title: str
    entry: int | None
    after: Position
    until: Position = END


class Episode(Struct):
    """A session, scene, fight, rest or day, or entries named by number. It spans after < position <= until.

    `first` and `last` are entries, and `start` and `end` minutes. `sources` dealt its hits, and `who` took them.
    `fights` are those inside a scene. `recorded` is the real date of its first entry, such as `2026-03-14`.

    A rest has the kinds of rest in `rests`, and `who` took it. A rest or a day lists its own `entries`, without hit
    dice: a hit in the night lies within the rest, but is not one of them. `edge` is set where only the start or the
    end was named, and the episode is then that one moment, with the entry beside it as both `first` and `last`.
    """

    kind: EpisodeKind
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
    rests: list[str] = []
    entries: list[int] = []
    # In a split party: entries between its positions that are another group's.
    excluded: list[int] = []
    edge: Literal["start", "end"] | None = None


def sources_of(entries: Iterable[events.Event]) -> list[str]:
    """The sources of the hits among these entries, each as it was first spelled."""
    spellings: dict[str, str] = {}
    for source in filter(None, (hit.source.strip() for hit in entries if isinstance(hit, events.Damage))):
        spellings.setdefault(caseless(source), source)
    return [*spellings.values()]
