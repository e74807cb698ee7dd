"""The fields of a character sheet, which `join` and `sheet` share, and how each is read."""

from collections.abc import Callable
from typing import Annotated, Any

from ledger import events, limits
from ledger.errors import BadInput
from ledger.name_matching import choose
from ledger.number_parsing import is_signed, whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import Choice, Field, spellings
from projections.engine.damage_types import DEFENCES
from projections.requests.base import Request
from projections.requests.common_fields import IMMUNE, RESIST, VULNERABLE, Whole
from projections.requests.value_parsing import (
    Listed,
    gained,
    hit_dice,
    listed,
    types_listed,
)

NEEDS = (
    Choice("food", "food", ("еда", "еды")),
    Choice("water", "water", ("вода", "воды")),
    Choice("sleep", "sleep", ("сон", "сна")),
)
_MOST_A_LEVEL = 100


class SheetRequest(Request, kw_only=True):
    """A request that gives some or all of a character sheet.

    `hd` may map each size of die to its count. A signed `hp`, given as text, changes the maximum by that much.
    `classes` may map each class to its level. `abilities` are for programs: they are defined along with the sheet.
    """

    hd: Annotated[
        str | dict[int, int] | None, Field("pools", "Hit dice", "Hit dice, such as 5d8 or 5d10+2d6.", "кх")
    ] = None
    con: Annotated[Whole | None, Field("number", "Constitution", "The Constitution score.", "тел", shape="SCORE")] = (
        None
    )
    hp: Annotated[Whole | None, Field("number", "HP", "Maximum hit points.", "оз", shape="MAX")] = None
    trance: Annotated[
        bool | None, Field("switch", "Trance", "Four hours of trance do for a night's sleep.", "транс")
    ] = None
    needs_no: Annotated[
        Listed | None,
        Field("list", "Needs no", "Any of food, water and sleep; or none.", "без", choices=NEEDS, seldom_used=True),
    ] = None
    die_bonus: Annotated[
        Whole | None,
        Field("number", "Hit die bonus", "Extra HP from each hit die spent.", "бонус-кости", seldom_used=True),
    ] = None
    hp_per_level: Annotated[
        Whole | None,
        Field(
            "number",
            "Extra HP a level",
            "Extra HP for each level: 1 for Dwarven Toughness, 2 for Tough.",
            "оз-за-уровень",
            seldom_used=True,
        ),
    ] = None
    hp_per_class_level: Annotated[
        Listed | dict[str, int] | None,
        Field(
            "list",
            "Extra HP a class level",
            'Extra HP for each level in one class: "sorcerer 1" for Draconic Resilience; or none.',
            "оз-за-уровень-класса",
            shape="CLASS N",
            among="classes",
            seldom_used=True,
        ),
    ] = None
    resist: Annotated[Listed | None, RESIST] = None
    immune: Annotated[Listed | None, IMMUNE] = None
    vulnerable: Annotated[Listed | None, VULNERABLE] = None
    classes: Annotated[
        Listed | dict[str, int] | None,
        Field(
            "list",
            "Classes",
            'Such as "cleric 5, fighter 1". Gives hit dice, HP, slots and resources.',
            "класс",
            "class",
            shape="CLASSES",
            among="classes",
        ),
    ] = None
    slots: Annotated[
        Listed | None,
        Field(
            "list",
            "Spell slots",
            "For each level from 1, such as 4/3/2; or none.",
            "ячейки",
            shape="N/N/N",
            seldom_used=True,
        ),
    ] = None
    pact: Annotated[
        Whole | None, Field("number", "Pact slots", "Slots that a short rest restores.", "договор", seldom_used=True)
    ] = None
    companion: Annotated[
        bool | None,
        Field(
            "switch", "Companion", "A mount, pet or hireling: in the party only for rests, meals and time.", "спутник"
        ),
    ] = None
    abilities: tuple[events.Resource, ...] = ()

    def sheet(self) -> dict[str, Any]:
        """The fields of the event, for those that are given."""
        if is_signed(self.con):
            raise BadInput(
                "con_modifier",
                '"{typed}" looks like a modifier. Give the Constitution score itself, such as 14.',
                typed=self.con,
            )
        readers: dict[str, tuple[Any, Callable[[Any], object]]] = {
            "dice": (self.hd, hit_dice),
            "con": (self.con, lambda typed: whole(typed, 1, limits.ABILITY_SCORE)),
            "max_hp": (self.hp, lambda typed: whole(typed, 1)),
            "trance": (self.trance, bool),
            "companion": (self.companion, bool),
            "needs_no": (self.needs_no, _needs),
            "die_bonus": (self.die_bonus, lambda typed: whole(gained(typed))),
            "hp_per_level": (self.hp_per_level, lambda typed: whole(typed, -_MOST_A_LEVEL, _MOST_A_LEVEL, signed=True)),
            "hp_per_class_level": (self.hp_per_class_level, _hp_by_class),
            **{key: (getattr(self, key), types_listed) for key in DEFENCES},
            "slots": (self.slots, _slots),
            "pact": (self.pact, whole),
            "abilities": (self.abilities or None, tuple),
        }
        return {key: read(typed) for key, (typed, read) in readers.items() if typed is not None}

    @classmethod
    def retyped(cls, fact: events.Sheet, info: CampaignInfo) -> dict[str, Any]:
        hp = fact.max_hp if fact.max_hp_change is None else f"{fact.max_hp_change:+}"
        return {
            "hd": fact.dice and {faces: count for count, faces in fact.dice},
            "hp": hp,
            "classes": _as_typed(fact.classes),
            "hp_per_class_level": _as_typed(fact.hp_per_class_level),
            "slots": fact.slots and tuple(map(str, fact.slots)),
            # Those of the classes come with them.
            "abilities": () if fact.classes else fact.abilities,
        }


def _needs(typed: Listed) -> tuple[str, ...]:
    return tuple(dict.fromkeys(choose(word, spellings(NEEDS)) for word in listed(typed)))


def _slots(typed: Listed) -> tuple[int, ...]:
    counts = tuple(whole(count) for item in listed(typed) for count in item.replace("/", " ").split())
    if len(counts) > limits.SLOT_LEVELS:
        raise BadInput(
            "too_many_slots",
            "Spell slots have {most} levels. Give a count for each, like 4/3/2.",
            most=limits.SLOT_LEVELS,
        )
    return counts


def _hp_by_class(typed: Listed | dict[str, int]) -> tuple[tuple[str, int], ...]:
    from projections.engine.classes import levels_of

    pairs = typed if isinstance(typed, dict) else ", ".join(listed(typed))
    try:
        return tuple(levels_of(pairs).items()) if pairs else ()
    except BadInput as error:
        if error.code not in ("not_classes", "class_level"):
            raise
        raise BadInput(
            "bad_hp_per_class_level",
            '{field.hp_per_class_level} takes a class and its HP, from 1 to 20, such as "sorcerer 1"; or none.',
        ) from None


def _as_typed(by_class: tuple[tuple[str, int], ...] | None) -> tuple[str, ...] | None:
    return None if by_class is None else tuple(f"{name} {number}" for name, number in by_class)
