"""A character's earlier levels and maximums. A sheet holds only the last, so the log has to tell the others.

Every maximum is followed through the log, and the history that leaves least unexplained is taken (Viterbi's method).
"""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ledger import limits
from projections.imports.sheets.sheet import ability_modifier, average_roll
from projections.imports.vtt.game_record import DeathRoll, Happening, Healing, Hit, HitDie, Levelled, Rested

# What each assumption costs, where a gap in the hit points costs 1. So one gap never passes for a level gained.
_RISE, _FALL, _DOUBT, _PER_POINT_FROM_GUESS = 1.1, 2.5, 0.4, 0.002
_MOST_MAXIMUMS_TRIED = 300
_HOPELESS = 6
_USUAL_DIE = 8


class SheetStats(NamedTuple):
    """A character's maximum HP, hit dice and Constitution at one time. `dice` maps faces to a count."""

    max_hp: int
    dice: dict[int, int]
    con: int

    @property
    def level(self) -> int:
        return sum(self.dice.values())


class _MaximumHistory(NamedTuple):
    cost: float
    hp: int
    # Where each maximum began, latest first, as a linked list.
    changes: "tuple[int, int, object]"


def hp_before(happening: Happening, hp: int, maximum: int) -> int:
    """The HP that the log needs them to have had: `hp`, unless it says otherwise."""
    if happening.before is not None:
        return happening.before
    if isinstance(happening, DeathRoll):
        return 0
    if happening.full_before:
        return maximum
    if isinstance(happening, Hit) and happening.leaves_standing and hp <= happening.amount:
        least_left = int(happening.share[0] * maximum) if happening.share else 0
        return max(min(happening.amount + least_left + 1, maximum), happening.amount + 1)
    return hp


def is_the_rise(happening: Happening, hp: int) -> bool:
    """Whether a healing is only the gain from a higher maximum.

    Damage Log tells of a new level's hit points as healing. `hp` is what a new maximum has just left them with.
    """
    return isinstance(happening, Healing) and happening.temp_before is None and happening.after == hp


def stats_of(life: list[Happening], last: SheetStats | None) -> dict[str, SheetStats]:
    """Infers a character's stats at each happening.

    By the id of each happening. `last` is the sheet, if there is one.
    """
    dice = [each for each in life if isinstance(each, HitDie)]
    faces = max(last.dice, key=last.dice.__getitem__) if last else dice[0].faces if dice else _USUAL_DIE
    cons = _constitutions(life, last)
    first_level = max(faces + ability_modifier(cons[0]), 1)
    per_level: float = max(average_roll(faces) + ability_modifier(cons[-1]), 1)
    if last and last.level > 1:
        per_level = max((last.max_hp - first_level) / (last.level - 1), 1)
    least_levels, most_levels = _level_bounds(life, last)
    gained, levels_gained = _gains(life)
    from_scratch = any(isinstance(each, Levelled) and each.first for each in life)
    if last:
        guess = last.max_hp - gained[-1]
    else:
        guess = 0 if from_scratch else first_level + round((least_levels[0] - 1) * per_level)
    bases = _likeliest(life, gained, guess, per_level, is_known=bool(last))
    is_silent = not any(isinstance(each, Hit | Healing) for each in life)

    sizes = {}
    pools = dict(last.dice) if last else {faces: 1}
    for index, happening in enumerate(life):
        maximum = min(max(bases[index] + gained[index], 1), limits.AMOUNT)
        if last:
            level = last.level - levels_gained[-1] + levels_gained[index] - round((guess - bases[index]) / per_level)
        else:
            unseen = bases[index] if from_scratch else bases[index] - first_level + per_level
            level = levels_gained[index] + round(unseen / per_level)
        level = min(max(min(level, most_levels[index]), least_levels[index]), last.level if last else 20)
        if last and is_silent and not gained[-1]:
            maximum = max(min(maximum, last.max_hp - round((last.level - level) * per_level)), 1)
        rolled = {happening.faces} if isinstance(happening, HitDie) else set()
        sizes[happening.id] = SheetStats(maximum, _pools(pools, level, rolled), cons[index])
    return sizes


def _pools(last: dict[int, int], level: int, needed: set[int]) -> dict[int, int]:
    """The hit dice at an earlier level.

    The main class takes up the difference, and a die that they roll is one that they have.
    """
    pools = dict.fromkeys(needed, 1) | last
    while surplus := sum(pools.values()) - max(level, 1):
        spare = [faces for faces, count in pools.items() if count > 1 or faces not in needed] or list(pools)
        faces = max(spare if surplus > 0 else needed or pools, key=pools.__getitem__)
        pools[faces] -= 1 if surplus > 0 else surplus
        pools = {faces: count for faces, count in pools.items() if count}
    return pools


def _constitutions(life: list[Happening], last: SheetStats | None) -> list[int]:
    """Their Constitution over time. Each hit die shows the modifier of its day."""
    own = last.con if last else 10
    shown = [each.modifier if isinstance(each, HitDie) else None for each in life]
    first = next((each for each in shown if each is not None), ability_modifier(own))
    modifiers = list(accumulate(shown, lambda held, new: held if new is None else new, initial=first))[1:]
    scores = (own if each == ability_modifier(own) else 10 + 2 * (each or 0) for each in modifiers)
    return [max(1, min(score, limits.ABILITY_SCORE)) for score in scores]


def _level_bounds(life: list[Happening], last: SheetStats | None) -> tuple[list[int], list[int]]:
    """The lowest and highest levels that the log allows.

    From the hit dice: nobody spends more than their level, and a night that leaves some spent gave half of it.
    """
    least, most, spent = [], [], 0
    for happening in life:
        bound = limits.LEVEL
        if isinstance(happening, HitDie):
            spent += 1
        elif isinstance(happening, Rested) and happening.long:
            if happening.dice and happening.dice < spent:
                bound = 2 * happening.dice + 1
            spent = max(spent - happening.dice, 0) if happening.dice else 0
        elif isinstance(happening, Hit) and happening.temp_before is None and not last:
            # A log with no figures for its rests may lack whole nights, so only one run of dice is certain.
            spent = 0
        least.append(max(spent, 1))
        most.append(bound)
    return list(accumulate(least, max)), list(accumulate(reversed(most), min))[::-1]


def _gains(life: list[Happening]) -> tuple[list[int], list[int]]:
    """The hit points and the levels that the log itself has announced, up to each happening."""
    hps, levels, hp, level = [], [], 0, 0
    for happening in life:
        if isinstance(happening, Levelled):
            hp, level = (happening.hp, 1) if happening.first else (hp + happening.hp, level + happening.levels)
        hps.append(hp)
        levels.append(level)
    return hps, levels


def _likeliest(life: list[Happening], gained: list[int], guess: int, per_level: float, *, is_known: bool) -> list[int]:
    """The maximum at each happening, less what the log has announced by then."""
    needed = [_least_maximum(each) - gain for each, gain in zip(life, gained, strict=True)]
    bases = _maximums_to_try(life, needed, guess, is_known=is_known)
    unlikely = _RISE if guess == 0 else 0
    paths = {
        base: _MaximumHistory(
            abs(base - guess) * _PER_POINT_FROM_GUESS + unlikely * bool(base), limits.AMOUNT, (0, base, None)
        )
        for base in bases
    }
    for index, happening in enumerate(life):
        gain, rise = gained[index], gained[index] - gained[max(index - 1, 0)]
        followed = {}
        for base, starts in _ways_to(paths, [base for base in bases if base >= needed[index]], index, per_level):
            ends = []
            for path in starts:
                hp = min(path.hp + max(rise, 0), base + gain)
                ends.append((_after(happening, hp, base + gain, has_risen=path.changes[0] == index > 0), path))
            (cost, hp), path = min(ends, key=lambda end: end[0][0] + end[1].cost)
            followed[base] = _MaximumHistory(path.cost + cost, hp, path.changes)
        best = min(path.cost for path in followed.values())
        paths = {base: path for base, path in followed.items() if path.cost < best + _HOPELESS}

    def total(base: int) -> float:
        return paths[base].cost + (_price(guess - base, per_level) if is_known and base != guess else 0)

    found: list[int] = []
    change: object = paths[min(paths, key=total)].changes
    while isinstance(change, tuple):
        start, base, change = change
        found += [base] * (len(life) - len(found) - start)
    return found[::-1]


def _maximums_to_try(life: list[Happening], needed: list[int], guess: int, *, is_known: bool) -> list[int]:
    highs = sorted(set(accumulate(needed, max)))[-_MOST_MAXIMUMS_TRIED:]
    if any(isinstance(each, Hit) and each.before is None for each in life) or not is_known:
        low, high = min(*needed, guess), max(*needed, guess) if is_known else max(3 * highs[-1], guess) + 20
        others = list(range(low, high + 1, (high - low) // _MOST_MAXIMUMS_TRIED + 1))
    else:
        # Where the log states HP, a maximum shows as the highest so far, or in what a night restores.
        nights = ((last, rest) for last, rest in pairwise(life) if isinstance(rest, Rested) and rest.long)
        others = [last.after + rest.hp for last, rest in nights if last.after is not None and rest.hp]
    return sorted({*highs, *others[:_MOST_MAXIMUMS_TRIED], guess})


def _ways_to(
    paths: dict[int, _MaximumHistory], bases: list[int], index: int, per_level: float
) -> Iterator[tuple[int, list[_MaximumHistory]]]:
    """Each maximum can be kept, or come from the best history so far. A rise adds to the hit points too."""
    old = min(paths, key=lambda base: paths[base].cost)
    cost, hp, changes = paths[old]
    for base in bases:
        ways = [paths[base]] if base in paths else []
        if base != old:
            price = _price(base - old, per_level)
            ways.append(
                _MaximumHistory(cost + price, hp + (base - old if hp and base > old else 0), (index, base, changes))
            )
        yield base, ways


def _price(rise: int, per_level: float) -> float:
    """How unlikely a change of the maximum is. A rise is likeliest when it is one level's worth."""
    return _FALL if rise < 0 else _RISE + min(_DOUBT * abs(rise / per_level - 1) * 1.5, _RISE)


def _least_maximum(happening: Happening) -> int:
    least = max(happening.before or 1, happening.after or 1)
    if isinstance(happening, Hit) and happening.leaves_standing:
        return happening.amount + 1
    if isinstance(happening, Healing):
        return max(least, happening.amount)
    return max(least, happening.hp or 1) if isinstance(happening, Rested) else least


def _after(happening: Happening, hp: int, maximum: int, *, has_risen: bool) -> tuple[float, int]:
    """What it costs to believe in this maximum, and the hit points afterwards."""
    before = hp_before(happening, hp, maximum)
    cost, after = float(before != hp), before
    if isinstance(happening, Hit):
        after = max(before - happening.amount, 0)
        cost += _DOUBT * (happening.amount - before >= maximum)
    elif isinstance(happening, Healing):
        after = before + happening.amount
        cost += _DOUBT * (after > maximum)
        if has_risen and is_the_rise(happening, hp):
            cost = 0
    elif isinstance(happening, HitDie):
        after = before + max(happening.roll + happening.modifier, 0)
    elif isinstance(happening, DeathRoll):
        after = int(happening.roll == 20)
    elif isinstance(happening, Rested) and happening.long:
        after = maximum
        cost += _DOUBT * (happening.hp not in (None, maximum - before))
    after = min(after, maximum)
    if happening.after is not None:
        cost += after != happening.after and happening.before is None
        after = happening.after
    if happening.full and after != maximum:
        cost, after = cost + 1, maximum if happening.after is None else after
    if happening.share and not happening.share[0] * maximum <= after <= happening.share[1] * maximum:
        cost += _DOUBT
    return cost, after
