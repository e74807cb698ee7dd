"""What else the GM may have meant by a change to the past. It is offered, and never assumed."""

from itertools import islice, takewhile

from ledger import events
from ledger.clock import DAY
from ledger.timeline import Changes, Fact
from projections import requests
from projections.engine.name_lookup import PARTY
from projections.engine.rules.model import OVERNIGHT_MINUTES
from projections.queries.follow_up import FollowUp
from projections.snapshots.history import History
from projections.story.order import shares_anyone

_MOST_COVERED = 200


def instead_of_night(changed: Changes, history: History) -> list[FollowUp]:
    """Suggestions after an undo of a night and nothing else: its hours may have passed, awake or asleep."""
    gone = {new.number: old.event for old, new in changed if new.undone and not old.undone}
    rests = {number: event for number, event in gone.items() if isinstance(event, events.Rest)}
    if not rests or not all(isinstance(event, events.Rest | events.Camp | events.Spend) for event in gone.values()):
        return []
    number, first = min(rests.items(), key=lambda fact: fact[1].position)
    minutes = max(rest.end for rest in rests.values()) - first.at
    is_one_night = all(rest.at < first.end for rest in rests.values())
    is_camp_open = first.camp is not None and not history.corrected(first.camp).undone
    if not is_one_night or is_camp_open or minutes >= DAY or not (minutes >= OVERNIGHT_MINUTES or first.rest == "long"):
        return []
    keys = dict.fromkeys(key for rest in rests.values() for key in rest.who)
    who = PARTY if first.party and keys.keys() >= set(first.party) else tuple(map(history.info.name, keys))
    after = number if next(history.timeline.facts(first.position), None) else None
    return [
        FollowUp("hours_passed", number, requests.Wait(minutes, who, after=after, secret=first.secret)),
        FollowUp("only_slept", number, requests.Sleep(minutes, who, after=after, secret=first.secret)),
    ]


def covered_by(placed: list[Fact], history: History) -> list[Fact]:
    """The other entries that begin inside these, which were put at a time without moving anything else."""
    own = {number for number, _ in placed} | {getattr(event, "camp", 0) for _, event in placed}
    covered: dict[int, events.Event] = {}
    for _, span in islice((fact for fact in placed if isinstance(fact[1], events.Span)), _MOST_COVERED):
        inside = takewhile(lambda fact: fact[1].at < span.end, history.timeline.facts(span.position))  # noqa: B023
        for number, event in islice(inside, _MOST_COVERED):
            if number not in own and shares_anyone(span, event) and not isinstance(event, events.Spend | events.Save):
                covered[number] = event
    return list(covered.items())


def move_before_covered(placed: list[Fact], covered: list[Fact], history: History) -> list[FollowUp]:
    """The move that puts them before what they cover. Inside a rest, nothing can be pushed."""
    start = min(event.position for _, event in placed)
    numbers = sorted(number for number, _ in placed)
    going_on = history.fold_to(start).state.ongoing
    is_in_night = any(span.activity in ("rest", "sleep") and span.entry not in numbers for span in going_on)
    if is_in_night:
        return []
    entries = numbers[0] if len(numbers) == 1 else tuple(numbers)
    return [FollowUp("push_covered", numbers[0], requests.Move(entries, before=covered[0][0]))]
