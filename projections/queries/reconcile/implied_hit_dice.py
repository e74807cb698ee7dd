"""The hit dice that the sheets imply were spent at a rest which was never entered."""

from math import ceil

from ledger import events, game_order, limits
from projections.engine.state import Character
from projections.queries.reconcile.mistake_odds import ODDS
from projections.queries.reconcile.mistakes import Mistake, MistakeKind
from projections.queries.reconcile.party_replay import PartyReplay
from projections.queries.reconcile.search_window import Mismatches

# The maximum, or a fall to 0, may hide part of a roll, so the first guess can be off.
_MOST_GUESSES = 4
# Dice that no sheet counts can explain almost any gain.
_UNCOUNTED = 0.1

Dice = tuple[tuple[int, int], ...]


def with_hit_dice(rest: Mistake, characters: dict[str, Character], party_replay: PartyReplay) -> tuple[Mistake, ...]:
    """The rest, followed by the dice that bring the claims nearest to holding. `characters` is as the rest begins."""
    spent: dict[str, Dice] = dict.fromkeys(rest.event.who, ())
    mistakes: tuple[Mistake, ...] = (rest,)
    mismatches = party_replay.mismatches_with(mistakes)
    counted = {each.who for each in mismatches if each.value == "hd"}
    for _ in range(_MOST_GUESSES):
        if not mismatches or any(each.value not in ("hp", "hd") or each.who not in spent for each in mismatches):
            break
        better = {key: _adjusted(dice, characters[key], mismatches) for key, dice in spent.items()}
        if any(better[each.who] == spent[each.who] for each in mismatches):
            break
        spent, mistakes = better, (rest,)
        for key in filter(spent.get, spent):
            number = rest.entry + len(mistakes)
            placed = game_order.with_its_rest(number)
            spend = events.Spend(at=rest.event.end, order=placed, who=(key,), rest=rest.entry, dice=spent[key])
            odds = ODDS[MistakeKind.DICE_AT_MISSING_REST] * (1 if key in counted else _UNCOUNTED)
            mistakes += (Mistake(MistakeKind.DICE_AT_MISSING_REST, odds, number, None, spend, other=rest.entry),)
        mismatches = party_replay.mismatches_with(mistakes)
    return mistakes


def _adjusted(dice: Dice, character: Character, mismatches: Mismatches) -> Dice:
    """The dice changed to fit the sheet: as many as its hit dice say, or else as its HP need.

    With no word on HP, they roll the average.
    """
    own = {each.value: excess for each, excess in reversed(mismatches.items()) if each.who == character.key}
    if not own:
        return dice
    bonus = character.con + character.die_bonus
    sizes = [faces for faces, count in character.held.items() for _ in range(count)]
    sizes += [max(character.dice)] * limits.LEVEL
    healing = sum(roll + bonus for _, roll in dice) + own.get("hp", 0)
    count = len(dice) - own.get("hd", 0)
    if "hd" not in own and not count * (1 + bonus) <= healing <= sum(sizes[:count]) + count * bonus:
        count = ceil(healing / max(sizes[0] * 0.75 + bonus, 1))
    sizes = sizes[: min(max(count, 0), limits.LEVEL)]
    total = healing - len(sizes) * bonus if healing else (sum(sizes) + len(sizes)) // 2
    rolls = []
    for left, faces in zip(range(len(sizes), 0, -1), reversed(sizes), strict=True):
        rolls.append((faces, min(max(total // left, 1), faces)))
        total -= rolls[-1][1]
    return tuple(reversed(rolls))
