"""Hit dice on a Long Story Short sheet, where the die and the classes are often free text."""

import re

from ledger import limits
from projections.imports.messages import Message
from projections.imports.sheets.long_story_short.model import Character
from projections.imports.sheets.sheet import Pool

COMMONEST_DIE = 8
CLASSES_BY_DIE = {
    12: "barbarian|варвар",
    10: "fighter|paladin|ranger|воин|паладин|следопыт|рейнджер",
    8: "artificer|bard|cleric|druid|monk|rogue|warlock|изобретатель|бард|жрец|жрица|друид|монах|плут|колдун",
    6: "sorcerer|wizard|чародей|волшебни[кц]",
}


def hit_dice(character: Character, remarks: list[Message]) -> list[Pool]:
    vitality, level = character.vitality, character.info.level
    pools = [
        Pool(size, pool.max, pool.max if pool.current is None else pool.current)
        for size, pool in vitality.pools.items()
        if pool.max
    ]
    typed = [(int(n or 1), int(size)) for n, size in dice_in(vitality.die)]
    total = sum(pool.total for pool in pools)
    # Pools linger after a change back to one die, so beside a die they count only if they fit the level.
    if pools and (not typed or (len(pools) > 1 and total == level)):
        if level and total != level:
            remarks.append(
                Message(
                    "The sheet has {dice} hit dice at level {level}; the dice are taken as they are.",
                    dice=total,
                    level=level,
                )
            )
        return pools
    classes = [(levels, size) for _name, levels, size in classes_in(character.info.char_class)]
    if not level:
        level = min(_count(classes), limits.LEVEL) or _count(typed) or 1
        remarks.append(Message("The sheet has no level; {level} is assumed.", level=level))
    left = vitality.dice_left
    if left is None:
        remarks.append(Message("The sheet does not say how many hit dice are left; all are assumed."))
        left = level
    if len(typed) > 1 and _count(typed) == level:
        return spend_largest_first(typed, level - left, remarks)
    if len({size for _levels, size in classes}) > 1 and all(n for n, _size in classes) and _count(classes) == level:
        return spend_largest_first(classes, level - left, remarks)
    size = typed[0][1] if typed else classes[0][1] if classes else COMMONEST_DIE
    if not typed:
        remarks.append(Message("The sheet names no hit die; d{size} is assumed.", size=size))
    several = len(typed) > 1 or _may_need_other_dice(character.info.char_class, classes)
    if several:
        remarks.append(
            Message(
                "The levels of the classes are missing or do not add up, so every hit die is read as d{size}.",
                size=size,
            )
        )
    return [Pool(size, level, left, size_is_assumed=several or not typed)]


def classes_of(text: str, level: int) -> list[tuple[str, int]]:
    """The character's classes and levels. None where the text does not account for the character's level."""
    classes = [(name, levels) for name, levels, _size in classes_in(text)]
    if len(classes) == 1 and len(re.findall(r"[0-9]+", text)) <= 1:
        return [(classes[0][0], level)]
    return classes if sum(levels for _name, levels in classes) == level else []


def _count(dice: list[tuple[int, int]]) -> int:
    return sum(count for count, _size in dice)


def dice_in(text: str) -> list[tuple[str, str]]:
    text = f"d{text}" if text.isdigit() else text.lower()
    return re.findall(r"([0-9]*) ?[dkкд] ?(4|6|8|10|12|20)(?![0-9])", text)


def spend_largest_first(typed: list[tuple[int, int]], spent: int, remarks: list[Message]) -> list[Pool]:
    if spent > 0:
        remarks.append(Message("The sheet does not say which hit dice are spent; the largest are assumed."))
    pools = []
    for count, size in sorted(typed, key=lambda dice: -dice[1]):
        spent_here = max(0, min(count, spent))
        pools.append(Pool(size, count, count - spent_here))
        spent -= spent_here
    return pools


def classes_in(text: str) -> list[tuple[str, int, int]]:
    """Name, levels (0 if not stated) and die of each class named. Brackets hold subclasses, so they are skipped."""
    text = re.sub(r"\([^)0-9]*\)", "", text.lower())
    found = sorted(
        (match.start(), match[1], int(match[2] or 0), size)
        for size, names in CLASSES_BY_DIE.items()
        for match in re.finditer(rf"\b((?:{names})[^\W\d]*)[ (:-]*([0-9]*)", text)
    )
    # A level may also come first, or after a subclass.
    if len(numbers := re.findall(r"[0-9]+", text)) == len(found):
        return [
            (name, int(levels), size) for levels, (_position, name, _levels, size) in zip(numbers, found, strict=True)
        ]
    return [(name, levels, size) for _position, name, levels, size in found]


def _may_need_other_dice(text: str, classes: list[tuple[int, int]]) -> bool:
    if len(classes) > 1:
        return len({size for _levels, size in classes}) > 1
    # Home-made classes have no known name, but each has its level beside it.
    return len(re.findall(r"[0-9]+", text)) > 1
