"""Requests about who is in the party and what their sheets say."""

import re
from typing import Any, cast, get_args

from ledger import events, limits
from ledger.errors import BadInput
from ledger.numbers import whole
from ledger.text import bounded, caseless, choose, name_from
from projections.engine.damage_types import damage_type
from projections.engine.names import PARTY_WORDS, one_character
from projections.requests.base import Request, Whole
from projections.requests.drafting import Drafting
from projections.requests.values import hit_dice, latin_dice, named_values, pairs

NEED_WORDS = {
    **{"food": "food", "water": "water", "sleep": "sleep"},
    **{"еда": "food", "еды": "food", "вода": "water", "воды": "water", "сон": "sleep", "сна": "sleep"},
}
_NONE_WORDS = ("", "-", "none", "нет")


class SheetRequest(Request, kw_only=True):
    """`needs_no`, `resist`, `immune` and `vulnerable` are comma lists; `none` clears one."""

    hd: str | None = None
    con: Whole | None = None
    hp: Whole | None = None
    trance: bool | None = None
    needs_no: str | None = None
    die_bonus: Whole | None = None
    resist: str | None = None
    immune: str | None = None
    vulnerable: str | None = None

    def sheet(self) -> dict[str, Any]:
        fields = {
            "dice": None if self.hd is None else hit_dice(self.hd),
            "con": None if self.con is None else whole(self.con, 1, limits.ABILITY_SCORE),
            "max_hp": None if self.hp is None else whole(self.hp, 1),
            "trance": self.trance,
            "needs_no": None if self.needs_no is None else tuple(choose(w, NEED_WORDS) for w in _listed(self.needs_no)),
            "die_bonus": None if self.die_bonus is None else whole(self.die_bonus),
            **{
                key: tuple(dict.fromkeys(map(damage_type, _listed(text))))
                for key in ("resist", "immune", "vulnerable")
                if (text := getattr(self, key)) is not None
            },
        }
        return {key: value for key, value in fields.items() if value is not None}


class Join(SheetRequest):
    """A new character; or, with only a name, the return of one who left."""

    command = "join"
    name: str

    def event(self, draft: Drafting) -> events.Event:
        sheet, name = self.sheet(), name_from(self.name)
        characters = draft.state.characters
        if not sheet and any(caseless(known.name).startswith(caseless(name)) for known in characters.values()):
            return events.Join(**draft.common(self, name))
        if not {"dice", "con", "max_hp"} <= sheet.keys():
            raise BadInput(
                "incomplete_sheet",
                "A new character needs --hd, --con and --hp.",
                remedies=["join NAME --hd 5d8 --con 14 --hp 38"],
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
    who: str
    name: str | None = None

    def event(self, draft: Drafting) -> events.Event:
        sheet = self.sheet()
        if self.name is not None:
            sheet["name"] = name_from(self.name)
            _check_free(sheet["name"], one_character(self.who, draft.state).key, draft)
        if not sheet:
            raise BadInput("empty_sheet", "Say what changes, with --hd, --con, --hp, --name or a trait.")
        return events.Sheet(**draft.common(self, self.who), **sheet)


class Leave(Request):
    command = "leave"
    who: str

    def event(self, draft: Drafting) -> events.Event:
        return events.Leave(**draft.common(self, self.who))


class Set(Request):
    """`values` is a mapping, or words such as `hp=17`; `d8=3` sets the dice held of one size."""

    command = "set"
    who: str
    values: dict[str, Whole] | tuple[str, ...]

    def event(self, draft: Drafting) -> events.Event:
        typed = pairs(self.values, "hp=17")
        sizes = {name: found for name, _ in typed if (found := re.fullmatch(r"d(\d+)", latin_dice(name)))}
        dice = {whole(sizes[name][1], 2, limits.DIE_FACES): whole(count) for name, count in typed if name in sizes}
        others = tuple(f"{name}={value}" for name, value in typed if name not in sizes)
        values = named_values(others, get_args(events.SetValue)) if others or not dice else {}
        held = tuple((count, faces) for faces, count in sorted(dice.items(), reverse=True))
        return events.Set(**draft.common(self, self.who), values=cast(Any, values), dice=held)


class Claim(Request):
    command = "claim"
    who: str
    values: dict[str, Whole] | tuple[str, ...]

    def event(self, draft: Drafting) -> events.Event:
        values = named_values(self.values, get_args(events.ClaimValue))
        return events.Claim(**draft.common(self, self.who), values=cast(Any, values))


def _listed(text: str) -> tuple[str, ...]:
    words = bounded(text).split(",")
    return tuple(dict.fromkeys(name_from(word) for word in words if caseless(word) not in _NONE_WORDS))


def _check_free(name: str, key: str, draft: Drafting) -> None:
    if caseless(name) in PARTY_WORDS:
        raise BadInput("reserved_name", '"{name}" means the whole party. Choose another name.', name=name)
    for other in draft.state.characters.values():
        if other.key != key and caseless(other.name) == caseless(name):
            raise BadInput(
                "name_taken",
                "{name} is already in the campaign. Choose another name, or change that character with sheet.",
                name=other.name,
            )
