"""Requests about abilities with limited uses."""

from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events
from ledger.errors import BadInput
from ledger.name_matching import caseless, choose, name_from, shortened
from ledger.number_parsing import whole
from projections.command_fields import ABILITIES, About, Choice, Field, spellings
from projections.engine.resource_names import PACT, SLOTS, abilities_named, slot_named
from projections.engine.state import Character
from projections.requests.base import Request
from projections.requests.common_fields import Characters, Whole
from projections.requests.event_builder import EventBuilder
from projections.requests.value_parsing import plain_dice, rolled

RESTS = (Choice("short", "short rest", ("короткий",)), Choice("long", "long rest", ("долгий", "длинный")))
RECOVERIES = (*RESTS, Choice("dawn", "dawn", ("рассвет",)), Choice("never", "never", ("никогда",)))


class Ability(Request):
    command = "ability"
    about = About(
        ABILITIES,
        "Define an ability",
        "умение",
        "Define an ability with limited uses.",
        arguments=("who", "name"),
        example={"who": "Bran", "name": "Rage", "uses": 3, "per": "long"},
    )
    who: Characters
    name: Annotated[str, Field("text", "Ability name", shape="NAME", among="abilities")]
    uses: Annotated[Whole, Field("number", "Uses", "How many uses it has. 0 removes it.", "раз")]
    per: Annotated[str, Field("choice", "Restored by", "What restores it.", "за", choices=RECOVERIES)]
    short_gives: Annotated[
        Whole,
        Field(
            "number",
            "A short rest gives",
            "Uses that a short rest returns, of one that a long rest restores.",
            "за-короткий",
            seldom_used=True,
        ),
    ] = 0
    gives: Annotated[
        Whole | None,
        Field("amount", "Dawn gives", "What dawn returns, if not everything: 2, 1d6+1.", "даёт", seldom_used=True),
    ] = None
    spell: Annotated[
        bool, Field("flag", "Spell", "Using it is a spell, which disturbs a rest.", "заклинание", seldom_used=True)
    ] = False

    def event(self, draft: EventBuilder) -> events.Event:
        per: Any = choose(self.per, spellings(RECOVERIES))
        name, short_gives = name_from(self.name), whole(self.short_gives)
        if short_gives and per != "long":
            raise BadInput("short_gives_alone", "{field.short_gives} is for an ability that a long rest restores.")
        gives = "" if self.gives in (None, "") else plain_dice(self.gives or 0)
        if gives and per != "dawn":
            raise BadInput("gives_alone", "{field.gives} is for an ability that dawn restores.")
        spell = self.spell or caseless(name) in (*SLOTS, PACT)
        terms = {"uses": whole(self.uses), "per": per, "short_gives": short_gives, "spell": spell}
        return events.Ability(**draft.common(self, self.who), name=name, gives=gives, **terms)


class _Counted(Request):
    who: Characters
    name: Annotated[str, Field("name", "Ability name", among="abilities")]
    count: Annotated[Whole, Field("number", "How many")] = 1

    def fields(self, draft: EventBuilder) -> dict[str, Any]:
        common = draft.common(self, self.who)
        name = ability_named(self.name, draft.named_in(common))
        return {**common, "name": name, "count": whole(self.count, 1)}


class Use(_Counted):
    command = "use"
    about = About(
        ABILITIES,
        "Use an ability",
        "применить",
        "Use an ability or a spell slot.",
        "The slots are slot1 to slot9, or s1 to s9, and pact.",
        arguments=("who", "name", "count"),
    )

    def event(self, draft: EventBuilder) -> events.Event:
        return events.Use(**self.fields(draft))


class Regain(_Counted):
    command = "regain"
    about = About(
        ABILITIES,
        "Regain uses",
        "восполнить",
        "Give back uses of an ability or spell slots, up to the maximum.",
        arguments=("who", "name", "count"),
        example={"who": "Mira", "name": "slot2"},
    )
    count: Annotated[Whole, Field("amount", "How many", "A number, or dice such as 1d6+1.", shape="N")] = 1
    extra: Annotated[
        bool, Field("flag", "Extra", "They may go beyond the maximum, until a night's rest.", "сверх", seldom_used=True)
    ] = False

    def event(self, draft: EventBuilder) -> events.Event:
        roll = rolled(self.count)
        fields = replace(self, count=roll["amount"]).fields(draft)
        return events.Regain(**fields, extra=self.extra, rolls=roll.get("rolls", ""))


def ability_named(typed: str, characters: list[Character]) -> str:
    known = dict.fromkeys(name for character in characters for name in character.abilities)
    found = abilities_named(typed, known)
    if len(found) == 1:
        return found[0]
    if slot_named(typed) and not found:
        raise BadInput(
            "no_such_slot",
            'They have no "{typed}" among their spell slots. Give the sheet {field.slots}, {field.pact} or '
            "{field.classes}.",
            typed=shortened(typed),
        )
    if not known:
        raise BadInput(
            "no_abilities",
            'They have no ability called "{typed}". Define it first.',
            typed=shortened(typed),
            who=tuple(character.name for character in characters),
        )
    raise BadInput(
        "unknown_choice",
        '"{typed}" does not fit here. Choose one of: {choices}.',
        typed=shortened(typed),
        choices=", ".join(found or known),
    )
