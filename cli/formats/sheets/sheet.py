"""What a sheet says, in the ledger's terms, and the checks that every format ends with."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from cli.formats.sheets.defences import Defence, lasting_types
from cli.formats.sheets.fields import MAX_NUMBER
from cli.formats.sheets.life import Life, settled_life
from cli.language import _
from ledger import limits
from ledger.errors import BadInput
from projections import requests

MAX_EXHAUSTION = 6


class Remark(NamedTuple):
    """What was assumed or left out, and the request that would put it right, if one is known."""

    text: str
    request: requests.Request | None = None


@dataclass(frozen=True)
class SheetReading:
    """`max_hp` is before `drain` and before any halving by exhaustion. Dice map a size to a count.

    `assumed` names the fields that the sheet does not give, which must not replace what a campaign knows.
    Death saves and `stable` are set only at 0 HP, and a dead character has 0 HP and no saves.
    `afflictions` are pairs of a kind, as `requests.Afflict` takes it, and a name.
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
    life: Life,
    afflictions: Iterable[tuple[str, str]],
    remarks: list[str],
    assumed: Iterable[str] = (),
) -> SheetReading:
    """Refuses what no character can be, and brings current values within range with a remark."""

    def within(label: str, value: int, highest: int) -> int:
        taken = max(0, min(value, highest))
        if taken != value:
            remark = _("{label}: the sheet gives {value}, outside 0 to {highest}; read as {taken}.")
            remarks.append(remark.format(label=label, value=value, highest=highest, taken=taken))
        return taken

    name = name[: limits.NAME_CHARACTERS].rstrip()
    remedies: dict[str, requests.Request] = {}
    unknown = set(assumed)
    dice: Counter[int] = Counter()
    dice_left: Counter[int] = Counter()
    for pool in sorted(pools, reverse=True):
        if pool.size_is_assumed:
            unknown.add("dice")
        if pool.total:
            dice[pool.size] += pool.total
            dice_left[pool.size] += within(_("Hit dice left"), pool.left, pool.total)
    if not dice:
        raise BadInput(
            "sheet_no_class",
            "{name} has no class levels, and so no hit dice. Add a class and export again.",
            name=name or source,
        )
    if max_hp == 0 < hp:
        remarks.append(_("The sheet has no maximum HP; the current {hp} is taken for it.").format(hp=hp))
        max_hp = hp
        unknown.add("max_hp")
    if max_hp_change > 0:
        remark = _("The maximum includes a bonus of {bonus} HP that may be temporary.")
        remarks.append(remark.format(bonus=max_hp_change))
        if max_hp > 0:
            remedies[remarks[-1]] = requests.Sheet(name, hp=max_hp)
        max_hp += max_hp_change
    if not (1 <= con <= limits.ABILITY_SCORE and 1 <= max_hp <= MAX_NUMBER and dice.total() <= limits.LEVEL):
        raise BadInput(
            "sheet_impossible",
            "{name} comes out at level {level} with Constitution {con} and at most {max_hp} HP, "
            "which cannot be right. Correct the sheet and export again.",
            name=name or source,
            level=dice.total(),
            con=con,
            max_hp=max_hp,
        )
    drain = within(_("Reduction of maximum HP"), max(0, -max_hp_change), max_hp)
    hp = within(_("Current HP"), hp, max_hp - drain)
    life = settled_life(life, hp, remarks)
    types = lasting_types(defences, remarks)
    return SheetReading(
        source=source,
        name=name,
        dice=dict(dice),
        dice_left=dict(dice_left),
        con=con,
        max_hp=max_hp,
        drain=drain,
        hp=hp,
        temp_hp=within(_("Temporary HP"), temp_hp, MAX_NUMBER),
        exhaustion=within(_("Exhaustion"), exhaustion, MAX_EXHAUSTION),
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
        remarks=tuple(Remark(text, remedies.get(text)) for text in dict.fromkeys(remarks)),
        assumed=frozenset(unknown),
    )
