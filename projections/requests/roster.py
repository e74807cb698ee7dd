"""Requests about who is in the party and what their sheets say: `join`, `sheet` and `leave`."""

from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events, limits
from ledger.errors import BadInput
from ledger.name_matching import caseless, name_from
from ledger.number_parsing import is_signed, whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import STARTING, About, Field
from projections.engine.fold import Fold
from projections.engine.name_lookup import PARTY_WORDS, one_character
from projections.engine.state import Character
from projections.requests.base import Request
from projections.requests.common_fields import Characters
from projections.requests.event_builder import EventBuilder
from projections.requests.sheet_fields import SheetRequest
from projections.snapshots.history import History

# Only a companion's HP have to be given.
_COMPANIONS_DICE, _COMPANIONS_CON = ((1, 8),), 10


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

    def event(self, draft: EventBuilder) -> events.Event:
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
            sheet = _with_levels(self, sheet, draft.meets(position), None)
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
                "A campaign can have up to {most} characters. Start another campaign for more.",
                most=limits.CHARACTERS,
            )
        else:
            key = f"{name}#{draft.number}" if name in characters else name
        _check_name_is_free(name, key, draft)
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

    def event(self, draft: EventBuilder) -> events.Event:
        sheet: dict[str, Any]
        if is_signed(self.hp):
            change = whole(self.hp or 0, -limits.AMOUNT, signed=True)
            sheet = replace(self, hp=None).sheet() | {"max_hp_change": change}
        else:
            sheet = self.sheet()
        if self.name is not None:
            sheet["name"] = name_from(self.name)
            _check_name_is_free(sheet["name"], one_character(self.who, draft.state).key, draft)
        common = draft.common(self, self.who)
        if self.classes is not None or sheet.keys() & {"hp_per_level", "hp_per_class_level"}:
            fold, character = draft.meets((common["at"], common["order"])), one_character(self.who, draft.state)
            sheet = _with_levels(self, sheet, fold, fold.state.characters.get(character.key, character))
        if not sheet:
            raise BadInput(
                "empty_sheet", "Say what changes, with {field.hd}, {field.con}, {field.hp}, {field.name} or a trait."
            )
        return events.Sheet(**common, **sheet)


class Leave(Request):
    command = "leave"
    about = About(
        STARTING,
        "Leave the party",
        "уйти",
        "Take a character out of the party. Time stands still for them until they join again.",
        arguments=("who",),
    )
    who: Characters

    def event(self, draft: EventBuilder) -> events.Event:
        return events.Leave(**draft.common(self, self.who))


def _with_levels(request: SheetRequest, sheet: dict[str, Any], fold: Fold, was: Character | None) -> dict[str, Any]:
    from projections.requests.class_levels import with_classes, with_level_bonus

    if request.classes is None:
        return with_level_bonus(sheet, was) if was else sheet
    classes = request.classes if isinstance(request.classes, str | dict) else ", ".join(request.classes)
    return with_classes(sheet, classes, fold.rules, was)


def _check_name_is_free(name: str, key: str, draft: EventBuilder) -> None:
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
