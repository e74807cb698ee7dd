"""What a sheet says, in the ledger's terms, and the checks that every format ends with."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger import limits
from ledger.errors import BadInput
from projections import requests
from projections.engine.classes import class_names
from projections.imports.messages import Message
from projections.imports.sheets.abilities import MAX_ABILITIES, LimitedUse, Slots, class_levels, known_name, named_uses
from projections.imports.sheets.death_state import DeathState, settled_death_state
from projections.imports.sheets.defences import Defence, lasting_types
from projections.imports.sheets.effects import SheetEffect, is_spent_by_itself, running_key, standing_key, with_bonus
from projections.imports.sheets.hp_per_level import LevelBonus
from projections.imports.sheets.model_base import MAX_NUMBER

MAX_EXHAUSTION = 6
MAX_HP_PER_LEVEL = 20


class Remark(NamedTuple):
    """What was assumed or left out, and the request that would put it right, if one is known."""

    message: Message
    request: requests.Request | None = None


@dataclass(frozen=True)
class SheetReading:
    """A character as a sheet gives them, whichever tool it came from.

    `max_hp` is before `drain` and before any halving by exhaustion. Dice map a size to a count.

    `assumed` names the fields that the sheet does not give, which must not replace what a campaign knows.
    Death saves and `stable` are set only at 0 HP, and a dead character has 0 HP and no saves.
    `afflictions` are pairs of a kind, as `requests.Afflict` takes it, and a name.

    Neither `max_hp` nor `hp` holds the bonuses of `effects`: the sheet shows `max_hp - drain + max_hp_bonus`
    as the maximum, and `hp + hp_over` as the current HP.
    `classes` begin with the one taken first; a known class has the name that `engine.classes` gives it.
    `max_hp` holds `hp_per_level` and `hp_per_class_level` for the levels taken so far.
    """

    source: str
    name: str
    dice: dict[int, int]
    dice_left: dict[int, int]
    con: int
    max_hp: int
    drain: int
    hp: int
    temp_hp: int
    exhaustion: int
    trance: bool
    remarks: tuple[Remark, ...]
    assumed: frozenset[str] = frozenset()
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    death_successes: int = 0
    death_failures: int = 0
    stable: bool = False
    dead: bool = False
    needs_no: tuple[str, ...] = ()
    afflictions: tuple[tuple[str, str], ...] = ()
    classes: dict[str, int] = field(default_factory=dict)
    hp_per_level: int = 0
    hp_per_class_level: dict[str, int] = field(default_factory=dict)
    slots: Slots = field(default_factory=Slots)
    abilities: tuple[LimitedUse, ...] = ()
    effects: tuple[SheetEffect, ...] = ()
    hp_over: int = 0
    companion: bool = False
    actor_id: str = field(default="", compare=False)

    @property
    def max_hp_bonus(self) -> int:
        return sum(effect.amount or 0 for effect in self.effects)


class Pool(NamedTuple):
    size: int
    total: int
    left: int
    size_is_assumed: bool = False


def ability_modifier(score: int) -> int:
    return (score - 10) // 2


def proficiency_bonus(level: int) -> int:
    return (level + 7) // 4


def average_roll(die_size: int) -> int:
    return die_size // 2 + 1


def checked_reading(
    *,
    source: str,
    name: str,
    pools: Iterable[Pool],
    con: int,
    max_hp: int,
    max_hp_change: int,
    hp: int,
    temp_hp: int,
    exhaustion: int,
    trance: bool,
    needs_no: tuple[str, ...],
    defences: Iterable[Defence],
    life: DeathState,
    afflictions: Iterable[tuple[str, str]],
    remarks: list[Message],
    classes: Iterable[tuple[str, int]],
    slots: Slots,
    uses: Iterable[LimitedUse],
    feature_names: Iterable[str],
    race: str = "",
    subclasses: Iterable[str] = (),
    level_bonuses: Iterable[LevelBonus] = (),
    running: Iterable[SheetEffect] = (),
    assumed: Iterable[str] = (),
) -> SheetReading:
    """Refuses what no character can be, and brings current values within range with a remark.

    `max_hp_change` is apart from the bonuses of the `running` effects.
    """

    def within(label: Message, value: int, highest: int) -> int:
        taken = max(0, min(value, highest))
        if taken != value:
            remarks.append(
                Message(
                    "{label}: the sheet gives {value}, outside 0 to {highest}; read as {taken}.",
                    label=label,
                    value=value,
                    highest=highest,
                    taken=taken,
                )
            )
        return taken

    name = name[: limits.NAME_CHARACTERS].rstrip()
    unknown = set(assumed)
    dice: Counter[int] = Counter()
    dice_left: Counter[int] = Counter()
    for pool in sorted(pools, reverse=True):
        if pool.size_is_assumed:
            unknown.add("dice")
        if pool.total:
            dice[pool.size] += pool.total
            dice_left[pool.size] += within(Message("Hit dice left"), pool.left, pool.total)
    if not dice:
        raise BadInput(
            "sheet_no_class",
            "{name} has no class levels, and so no hit dice. Add a class and export again.",
            name=name or source,
        )
    if max_hp == 0 < hp:
        remarks.append(Message("The sheet has no maximum HP; the current {hp} is taken for it.", hp=hp))
        max_hp = hp
        unknown.add("max_hp")
    effects = with_bonus(running, max(max_hp_change, 0))
    if bonus := sum(effect.amount or 0 for effect in effects):
        remarks.append(Message("A bonus of {bonus} HP to the maximum is taken as temporary.", bonus=bonus))
    if not (1 <= con <= limits.ABILITY_SCORE and 1 <= max_hp <= MAX_NUMBER - bonus and dice.total() <= limits.LEVEL):
        raise BadInput(
            "sheet_impossible",
            "{name} comes out at level {level} with Constitution {con} and at most {max_hp} HP, "
            "which cannot be right. Correct the sheet and export again.",
            name=name or source,
            level=dice.total(),
            con=con,
            max_hp=max_hp + bonus,
        )
    drain = within(Message("Reduction of maximum HP"), max(0, -max_hp_change), max_hp)
    hp = within(Message("Current HP"), hp, max_hp - drain + bonus)
    life = settled_death_state(life, hp, remarks)
    names = {effect.name for effect in effects}
    types = lasting_types((each for each in defences if running_key(each.condition) not in names), remarks)
    abilities, standing = _abilities_and_features(uses, [*feature_names, *race.split()], remarks)
    by_class = _hp_by_class(level_bonuses)
    return SheetReading(
        source=source,
        name=name,
        dice=dict(dice),
        dice_left=dict(dice_left),
        con=con,
        max_hp=max_hp,
        drain=drain,
        hp=min(hp, max_hp - drain),
        hp_over=max(hp - (max_hp - drain), 0),
        temp_hp=within(Message("Temporary HP"), temp_hp, MAX_NUMBER),
        exhaustion=within(Message("Exhaustion"), exhaustion, MAX_EXHAUSTION),
        trance=trance,
        needs_no=needs_no,
        resist=types["resist"],
        immune=types["immune"],
        vulnerable=types["vulnerable"],
        death_successes=life.successes,
        death_failures=life.failures,
        stable=life.stable,
        dead=life.dead,
        afflictions=tuple(dict.fromkeys(afflictions)),
        remarks=tuple(map(Remark, dict.fromkeys(remarks))),
        assumed=frozenset(unknown),
        classes=class_levels(classes, subclasses),
        hp_per_level=by_class.pop("", 0),
        hp_per_class_level={name: hp for name, hp in by_class.items() if hp > 0},
        slots=slots,
        abilities=tuple(abilities),
        effects=tuple(effects + standing),
    )


def _hp_by_class(bonuses: Iterable[LevelBonus]) -> dict[str, int]:
    """The extra HP for a level, by class. Under the empty name are the HP for a level in any class."""
    totals: Counter[str] = Counter()
    for bonus in bonuses:
        totals[known_name(bonus.of_class, class_names()) or bonus.of_class] += bonus.hp
    return {name: hp for name, hp in totals.items() if abs(hp) <= MAX_HP_PER_LEVEL}


def _abilities_and_features(
    uses: Iterable[LimitedUse], feature_names: Iterable[str], remarks: list[Message]
) -> tuple[list[LimitedUse], list[SheetEffect]]:
    """Sorts a sheet's features into abilities with uses, and standing effects.

    A standing feature that keeps its own count of uses is not an ability as well.
    """
    features = {key: SheetEffect(key) for name in feature_names if (key := standing_key(name))}
    abilities = []
    for each in named_uses(uses):
        if (key := standing_key(each.name)) and is_spent_by_itself(key):
            features[key] = SheetEffect(key, spent=not each.left)
        else:
            abilities.append(each)
    if len(abilities) > MAX_ABILITIES:
        remarks.append(Message("Only the first {limit} features with limited uses are read.", limit=MAX_ABILITIES))
    return abilities[:MAX_ABILITIES], list(features.values())
