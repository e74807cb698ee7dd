"""Why a value is what it is: the steps that made it."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.errors import BadInput
from ledger.events import Event
from ledger.order import BEGINNING
from ledger.text import choose
from projections.engine.names import VALUE_WORDS, one_character
from projections.engine.state import Character
from projections.engine.trace import Step
from projections.info import CampaignInfo
from projections.queries.status import character_status
from projections.snapshots.checkpoints import value_key
from projections.snapshots.history import History

QUESTIONS = {
    **VALUE_WORDS,
    **dict.fromkeys(("sleep", "awake", "сон"), "sleep"),
    **dict.fromkeys(("rest", "rests", "отдых"), "rest"),
}


class Explanation(Struct):
    """`steps` are oldest first and join up. `since` is the step that last made the value full or clear."""

    info: CampaignInfo
    who: str
    value: str
    steps: list[Step]
    since: Step | None
    events: dict[int, Event]


def why(history: History, who: str | tuple[str, ...], value: str, *, from_start: bool = False) -> Explanation:
    value = choose(value.replace("-", "_"), QUESTIONS)
    known = one_character(who, history.latest.state)
    character = history.present.state.characters.get(known.key)
    if character is None:
        raise BadInput("not_yet_joined", "{name} had not joined by then. Give a later time.", name=known.name)
    steps = list(_rest_steps(history, character)) if value == "rest" else _chain(history, character, value, from_start)
    starts_settled = len(steps) > 1 and steps[0].settled and not from_start and value != "sleep"
    since = steps.pop(0) if starts_settled else None
    events = {step.entry: history.corrected(step.entry).event for step in steps}
    return Explanation(history.info, known.key, value, steps, since, events)


def _chain(history: History, character: Character, value: str, from_start: bool) -> list[Step]:
    steps = []
    for step in _steps_backwards(history, character.key, value):
        steps.append(step)
        if step.settled and not from_start:
            break
    steps.reverse()
    return list(_with_time_passing(history, character, steps)) if value == "sleep" else steps


def _steps_backwards(history: History, key: str, value: str) -> Iterator[Step]:
    """Visits only the stretches between checkpoints in which this value changed."""
    until = history.until
    while True:
        fold, start = history.checkpoint_before(until, tracing=True)
        history.run(fold, start, until)
        yield from (step for step in reversed(fold.steps) if step.who == key and step.value == value)
        earlier = history.last_change(value_key(key, value), start) if start != BEGINNING else None
        if earlier is None:
            return
        until = earlier


def _with_time_passing(history: History, character: Character, steps: list[Step]) -> Iterator[Step]:
    awake = character_status(history.present, character, history.now).awake_minutes
    end = Step(character.last_entry, history.now, character.key, "", {}, "sleep", awake, awake)
    previous = None
    for step in [*steps, end]:
        if previous and previous.after != step.before:
            yield Step(step.entry, step.at, step.who, "time_passed", {}, "sleep", previous.after, step.before)
        if step is not end:
            yield step
        previous = step


def _rest_steps(history: History, character: Character) -> Iterator[Step]:
    """For each kind of rest: the rests that use its limit, then how it stands."""
    fold, now = history.present, history.now
    ends = {entry: end for end, _, entry in character.rests}
    for name, status in character_status(fold, character, now).rests.items():
        kind = fold.rules.rests[name]
        left = kind.limit.count if kind.limit else 0
        for entry in status.used_by:
            after = max(left - 1, 0)
            yield Step(entry, ends[entry], character.key, "limit_used", {"kind": name}, "", left, after)
            left = after
        blocked_by = ""
        if not character.takes_part:
            blocked_by = character.absence
        elif status.left == 0:
            blocked_by = "limit" if status.ready is not None else "needs_sleep"
        elif kind.needs_hp and not character.hp:
            blocked_by = "no_hp"
        elif kind.follows_strain and fold.state.last_strain < character.rested_until:
            blocked_by = "no_strain"
        data = {"kind": name, "blocked_by": blocked_by, "ready": status.ready}
        entry = status.used_by[-1] if status.used_by else fold.state.rules_entry
        ruling = f"{name}.limit" if f"{name}.limit" in fold.rules.rulings else ""
        yield Step(entry, now, character.key, "rest_stands", data, "", status.left, status.left, ruling=ruling)
