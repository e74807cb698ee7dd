"""The story with its changes in their places: each entry as it was, as it will be, or both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger import events
from ledger.corrections import CorrectedEntry
from projections.story.changes import Rearrangement
from projections.story.order import story_key


class StoryEntry(NamedTuple):
    """One place in the story, with the entry that `was` there and the one that `will_be`.

    An entry that moves makes two steps: it leaves one place, and arrives in another.

    With neither version, it is an undone entry or a correction, which only keeps up with its neighbours.
    """

    number: int
    was: events.Event | None
    will_be: events.Event | None
    listed: events.Event


def with_changes_applied(story: Iterable[CorrectedEntry], rearrangement: Rearrangement) -> Iterator[StoryEntry]:
    """Goes through the story with the changes in their places.

    An entry that arrives without a slot goes where its time says.
    """
    changes, arriving, slots = rearrangement.readings, rearrangement.arriving, rearrangement.slots
    dice: defaultdict[int, list[StoryEntry]] = defaultdict(list)
    beside: defaultdict[tuple[int, bool], list[StoryEntry]] = defaultdict(list)
    by_time = []
    for number, event in sorted(arriving.items(), key=lambda fact: story_key(*fact)):
        step = StoryEntry(number, None, event, event)
        if isinstance(event, events.Spend) and event.rest in arriving:
            dice[event.rest].append(step)
        elif slot := slots.get(number):
            beside[slot.anchor, slot.is_before].append(step)
        else:
            by_time.append(step)
    by_time.sort(key=lambda step: _place_by_time(step.number, step.listed), reverse=True)

    def with_their_dice(steps: Iterable[StoryEntry]) -> Iterator[StoryEntry]:
        for step in steps:
            yield step
            yield from dice.pop(step.number, ())

    following: list[StoryEntry] = []
    for number, event, undone in story:
        if following and not _is_wake_before(number, event, following[0]):
            yield from with_their_dice(following)
            following = []
        while by_time and _place_by_time(by_time[-1].number, by_time[-1].listed) < event.position:
            yield from with_their_dice([by_time.pop()])
        if beside:
            yield from with_their_dice(beside.pop((number, True), ()))
            following += beside.pop((number, False), ())
        if undone or isinstance(event, events.Correction):
            if number not in arriving:
                yield StoryEntry(number, None, None, event)
        elif number in changes:
            yield StoryEntry(number, event, None if number in arriving else changes[number], event)
        else:
            yield StoryEntry(number, event, event, event)
    yield from with_their_dice([*following, *(step for steps in beside.values() for step in steps), *by_time[::-1]])


def _place_by_time(number: int, event: events.Event) -> tuple[int, str]:
    """The sort key of an entry that has no slot. A wake comes at the end of its camp."""
    return (event.end if isinstance(event, events.Rest) and event.camp else event.at), story_key(number, event)


def _is_wake_before(number: int, event: events.Event, step: StoryEntry) -> bool:
    """Whether this entry is a wake that has to come before the arriving `step`.

    A slot that was found by order texts names the last entry in a camp, where its wake is meant.
    """
    return story_key(number, event) != event.order and story_key(number, event) < story_key(step.number, step.listed)
