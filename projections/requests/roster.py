"""Requests about who is in the party and what their sheets say."""

import re
from collections.abc import Callable
from typing import Annotated, Any, cast, get_args

from msgspec.structs import replace

from ledger import events, limits
from ledger.dice import normalised
from ledger.errors import BadInput
from ledger.numbers import is_signed, whole
from ledger.text import caseless, choose, name_from
from projections.engine.damage_types import damage_types
from projections.engine.names import PARTY_WORDS, one_character
from projections.fields import CORRECTING, HARM, STARTING, About, Choice, Field, spellings
from projections.requests.base import Request
from projections.requests.drafting import Draft
from projections.requests.shared import Characters, Whole
from projections.requests.values import Listed, Pairs, gained, hit_dice, listed, named_values, pairs, value_choices

NEEDS = (
    Choice("food", "food", ("еда", "еды")),
    Choice("water", "water", ("вода", "воды")),
    Choice("sleep", "sleep", ("сон", "сна")),
)


def _defence(label: str, hint: str, russian: str) -> Field:
    return Field("list", label, hint, russian, shape="TYPES", among="types", seldom_used=True)


def _values(allowed: object) -> Field:
    return Field("values", "Values", "Such as: hp=17 hd=2 exhaustion=1", choices=value_choices(get_args(allowed)))


class SheetRequest(Request, kw_only=True):
    """`hd` may map each size of die to its count. A signed `hp`, given as text, changes the maximum by that much."""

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
    resist: Annotated[
        Listed | None, _defence("Resists", "Damage types that are halved; or all, or none.", "сопротивление")
    ] = None
    immune: Annotated[
        Listed | None, _defence("Immune to", "Damage types that do nothing; or all, or none.", "иммунитет")
    ] = None
    vulnerable: Annotated[
        Listed | None, _defence("Vulnerable to", "Damage types that are doubled; or all, or none.", "уязвимость")
    ] = None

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
            "needs_no": (self.needs_no, _needs),
            "die_bonus": (self.die_bonus, lambda typed: whole(gained(typed))),
            **{key: (getattr(self, key), _types) for key in ("resist", "immune", "vulnerable")},
        }
        return {key: read(typed) for key, (typed, read) in readers.items() if typed is not None}

    @classmethod
    def retyped(cls, fact: events.Sheet, name: str) -> dict[str, Any]:
        hp = fact.max_hp if fact.max_hp_change is None else f"{fact.max_hp_change:+}"
        return {"hd": fact.dice and {faces: count for count, faces in fact.dice}, "hp": hp}


class Join(SheetRequest):
    """A new character; or, with only a name, the return of one who left."""

    command = "join"
    about = About(
        STARTING,
        "Add a character",
        "вступить",
        "Add a character, or bring back one who left.",
        arguments=("name",),
        example={"name": "Mira", "hd": "5d8", "con": 14, "hp": 38},
    )
    name: Annotated[str, Field("text", "Name", shape="NAME", among="absent")]

    @classmethod
    def retyped(cls, fact: events.Sheet, name: str) -> dict[str, Any]:
        return super().retyped(fact, name) | {"name": fact.name or (fact.who[0] if fact.dice else name)}

    def event(self, draft: Draft) -> events.Event:
        sheet, name = self.sheet(), name_from(self.name)
        characters = draft.state.characters
        if not sheet and any(caseless(known.name).startswith(caseless(name)) for known in characters.values()):
            return events.Join(**draft.common(self, name))
        if not {"dice", "con", "max_hp"} <= sheet.keys():
            raise BadInput(
                "incomplete_sheet",
                "A new character needs {field.hd}, {field.con} and {field.hp}.",
                typed=name,
            )
        if isinstance(draft.earlier, events.Join) and draft.earlier.dice and draft.earlier.who:
            key = draft.earlier.who[0]
        elif len(characters) >= limits.CHARACTERS:
            raise BadInput(
                "too_many_characters",
                "A campaign holds {most} characters. Start another.",
                most=limits.CHARACTERS,
            )
        else:
            key = f"{name}#{draft.number}" if name in characters else name
        _check_free(name, key, draft)
        common = draft.common_at(self, draft.place(self, (), None), (key,))
        return events.Join(**common, name=None if name == key else name, **sheet)


class Sheet(SheetRequest):
    """A level gained, a new trait or a new name."""

    command = "sheet"
    about = About(
        STARTING,
        "Edit the sheet",
        "лист",
        "Record a new level, trait or name.",
        "A new Constitution moves the maximum HP, unless those are given too.",
        arguments=("who",),
        example={"who": "Mira", "hd": "6d8", "hp": 45},
        hints={"hp": "Maximum hit points; or a change of them, such as +5."},
    )
    who: Characters
    name: Annotated[str | None, Field("name", "Name", "A new name. The history stays theirs.", "имя", shape="NEW")] = (
        None
    )

    def event(self, draft: Draft) -> events.Event:
        sheet: dict[str, Any]
        if is_signed(self.hp):
            change = whole(self.hp or 0, -limits.AMOUNT, signed=True)
            sheet = replace(self, hp=None).sheet() | {"max_hp_change": change}
        else:
            sheet = self.sheet()
        if self.name is not None:
            sheet["name"] = name_from(self.name)
            _check_free(sheet["name"], one_character(self.who, draft.state).key, draft)
        if not sheet:
            raise BadInput(
                "empty_sheet", "Say what changes, with {field.hd}, {field.con}, {field.hp}, {field.name} or a trait."
            )
        return events.Sheet(**draft.common(self, self.who), **sheet)


class Leave(Request):
    command = "leave"
    about = About(
        STARTING, "Leave the party", "уйти", "Stop a character's clocks until they join again.", arguments=("who",)
    )
    who: Characters

    def event(self, draft: Draft) -> events.Event:
        return events.Leave(**draft.common(self, self.who))


class Set(Request):
    """`values` is a mapping, or words such as `hp=17`; `d8=3` sets the dice held of one size."""

    command = "set"
    about = About(
        HARM,
        "Set values",
        "задать",
        "Set values by the GM's word.",
        "Any of hp, temp_hp, hd, exhaustion, death_successes, death_failures, and a size of die such as d8.",
        arguments=("who", "values"),
        example={"who": "Mira", "values": {"hp": 17, "hd": 2}},
    )
    who: Characters
    values: Annotated[Pairs, _values(events.SetValue)]

    def event(self, draft: Draft) -> events.Event:
        typed = pairs(self.values, "hp=17")
        sizes = {name: found for name, _ in typed if (found := re.fullmatch(r"d(\d+)", normalised(name)))}
        dice = {whole(sizes[name][1], 2, limits.DIE_FACES): whole(count) for name, count in typed if name in sizes}
        others = [(name, value) for name, value in typed if name not in sizes]
        values = named_values(others, get_args(events.SetValue)) if others or not dice else {}
        held = tuple((count, faces) for faces, count in sorted(dice.items(), reverse=True))
        return events.Set(**draft.common(self, self.who), values=cast(Any, values), dice=held)

    @classmethod
    def retyped(cls, fact: events.Set, name: str) -> dict[str, Any]:
        return {"values": {**fact.values, **{f"d{faces}": count for count, faces in fact.dice}}}


class Claim(Request):
    command = "claim"
    about = About(
        CORRECTING,
        "Claim from a sheet",
        "заявка",
        "Record what a player's sheet says, changing nothing.",
        "Any of hp, max_hp, temp_hp, hd, exhaustion and wounds.",
        arguments=("who", "values"),
        example={"who": "Mira", "values": {"hp": 23}},
    )
    who: Characters
    values: Annotated[Pairs, _values(events.ClaimValue)]

    def event(self, draft: Draft) -> events.Event:
        values = named_values(pairs(self.values, "hp=17"), get_args(events.ClaimValue))
        return events.Claim(**draft.common(self, self.who), values=cast(Any, values))


def _needs(typed: Listed) -> tuple[str, ...]:
    return tuple(dict.fromkeys(choose(word, spellings(NEEDS)) for word in listed(typed)))


def _types(typed: Listed) -> tuple[str, ...]:
    return tuple(dict.fromkeys(kind for item in listed(typed) for kind in damage_types(item)))


def _check_free(name: str, key: str, draft: Draft) -> None:
    if caseless(name) in PARTY_WORDS:
        raise BadInput("reserved_name", '"{name}" means the whole party. Choose another name.', name=name)
    for other in draft.state.characters.values():
        if other.key != key and caseless(other.name) == caseless(name):
            raise BadInput(
                "name_taken",
                "{name} is already in the campaign. Choose another name, or change that character with sheet.",
                name=other.name,
            )
