"""Reading the hit dice that were typed, and rolling those that were not."""

import re

from msgspec.structs import replace

from ledger import events, limits
from ledger.dice import normalised, roll_die
from ledger.errors import BadInput, Refused
from ledger.name_matching import caseless, shortened
from ledger.number_parsing import whole
from projections.command_fields import Choice
from projections.engine import state
from projections.engine.fold import Fold
from projections.engine.mechanics.hit_dice import allowance_from, next_die, would_heal
from projections.requests.common_fields import Whole
from projections.requests.value_parsing import ROLL, ROLL_WORDS

WOUND = Choice("wound", "wound", ("рана",))
WOUND_WORDS = (WOUND.value, *WOUND.words)

Die = Whole | tuple[int, int | None]
Spent = tuple[int, int | None]
Spending = events.Spend | events.SpendWithoutRest


def dice_as_typed(
    typed_dice: tuple[Die, ...], character: state.Character, rest: int, kept: dict[int, Spent]
) -> tuple[Spent, ...]:
    """The faces and the roll of each die. `kept` has, by index, the rolls that an amendment keeps."""
    held = dict(character.held)
    allowance = allowance_from(character, rest)
    spare = allowance.spare if allowance else 0
    dice = []
    for index, typed in enumerate(typed_dice):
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


def dice_while_helpful(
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


def _rolled(faces: int, earlier: Spent | None) -> int:
    return earlier[1] if earlier and earlier[0] == faces and earlier[1] else roll_die(faces)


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
