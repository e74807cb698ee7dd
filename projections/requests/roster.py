"""Requests about who is in the party and what their sheets say."""

import re
from collections.abc import Callable
from typing import Annotated, Any, get_args

from msgspec.structs import replace

from ledger import events, limits
from ledger.dice import normalised
from ledger.errors import BadInput
from ledger.name_matching import caseless, choose, matches, name_from
from ledger.number_parsing import is_signed, whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import (
    DISPUTES,
    HARM,
    SCRIPTS,
    STARTING,
    About,
    Choice,
    Field,
    spellings,
)
from projections.engine.damage_types import DEFENCES
from projections.engine.fold import Fold
from projections.engine.name_lookup import PARTY_WORDS, VALUE_WORDS, one_character
from projections.engine.resource_names import abilities_named, slot_named
from projections.engine.state import Character
from projections.requests.abilities import ability_named
from projections.requests.base import Request
from projections.requests.common_fields import IMMUNE, RESIST, VULNERABLE, Characters, Whole
from projections.requests.event_builder import Draft
from projections.requests.value_parsing import (
    Listed,
    Pairs,
    bad_values,
    gained,
    hit_dice,
    listed,
    named_values,
    pairs,
    types_listed,
    value_choices,
)
from projections.snapshots.history import History

NEEDS = (
    Choice("food", "food", ("еда", "еды")),
    Choice("water", "water", ("вода", "воды")),
    Choice("sleep", "sleep", ("сон", "сна")),
)
# Only a companion's HP have to be given.
_COMPANIONS_DICE, _COMPANIONS_CON = ((1, 8),), 10
_MOST_A_LEVEL = 100


def _values(allowed: object) -> Field:
    return Field("values", "Values", "Such as: hp=17 hd=2 exhaustion=1", choices=value_choices(get_args(allowed)))


class SheetRequest(Request, kw_only=True):
    """`hd` may map each size of die to its count. A signed `hp`, given as text, changes the maximum by that much.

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
    def retyped(cls, fact: events.Sheet, info: CampaignInfo) -> dict[str, Any]:
        name = fact.name or (fact.who[0] if fact.dice else info.name(fact.who[0]))
        return super().retyped(fact, info) | {"name": name}

    def event(self, draft: Draft) -> events.Event:
        sheet, name = self.sheet(), name_from(self.name)
        characters = draft.state.characters
        is_known = any(caseless(known.name).startswith(caseless(name)) for known in characters.values())
        if is_known and not sheet and self.classes is None:
            return events.Join(**draft.common(self, name))
        # A row of a log is history, and an entry that is secret already may stay so.
        if self.secret and not self.origin and not (draft.earlier and draft.earlier.secret):
            raise BadInput(
                "secret_newcomer",
                "The players see everyone who joins, so {field.secret} would not hide {name}. Join them openly, under "
                "a name that the players may know. Then rename them, or change their sheet, in secret.",
                name=name,
            )
        # Nobody has this key, so in a split party the newcomer goes by the group with no name.
        position = draft.place(self, () if self.meanwhile else ("",), None)
        if self.companion:
            sheet = {"con": _COMPANIONS_CON} | ({"dice": _COMPANIONS_DICE} if self.classes is None else {}) | sheet
        if self.classes is not None and "con" in sheet:
            sheet = _levelled(self, sheet, draft.meets(position), None)
        if self.companion and "max_hp" not in sheet:
            raise BadInput("companion_without_hp", "A companion needs {field.hp}.")
        if not {"dice", "con", "max_hp"} <= sheet.keys():
            raise BadInput(
                "incomplete_sheet",
                "A new character needs {field.con}, and either {field.classes} or {field.hd} and {field.hp}.",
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
        common = draft.common_at(self, position, (key,))
        return events.Join(**common, name=None if name == key else name, **sheet)


class Sheet(SheetRequest):
    """A level gained, a new trait or a new name."""

    command = "sheet"
    about = About(
        STARTING,
        "Edit the sheet",
        "лист",
        "Record a new level, trait or name.",
        "A new Constitution moves the maximum HP, and new class levels add their fixed HP, unless those are given too. "
        "Extra HP a level count for the levels that they already have, too.",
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
        common = draft.common(self, self.who)
        if self.classes is not None or sheet.keys() & {"hp_per_level", "hp_per_class_level"}:
            fold, character = draft.meets((common["at"], common["order"])), one_character(self.who, draft.state)
            sheet = _levelled(self, sheet, fold, fold.state.characters.get(character.key, character))
        if not sheet:
            raise BadInput(
                "empty_sheet", "Say what changes, with {field.hd}, {field.con}, {field.hp}, {field.name} or a trait."
            )
        return events.Sheet(**common, **sheet)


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
        "Any of hp, temp_hp, hd, exhaustion, death_successes, death_failures, a size of die such as d8, or an ability.",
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
        common = draft.common(self, self.who)
        stated = _stated(others, events.SetValue, lambda: draft.named_in(common)) if others or not dice else {}
        held = tuple((count, faces) for faces, count in sorted(dice.items(), reverse=True))
        return events.Set(**common, **stated, dice=held)

    @classmethod
    def retyped(cls, fact: events.Set, info: CampaignInfo) -> dict[str, Any]:
        return {"values": {**fact.values, **{f"d{faces}": count for count, faces in fact.dice}, **fact.left}}


class Claim(Request):
    command = "claim"
    about = About(
        DISPUTES,
        "Claim from a sheet",
        "заявка",
        "Record what a player's sheet says, changing nothing.",
        "Any of hp, max_hp, temp_hp, hd, exhaustion and wounds; or the uses left of an ability, such as slot3=1.",
        arguments=("who", "values"),
        example={"who": "Mira", "values": {"hp": 23}},
    )
    who: Characters
    values: Annotated[Pairs, _values(events.ClaimValue)]

    def event(self, draft: Draft) -> events.Event:
        common, typed = draft.common(self, self.who), pairs(self.values, "hp=17")
        return events.Claim(**common, **_stated(typed, events.ClaimValue, lambda: draft.named_in(common)))

    @classmethod
    def retyped(cls, fact: events.Claim, info: CampaignInfo) -> dict[str, Any]:
        return {"values": {**fact.values, **fact.left}}


class Observed(Request):
    """For importers: what a log shows. `values` is a mapping, or words such as `hp=17`."""

    command = "observed"
    about = About(
        SCRIPTS,
        "Value from a log",
        "замечено",
        "Record what another program's log shows. Imports do this.",
        "Any of hp and temp_hp. The ledger follows it, and the audit lists a difference as unexplained.",
        arguments=("who", "values"),
        example={"who": "Mira", "values": {"hp": 17}},
    )
    who: Characters
    values: Annotated[Pairs, _values(events.ObservedValue)]

    def event(self, draft: Draft) -> events.Event:
        allowed = get_args(events.ObservedValue)
        values: Any = named_values(pairs(self.values, "hp=17"), allowed)
        if not values:
            raise bad_values(allowed)
        return events.Observed(**draft.common(self, self.who), values=values)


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


def _levelled(request: SheetRequest, sheet: dict[str, Any], fold: Fold, was: Character | None) -> dict[str, Any]:
    from projections.requests.class_levels import with_classes, with_level_bonus

    if request.classes is None:
        return with_level_bonus(sheet, was) if was else sheet
    classes = request.classes if isinstance(request.classes, str | dict) else ", ".join(request.classes)
    return with_classes(sheet, classes, fold.rules, was)


def _stated(
    typed: list[tuple[str, str | int]], allowed: object, characters: Callable[[], list[Character]]
) -> dict[str, Any]:
    """The `values` of an event, and the uses `left` of the abilities that are named among them."""
    words = {word: value for word, value in VALUE_WORDS.items() if value in get_args(allowed)}
    values, left = [], {}
    for name, number in typed:
        known = [] if caseless(name) in words else [ability for each in characters() for ability in each.abilities]
        is_whole_name = caseless(name) in map(caseless, known) or slot_named(name)
        if is_whole_name or (abilities_named(name, known) and not matches(name.replace("-", "_"), words)):
            left[ability_named(name, characters())] = whole(number)
        else:
            values.append((name, number))
    if not typed or len(left) + len(values) < len(typed):
        raise bad_values(get_args(allowed))
    return {"values": named_values(values, get_args(allowed)), "left": left}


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
    if draft.history.secrets.exist:
        draft.projector.save()
        for other_key, known_as in History(draft.history.model, players=True).info.names.items():
            if other_key != key and caseless(known_as) == caseless(name):
                raise BadInput(
                    "name_known_to_players",
                    "The players still know {other} as {name}. Choose another name, or first rename {other} openly.",
                    other=draft.state.characters[other_key].name,
                    name=known_as,
                )
