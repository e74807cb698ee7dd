"""Corrections tried on a copy of the fold, to learn what recording them would do."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.game_order import CLOSING, END, Position
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.snapshots.history import History
from projections.story.changes import Changes, Slots
from projections.story.corrected_timeline import times_after

Problem = tuple[int, str, str]
"""The entry, the character, and the value or supply that it is about, if any."""


class TrialResult(Struct):
    """The problems and deaths that the history would hold as far as `until`.

    `deaths` are only of those who are alive as it stands. `fell_back` holds each entry and character for whom a rest
    counts only as a lesser one.
    """

    problems: set[Problem]
    deaths: list[str]
    until: Position
    fell_back: set[tuple[int, str]] = set()


def corrected(facts: list[Fact], changes: Changes) -> list[Fact]:
    """The facts with the changes made, in game order. No other time moves."""
    kept = [fact for fact in facts if fact[0] not in changes]
    kept += ((number, event) for number, event in changes.items() if event)
    return sorted(kept, key=lambda fact: fact[1].position)


def without(event: events.Event, keys: tuple[str, ...]) -> events.Event | None:
    """The event without these characters; None if that leaves nobody."""
    remaining = tuple(key for key in event.who if key not in keys)
    if isinstance(event, events.Routine) and event.party:
        event = replace(event, party=tuple(dict.fromkeys((*event.party, *keys))))
    return replace(event, who=remaining) if remaining else None


def with_following_times(
    history: History, changes: Changes, slots: Slots | None = None, until: Position = END
) -> Changes:
    """The changes, with every entry up to `until` whose time follows from them, just as recording them would give."""
    facts = times_after(history, changes, slots or {}, until=until).facts
    return changes | {number: timed for number, (_, timed) in facts.items()}


def changed_history(history: History, changes: Changes, until: Position) -> tuple[Fold, list[Fact]]:
    """A state from before the changes, and from there on the facts that are up to `until` today, as changed."""
    recorded = (history.corrected(number).event for number in changes if number <= history.timeline.last)
    fold, start = history.checkpoint_before(min(each.position for each in (*recorded, *filter(None, changes.values()))))
    return fold, corrected(list(history.timeline.facts(start, until)), changes)


def try_changes(history: History, changes: Changes, entries_after: int, *, keep_times: bool = False) -> TrialResult:
    """What the changes would lead to, followed for `entries_after` entries past the end of the last."""
    recorded = (history.corrected(number).event for number in changes if number <= history.timeline.last)
    end = max(event.end for event in (*recorded, *filter(None, changes.values()))), CLOSING
    later = list(islice(history.timeline.facts(end), entries_after))
    until = later[-1][1].position if len(later) == entries_after else END
    fold, facts = changed_history(
        history, changes if keep_times else with_following_times(history, changes, until=until), until
    )
    fold.apply(facts)
    if until == END:
        fold.settle()
    deaths = set(_dead(fold)).difference(_dead(history.latest))
    if deaths and until != END:
        deaths.difference_update(_dead(history.fold_to(until)))
    problems = {finding.subject for finding in fold.findings if finding.problem}
    fell_back = {(finding.entry, finding.who) for finding in fold.findings if finding.code == "fell_back"}
    return TrialResult(problems, sorted(deaths), until, fell_back)


def _dead(fold: Fold) -> Iterator[str]:
    return (key for key, character in fold.state.characters.items() if character.life == "dead")
