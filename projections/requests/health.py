"""Requests about hit points, dying and death."""

from typing import Annotated, Any

from ledger import events, limits
from ledger.dice import roll_die
from ledger.numbers import whole
from ledger.text import bounded, caseless
from projections.engine.damage_types import damage_type
from projections.engine.names import PARTY, Who
from projections.fields import HARM, About, Field
from projections.requests.base import Request
from projections.requests.drafting import Draft
from projections.requests.shared import Amount, Characters, Whole
from projections.requests.values import ROLL, ROLL_WORDS, gained, rolled


class Damage(Request):
    command = "damage"
    about = About(
        HARM,
        "Damage",
        "урон",
        "Record a hit.",
        "AMOUNT is a number or dice.",
        arguments=("who", "amount"),
        example={"who": PARTY, "amount": "8d6", "type": "fire", "half": "Mira"},
    )
    who: Characters
    amount: Amount
    type: Annotated[
        str,
        Field(
            "name",
            "Type",
            "The damage type, for resistances.",
            "тип",
            headings=("damage type", "тип урона"),
            shape="TYPE",
            among="types",
        ),
    ] = ""
    source: Annotated[str, Field("text", "Source", "What dealt it.", "источник")] = ""
    crit: Annotated[
        bool,
        Field(
            "flag",
            "Critical hit",
            "A critical hit: two failed death saves for someone at 0 HP.",
            "крит",
            headings=("critical",),
        ),
    ] = False
    half: Annotated[Who, Field("characters", "Half damage", "Those who take half.", "половина")] = ""

    def event(self, draft: Draft) -> events.Event:
        common = draft.common(self, self.who)
        details: dict[str, Any] = {}
        if self.type or self.source or self.crit or self.half:
            details = {
                "type": damage_type(bounded(self.type, limits.NAME_CHARACTERS)),
                "source": bounded(self.source),
                "crit": self.crit,
                "half": draft.some_of(self.half, common["who"]),
            }
        return events.Damage(**common, **rolled(self.amount, draft.rolls), **details)


class Heal(Request):
    command = "heal"
    about = About(
        HARM,
        "Heal",
        "лечение",
        "Record healing.",
        arguments=("who", "amount"),
        example={"who": "Mira", "amount": "2d4+2"},
    )
    who: Characters
    amount: Amount

    def event(self, draft: Draft) -> events.Event:
        return events.Heal(**draft.common(self, self.who), **rolled(gained(self.amount), draft.rolls))


class Temp(Request):
    command = "temp"
    about = About(HARM, "Temporary HP", "временные", "Grant temporary hit points.", arguments=("who", "amount"))
    who: Characters
    amount: Amount
    replace: Annotated[bool, Field("flag", "Replace", "Take the new ones even if they are fewer.", "заменить")] = False

    def event(self, draft: Draft) -> events.Event:
        roll = rolled(gained(self.amount), draft.rolls)
        return events.Temp(**draft.common(self, self.who), **roll, replace=self.replace)


class DeathSave(Request):
    command = "deathsave"
    about = About(
        HARM,
        "Death save",
        "смерть",
        "Record a death save.",
        "ROLL is what the d20 shows, or the word roll.",
        arguments=("who", "roll"),
    )
    who: Characters
    roll: Annotated[
        Whole, Field("number", "Roll", "What the d20 shows, or the word roll.", shape="ROLL", choices=(ROLL,))
    ]

    def event(self, draft: Draft) -> events.Event:
        if caseless(str(self.roll)) not in ROLL_WORDS:
            roll = whole(self.roll, 1, 20)
        else:
            roll = draft.rolls.roll if isinstance(draft.rolls, events.DeathSave) else roll_die(20)
        return events.DeathSave(**draft.common(self, self.who), roll=roll)


class Stabilize(Request):
    command = "stabilize"
    about = About(HARM, "Stabilize", "стабилизировать", "Make someone who is dying stable.", arguments=("who",))
    who: Characters

    def event(self, draft: Draft) -> events.Event:
        return events.Stabilize(**draft.common(self, self.who))


class Revive(Request):
    command = "revive"
    about = About(HARM, "Revive", "воскресить", "Bring someone back from the dead.", arguments=("who",))
    who: Characters
    hp: Annotated[Whole, Field("number", "HP", "Their hit points. Default: 1.", "оз")] = 1

    def event(self, draft: Draft) -> events.Event:
        return events.Revive(**draft.common(self, self.who), hp=whole(self.hp, 1))
