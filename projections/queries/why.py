"""Why a value is what it is: the steps that made it."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.errors import BadInput
from ledger.events import Cast, Effect, Event, topics_of
from ledger.game_order import BEGINNING
from ledger.name_matching import caseless, choose, matches, plain_name, shortened
from projections.campaign_info import CampaignInfo
from projections.engine.name_lookup import one_character, time_of
from projections.engine.resource_names import abilities_named, named_by
from projections.engine.state import Character
from projections.engine.steps_and_findings import Step
from projections.queries.status import character_status
from projections.queries.step_redaction import redacted_steps
from projections.snapshots.checkpoints import value_key
from projections.snapshots.history import History
from projections.values import EXPLAINED

# Each way to type a value that can be asked about.
QUESTIONS = {word: value.why_name for value in EXPLAINED for word in (value.why_name, *value.words)}


class Explanation(Struct):
    """The steps that made a value what it is.

    `steps` are oldest first and join up. `since` is the step that last made the value full or clear.
    With the value `uses` or `effect`, it is about the ability or the effect with this `name`.
    """

    info: CampaignInfo
    who: str
    value: str
    steps: list[Step]
    since: Step | None
    events: dict[int, Event]
    name: str = ""


def why(
    history: History, who: str | tuple[str, ...], value: str, *, from_start: bool = False, most: int | None = None
) -> Explanation:
    known = one_character(who, history.latest.state)
    if history.at is None and (own := time_of(known.key, history.latest.state, history.now)) < history.now:
        history = history.seen_at(own)
    character = history.present.state.characters.get(known.key)
    if character is None:
        raise BadInput("not_yet_joined", "{name} had not joined by then. Give a later time.", name=known.name)
    value, name = _question(history, character, value)
    if value == "rest":
        steps = list(_rest_steps(history, character))
    elif value == "effects":
        steps = _effect_steps(history, character, from_start)
    else:
        steps = _chain(history, character, value, name, from_start, most)
    starts_settled = len(steps) > 1 and steps[0].settled and not from_start and value not in ("sleep", "effects")
    since = steps.pop(0) if starts_settled else None
    events = {step.entry: history.corrected(step.entry).event for step in steps}
    return Explanation(history.info, known.key, value, steps, since, events, name)


def _question(history: History, character: Character, typed: str) -> tuple[str, str]:
    """The value that is asked about, and the name of the ability or effect if it is one."""
    word = typed.replace("-", "_")
    if caseless(word) in QUESTIONS:
        return QUESTIONS[caseless(word)], ""
    abilities = list(character.abilities)
    running = {each.name: each.name for each in character.effects}
    own = [("uses", name) for name in abilities_named(typed, abilities)]
    own = own or [("effect", name) for name in named_by(typed, running)]
    is_whole_name = len(own) == 1 and plain_name(own[0][1]) == plain_name(typed)
    if not is_whole_name and matches(word, QUESTIONS):
        return choose(word, QUESTIONS), ""
    if not own:
        own = [("effect", name) for name in named_by(typed, _effects_once_had(history, character))]
    if len(own) != 1:
        raise BadInput(
            "unknown_choice",
            '"{typed}" does not fit here. Choose one of: {choices}.',
            typed=shortened(typed),
            choices=", ".join([name for _, name in own] or dict.fromkeys([*QUESTIONS.values(), *abilities, *running])),
        )
    return own[0]


def _effects_once_had(history: History, character: Character) -> dict[str, str]:
    """Each way to type an effect that the character has ever had, with its name."""
    from projections.engine.effect_catalogue import effect_spellings

    facts = history.outline.visible(until=history.until, topics=topics_of(Effect, Cast), who=[character.key])
    names = {event.name for _, event in facts if isinstance(event, Effect)}
    spellings = effect_spellings(history.present.rules) | {name: name for name in sorted(names)}
    return {word: name for word, name in spellings.items() if name in names}


def _effect_steps(history: History, character: Character, from_start: bool) -> list[Step]:
    """The steps of the effects that are on; or from the start, of all effects."""
    unexplained = {caseless(effect.name) for effect in character.effects}
    steps = []
    for step in _steps_backwards(history, character.key, "effect") if unexplained or from_start else ():
        name = caseless(step.data["name"])
        if from_start or name in unexplained:
            steps.append(step)
        if not step.before:
            unexplained.discard(name)
        if not (unexplained or from_start):
            break
    return steps[::-1]


def _chain(
    history: History, character: Character, value: str, name: str, from_start: bool, most: int | None
) -> list[Step]:
    steps: list[Step] = []
    for step in _steps_backwards(history, character.key, value):
        if name and caseless(step.data["name"]) != caseless(name):
            continue
        steps.append(step)
        # Of an effect or a form that is over, the story is how it went.
        is_whole = not step.before if value in ("effect", "form", "concentrating") else step.settled
        if (is_whole and not from_start) or len(steps) == most:
            break
    steps.reverse()
    return list(_with_time_passing(history, character, steps)) if value == "sleep" else steps


def _steps_backwards(history: History, key: str, value: str) -> Iterator[Step]:
    """A value's steps, latest first. Visits only the stretches between checkpoints in which this value changed."""
    until = history.until
    while True:
        fold, start = history.checkpoint_before(until, tracing=True)
        history.run(fold, start, until)
        yield from redacted_steps(history, [s for s in reversed(fold.steps) if s.who == key and s.value == value])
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
            entry = previous.entry if history.players else step.entry
            yield Step(entry, step.at, step.who, "time_passed", {}, "sleep", previous.after, step.before)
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
        entry = next((each for each in reversed(status.used_by) if not history.hides(each)), fold.state.rules_entry)
        ruling = f"{name}.limit" if f"{name}.limit" in fold.rules.rulings else ""
        yield Step(entry, now, character.key, "rest_stands", data, "", status.left, status.left, ruling=ruling)
