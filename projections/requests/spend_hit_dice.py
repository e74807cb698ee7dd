"""The request to spend hit dice."""

import re
from itertools import islice
from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events, game_order, limits
from ledger.corrections import CorrectedEntry
from ledger.dice import normalised, roll_die
from ledger.errors import BadInput, Refused
from ledger.name_matching import caseless, shortened
from ledger.number_parsing import whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import RESTS, About, Choice, Field
from projections.engine import state
from projections.engine.fold import Fold
from projections.engine.mechanics.hit_dice import allowance_from, next_die, would_heal
from projections.engine.name_lookup import one_character
from projections.engine.steps_and_findings import PARTY_CHANGES, Finding
from projections.requests.base import Request
from projections.requests.common_fields import BONUS, Character, Whole
from projections.requests.event_builder import Draft
from projections.requests.rests import Rest
from projections.requests.value_parsing import ROLL, ROLL_WORDS, modifier
from projections.snapshots.checkpoints import decoded
from projections.snapshots.history import is_in_words

WOUND = Choice("wound", "wound", ("рана",))
WOUND_WORDS = (WOUND.value, *WOUND.words)
ALL = Choice("all", "all", ("все",))
ALL_WORDS = (ALL.value, *ALL.words)

Die = Whole | tuple[int, int | None]
Spent = tuple[int, int | None]
Spending = events.Spend | events.SpendWithoutRest

_SOME_DIE = ((8, 1),)
_MOST_ENTRIES_SINCE_REST = 200
_RESTS = (events.Rest, events.Downtime)
_SPEND_BLOCKERS = events.topics_of(events.Span, events.Damage)
_FEATURES = events.topics_of(events.Effect, events.Sheet)


class Spend(Request):
    """Each of `dice` is a roll (`5`), a die and its roll (`d6:4`), `roll` or `wound`; or a (faces, roll) pair.

    `logged_at` is for a row of a log: the dice belong to the rest at that minute, or to none, which the audit lists.
    """

    command = "spend"
    about = About(
        RESTS,
        "Spend hit dice",
        "потратить",
        "Spend hit dice after a rest.",
        "Each DIE is a bare roll (5), a die and its roll (d6:4), the word roll, or the word wound."
        " The word all rolls dice while one would help.",
        arguments=("who", "dice"),
        example={"who": "Mira", "dice": (5, 3)},
        hints={"bonus": "HP added once, however many dice are spent, as by Song of Rest."},
    )
    who: Character
    dice: Annotated[
        tuple[Die, ...],
        Field("words", "Rolls", "One for each die: 5, d6:4, roll or wound.", shape="DIE", choices=(ROLL, WOUND, ALL)),
    ]
    rest: Annotated[
        Whole | None,
        Field(
            "entry",
            "After rest number",
            "The rest's entry, or the fight that it followed. Default: their last.",
            "отдых",
            seldom_used=True,
        ),
    ] = None
    logged_at: int | None = None
    no_rest: Annotated[
        bool,
        Field("flag", "Outside a rest", "Spend them now, with no rest and no Con.", "без-отдыха", seldom_used=True),
    ] = False
    bonus: Annotated[Whole | None, BONUS] = None

    @classmethod
    def retyped(cls, fact: events.Spend | events.SpendWithoutRest, info: CampaignInfo) -> dict[str, Any]:
        return {"no_rest": isinstance(fact, events.SpendWithoutRest)}

    def event(self, draft: Draft) -> events.Event:
        if self.is_placed and not self.no_rest:
            raise BadInput("placed_spend", "Hit dice are spent as their rest ends. Name the rest with {field.rest}.")
        if not 0 < len(self.dice) <= limits.LEVEL:
            raise BadInput("no_dice", "Give from 1 to {most} dice.", most=limits.LEVEL)
        character = one_character(self.who, draft.state)
        if self.no_rest:
            return self._without_rest(draft, character)
        own = draft.replacing.number if draft.replacing else draft.number
        if self.logged_at is None:
            rest, event, _ = self._rest(draft, character)
            minute = event.end
        else:
            rest, minute = _rest_at(draft, character, self.logged_at) or (own, self.logged_at)
        position = draft.checked((minute, _order_of_dice(draft, character.key, rest, minute, own)), None)
        common = draft.common_at(self, position, (character.key,))
        return self._with_dice(
            draft, character, events.Spend(**common, rest=rest, dice=_SOME_DIE, bonus=modifier(self.bonus))
        )

    def _without_rest(self, draft: Draft, character: state.Character) -> events.Event:
        if self.rest is not None:
            raise BadInput("rest_and_no_rest", "Give only one of {field.rest} and {field.no_rest}.")
        common = draft.common(self if self.logged_at is None else replace(self, at=self.logged_at), self.who)
        return self._with_dice(
            draft, character, events.SpendWithoutRest(**common, dice=_SOME_DIE, bonus=modifier(self.bonus))
        )

    def _with_dice(self, draft: Draft, character: state.Character, spending: Spending) -> events.Event:
        fold = draft.meets(spending.position)
        then = fold.state.characters.get(character.key, character)
        kept = dict(enumerate(draft.rolls.dice)) if isinstance(draft.rolls, Spending) else {}
        if self.takes_all:
            dice = _while_helpful(fold.copy(), then, spending, kept)
        else:
            dice = self._dice(then, getattr(spending, "rest", 0), kept)
        return replace(spending, dice=dice)

    @property
    def takes_all(self) -> bool:
        return len(self.dice) == 1 and caseless(str(self.dice[0])) in ALL_WORDS

    def _rest(self, draft: Draft, character: state.Character) -> CorrectedEntry:
        earlier = draft.earlier
        if self.rest is None and not (isinstance(earlier, events.Spend) and earlier.who == (character.key,)):
            return _last_rest(draft, character, self)
        if self.rest is not None and is_in_words(self.rest):
            return _rest_after(draft, character, self.rest)
        item = draft.corrected(self.rest if self.rest is not None else getattr(earlier, "rest", 0))
        if not isinstance(item.event, _RESTS) or item.undone or item == draft.replacing:
            raise BadInput(
                "not_a_rest",
                "Entry {number} is not a rest that stands.",
                number=item.number,
            )
        return item

    def _dice(self, character: state.Character, rest: int, kept: dict[int, Spent]) -> tuple[Spent, ...]:
        held = dict(character.held)
        allowance = allowance_from(character, rest)
        spare = allowance.spare if allowance else 0
        dice = []
        for index, typed in enumerate(self.dice):
            size, word = _size_and_roll(typed)
            faces = _faces(size, character) if size is not None else next_die(held, spare)
            roll: int | None = None
            if caseless(str(word)) in ROLL_WORDS:
                roll = _rolled(faces, kept.get(index))
            elif caseless(str(word)) not in WOUND_WORDS:
                roll = _roll(word, faces)
            dice.append((faces, roll))
            if spare:
                spare -= 1
            else:
                held[faces] = max(held[faces] - 1, 0)
        return tuple(dice)


def _order_of_dice(draft: Draft, key: str, rest: int, minute: int, own: int) -> str:
    """Dice go with their rest's end; or after a feature that changes them, if one was recorded in that minute."""
    items = draft.history.timeline.in_order(
        (minute, game_order.OPENING), (minute, game_order.CLOSING), backwards=True, topics=_FEATURES, who=[key]
    )
    for number, event, undone in items:
        if number < own and not undone and _changes_dice(event):
            placed = game_order.beside(event.order, own)
            then = draft.meets((minute, placed)).state.characters.get(key)
            # A hit or a `set` before the feature has closed the rest's offer.
            if then and allowance_from(then, rest):
                return placed
    return game_order.with_its_rest(own)


def _changes_dice(event: events.Event) -> bool:
    if isinstance(event, events.Effect):
        is_standing = event.minutes is None and not event.hours and event.until is None
        return is_standing and bool(event.die_heals or event.constitution)
    return isinstance(event, events.Sheet) and event.die_bonus is not None


def _rolled(faces: int, earlier: Spent | None) -> int:
    return earlier[1] if earlier and earlier[0] == faces and earlier[1] else roll_die(faces)


def _while_helpful(
    trial: Fold, known: state.Character, spending: Spending, kept: dict[int, Spent]
) -> tuple[Spent, ...]:
    """Rolls dice while HP can be regained. Spare ones, which would be lost, then go on to close wounds."""
    character = trial.state.characters.get(known.key, known)
    is_after_rest = isinstance(spending, events.Spend)
    allowance = allowance_from(character, spending.rest) if isinstance(spending, events.Spend) else None
    dice: list[Spent] = []
    while len(dice) < limits.LEVEL:
        spare = allowance.spare if allowance else 0
        faces = next_die(character.held, spare)
        if not (spare or character.hd) or (is_after_rest and not (allowance and allowance.dice)):
            # With none to spend, the rules are left to say why.
            return tuple(dice) or ((faces, None),)
        if would_heal(trial, character, allowance, faces):
            die: Spent = faces, _rolled(faces, kept.get(len(dice)))
        elif spare and character.wounds:
            die = faces, None
        else:
            break
        trial.apply([(0, replace(spending, dice=(die,), bonus=0 if dice else spending.bonus))])
        dice.append(die)
        if trial.findings:
            break
    if not dice:
        raise Refused("no_die_helps", "No hit die would give {name} any HP.", name=character.name)
    return tuple(dice)


def _newest_for(draft: Draft, key: str, last: int, topics: list[str]) -> CorrectedEntry | None:
    """Of the entries up to `last`. Those for the party may no longer be for just those whom they name."""

    def has_changed(item: CorrectedEntry) -> bool:
        if not (isinstance(item.event, events.Routine) and item.event.party):
            return False
        stored = draft.history.checkpoints.findings((item.event.at, game_order.OPENING), item.event.position)
        found = (decoded(row, Finding) for row in stored)
        return any(each.code in PARTY_CHANGES and (each.entry, each.who) == (item.number, key) for each in found)

    items = draft.history.timeline.rows.newest_standing(last, topics)
    return next((item for item in items if (key in item.event.who) != has_changed(item)), None)


def _last_rest(draft: Draft, character: state.Character, spend: Spend) -> CorrectedEntry:
    if not draft.replacing and (moved := _rest_just_moved(draft, character.key)):
        return moved
    last = draft.replacing.number - 1 if draft.replacing else draft.number
    latest = _newest_for(draft, character.key, last, _SPEND_BLOCKERS)
    if latest and isinstance(latest.event, _RESTS):
        return latest
    rest = _newest_for(draft, character.key, last, events.topics_of(*_RESTS))
    if latest is None or rest is None:
        raise Refused(
            "no_rest_yet",
            "Hit dice are spent after a rest, and {name} has had none.",
            remedies=[Rest("short")],
            name=character.name,
        )
    raise Refused(
        "rest_is_over",
        "Hit dice are spent as a rest ends, and #{since} has happened to {name} since the last one (#{rest}).",
        remedies=[replace(spend, rest=rest.number, typed=""), Rest("short")],
        name=character.name,
        since=latest.number,
        rest=rest.number,
    )


def _rest_just_moved(draft: Draft, key: str) -> CorrectedEntry | None:
    """Their rest, if nothing but hit dice has been recorded since it was given another place."""
    standing = draft.history.timeline.rows.newest_standing(draft.number)
    move = next((event for _, event, _ in standing if not isinstance(event, events.Spend)), None)
    targets = map(draft.corrected, move.targets) if isinstance(move, events.Move) else ()
    rests = [item for item in targets if isinstance(item.event, _RESTS) and key in item.event.who and not item.undone]
    return rests[0] if len(rests) == 1 else None


def _rest_after(draft: Draft, character: state.Character, typed: Whole) -> CorrectedEntry:
    """Their first rest after a scene or a fight; of a session or a day, their last; or the one that is named."""
    episode = draft.history.episode(typed)
    is_session = episode.kind in ("session", "day")
    bounds = (episode.after, episode.until) if is_session or episode.kind == "rest" else (episode.after, game_order.END)
    rests = draft.history.timeline.in_order(
        *bounds, backwards=is_session, topics=events.topics_of(*_RESTS), who=[character.key]
    )
    if found := next((item for item in rests if not item.undone), None):
        return found
    raise BadInput(
        "no_rest_there",
        '{name} took no rest after "{typed}". Give the rest\'s number.',
        name=character.name,
        typed=shortened(typed),
    )


def _rest_at(draft: Draft, character: state.Character, minute: int) -> tuple[int, int] | None:
    """Its number and end: a rest that ends in that minute, else one going on, else one that nothing has followed."""
    items = draft.history.timeline.in_order(
        until=(minute, game_order.CLOSING), backwards=True, topics=_SPEND_BLOCKERS, who=[character.key]
    )
    starting, latest_other = None, -1
    for number, event, undone in islice(items, _MOST_ENTRIES_SINCE_REST):
        if undone:
            continue
        if not isinstance(event, _RESTS):
            latest_other = max(latest_other, event.at if event.at < minute else -1)
        elif event.at == minute:
            starting = number, event.end
        else:
            return (
                (number, event.end) if event.end == minute or (not starting and latest_other < event.end) else starting
            )
    return starting


def _size_and_roll(die: Die) -> tuple[Whole | None, Whole]:
    if isinstance(die, tuple):
        return die[0], WOUND.value if die[1] is None else die[1]
    size, colon, roll = str(die).rpartition(":")
    if colon:
        return size, roll
    return (die, ROLL.value) if re.fullmatch(r"d\d+", normalised(roll)) else (None, die)


def _faces(typed: Whole, character: state.Character) -> int:
    sizes = {f"d{faces}": faces for faces in character.dice}
    faces = sizes.get(normalised(typed)) if isinstance(typed, str) else typed
    if faces not in character.dice:
        raise BadInput(
            "no_such_size",
            '{name} has no hit die "{typed}". Use one of: {choices}.',
            name=character.name,
            typed=shortened(typed),
            choices=", ".join(sizes),
        )
    return faces


def _roll(typed: Whole, faces: int) -> int:
    try:
        return whole(typed, 1, faces)
    except BadInput:
        raise BadInput(
            "bad_die",
            'A d{faces} cannot show "{typed}". Give the bare roll, without Con, or write roll, wound or d6:4.',
            faces=faces,
            typed=shortened(typed),
        ) from None
