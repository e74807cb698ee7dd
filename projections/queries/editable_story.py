"""A part of the story as the requests that would record it, in the order in which they would be typed."""

from collections.abc import Collection, Iterable
from itertools import chain, filterfalse, islice

from msgspec import Struct
from msgspec.structs import asdict, replace

from ledger import events
from ledger.clock import clock_text
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.game_order import CLOSING, Position
from ledger.number_parsing import is_in_words
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.episodes import Episode, GameSession, just_before
from projections.requests import Request
from projections.requests.from_event import request_of
from projections.snapshots.history import History
from projections.snapshots.outline import just_after
from projections.snapshots.time_lookup import Reference
from projections.story.order import in_story_order
from projections.story.start_point import state_and_entries_from

MOST_LINES = 5_000


class HitPointsAt(Struct):
    """A game minute, with each present character's HP and maximum by their key."""

    minute: int
    hp: dict[str, tuple[int, int]]


class StoryLine(Struct):
    """An entry that stands, the request that retypes it, and how things stood just before it."""

    entry: int
    event: events.Event
    request: Request
    before: HitPointsAt


class StoryPart(Struct):
    """The lines of a part of the story, as the ledger stood after the entry `known_at`, whose hash is `head_hash`."""

    lines: list[StoryLine]
    end: HitPointsAt
    known_at: int
    head_hash: str
    info: CampaignInfo


def story_part(history: History, part: Reference | Collection[int] | None) -> StoryPart:
    if history.players:
        raise BadInput("gm_only", "Only the GM can edit the story.")
    items = _in_story(history, _with_whole_nights(history, _entries_in(history, part)))
    end = max((just_after(item.event) for item in items), default=history.beginning.position)
    moments = _moments(history, [end, *(just_before(item.event) for item in items)])
    lines = [
        StoryLine(item.number, item.event, line_request(history, item), moments[just_before(item.event)])
        for item in items
    ]
    return StoryPart(lines, moments[end], history.timeline.last, history.head_hash, history.info)


def line_request(history: History, item: CorrectedEntry) -> Request:
    """The request on an entry's line. A finished night has its terms on the camp's, and its length on the wake's."""
    event, info = item.event, history.info
    request: Request
    if isinstance(event, events.Adoption):
        rules = event.rules.get("name", ""), tuple(event.rules.get("options_in_use") or ())
        request = requests.New(event.name, *rules) if isinstance(event, events.New) else requests.RulesUse(*rules)
    elif is_wake(event):
        night = asdict(_retyped(event, info))
        if (until := getattr(event, "until", None)) is not None:
            return requests.Wake(night["who"], at=clock_text(until))
        return requests.Wake(night["who"], night["duration"])
    elif wake := wake_of(history, item):
        item, camp, terms = wake, asdict(_retyped(event, info)), asdict(_retyped(wake.event, info))
        request = requests.Camp(**terms | {name: camp[name] for name in ("duration", "when_ready")})
    else:
        request = _retyped(event, info)
        if isinstance(request, requests.Spend):
            # The place of the line says which rest it is.
            request = replace(request, rest=None)
    note, secret = item.event.note or None, history.is_secret(item)
    return replace(request, at=event.stated, meanwhile=event.meanwhile, note=note, secret=secret)


def is_wake(event: events.Event) -> bool:
    return isinstance(event, events.Rest) and event.camp is not None


def wake_of(history: History, item: CorrectedEntry) -> CorrectedEntry | None:
    """The entry that ends a camp, if this is a camp that has been ended."""
    return next(iter(_wakes_of(history, [item.number])), None) if isinstance(item.event, events.Camp) else None


def _retyped(event: events.Event, info: CampaignInfo) -> Request:
    request = request_of(event, info)
    assert request is not None
    return request


def _entries_in(history: History, part: Reference | Collection[int] | None) -> list[CorrectedEntry]:
    found: Iterable[CorrectedEntry]
    if part is None:
        found = _inside(history, history.outline.sessions()[-1])
    elif not isinstance(part, str | int):
        found = map(history.corrected, part)
    elif is_in_words(part):
        episode = history.episode(part)
        if episode.edge:
            # This raises the usual error for a moment that is given in place of entries.
            history.outline.facts_in(episode)
        found = _inside(history, episode)
    else:
        found = map(history.corrected, history.numbers_in(part))
    standing = filterfalse(_is_no_fact, found)
    items = list(islice(standing, MOST_LINES + 1))
    if len(items) > MOST_LINES:
        raise too_many_lines()
    if not items:
        raise BadInput(
            "nothing_to_edit", "That part of the story has no entries, or they are all undone. Name another part."
        )
    return items


def _inside(history: History, part: Episode | GameSession) -> Iterable[CorrectedEntry]:
    extent = history.outline.extent_of(part)
    return (item for item in history.timeline.in_order(extent.after, extent.until) if extent.holds(*item[:2]))


def _is_no_fact(item: CorrectedEntry) -> bool:
    return item.undone or isinstance(item.event, events.Correction)


def _in_story(history: History, items: list[CorrectedEntry]) -> list[CorrectedEntry]:
    """These entries in story order, with all that come between them there, such as what happened in a camp."""
    own = {item.number for item in items}
    # A save may have been answered long after, and is no reason to take in all up to there.
    ends = {item.number for item in items if not isinstance(item.event, events.Save)} or own
    last = max(item.event.end for item in items), CLOSING
    start, stretch = state_and_entries_from(history, min(item.event.position for item in items), last)
    found, unmet, has_begun = [], set(ends), False
    story = in_story_order(stretch, is_split=start.state.split_at is not None)
    later = (item for item in story if item.number != 1 and not _is_no_fact(item))
    for item in chain([history.corrected(1)], later):
        has_begun = has_begun or item.number in ends
        is_dice_of_part = isinstance(item.event, events.Spend) and item.event.rest in own
        if item.number in own or is_dice_of_part or (has_begun and unmet):
            found.append(item)
            own.add(item.number)
            unmet.discard(item.number)
        if len(found) > MOST_LINES:
            raise too_many_lines()
    return found


def too_many_lines() -> BadInput:
    return BadInput(
        "too_many_lines",
        "Up to {most} entries can be edited at once. Name a smaller part, such as a scene or a range like 5..90.",
        most=MOST_LINES,
    )


def _with_whole_nights(history: History, items: list[CorrectedEntry]) -> list[CorrectedEntry]:
    """Adds the other half of each night in camp."""
    found = {item.number: item for item in items}
    camps = (item.event.camp for item in items if isinstance(item.event, events.Rest) and item.event.camp)
    found |= {camp.number: camp for camp in map(history.corrected, camps) if not camp.undone}
    wakes = _wakes_of(history, [number for number, item in found.items() if isinstance(item.event, events.Camp)])
    found |= {wake.number: wake for wake in wakes}
    return list(found.values())


def _wakes_of(history: History, camps: list[int]) -> list[CorrectedEntry]:
    known = (number for number in history.timeline.rows.children(camps) if number <= history.timeline.last)
    return [item for item in map(history.corrected, known) if not item.undone]


def _moments(history: History, positions: Iterable[Position]) -> dict[Position, HitPointsAt]:
    ordered = sorted(set(positions))
    fold, reached = history.checkpoint_before(ordered[0])
    moments = {}
    for position in ordered:
        history.run(fold, reached, position)
        present = (each for each in fold.state.characters.values() if each.left_at is None)
        moments[position] = HitPointsAt(position[0], {each.key: (each.hp, each.max_hp) for each in present})
        reached = position
    return moments
