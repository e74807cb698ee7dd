"""Requests about hit points, dying and death."""

from typing import Annotated, Any

from ledger import events, limits
from ledger.dice import roll_die
from ledger.errors import BadInput
from ledger.name_matching import bounded, caseless, choose, shortened
from ledger.number_parsing import whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import HARM, About, Field, spellings
from projections.engine.damage_types import FILLERS, damage_type
from projections.engine.name_lookup import PARTY, Who
from projections.requests.afflictions import RESULTS
from projections.requests.base import Request
from projections.requests.common_fields import BONUS, Amount, Characters, Whole
from projections.requests.event_builder import EventBuilder
from projections.requests.value_parsing import ROLL, gained, is_amount, modifier, rolled

_DEATH_SAVE_WORDS = (ROLL, *RESULTS)


class Damage(Request):
    """Records a hit.

    `more` goes on from `amount`: its type, unless `type` gives that, and then an amount and a type for each part.
    """

    command = "damage"
    about = About(
        HARM,
        "Damage",
        "урон",
        "Record a hit.",
        "AMOUNT is a number or dice, and its type may follow. A hit in parts: damage Mira 6 piercing 6 necrotic",
        arguments=("who", "amount", "more"),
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
    source: Annotated[str | None, Field("text", "Source", "What dealt it.", "источник")] = None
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
    final: Annotated[
        bool,
        Field(
            "flag",
            "Final amount",
            "Resistances were counted already, so none is applied.",
            "итоговый",
            seldom_used=True,
        ),
    ] = False
    half: Annotated[Who, Field("characters", "Half damage", "Those who take half.", "половина")] = ""
    more: Annotated[
        tuple[Whole, ...],
        Field(
            "words",
            "Further parts",
            "An amount and a type for each, such as: 7 poison",
            shape="TYPE|AMOUNT",
            among="types",
            seldom_used=True,
        ),
    ] = ()
    drain: Annotated[
        bool,
        Field(
            "flag",
            "Drains the maximum",
            "The maximum falls by the necrotic damage taken, or by the whole hit if none is necrotic.",
            "иссушение",
            seldom_used=True,
        ),
    ] = False

    def event(self, draft: EventBuilder) -> events.Event:
        common = draft.common(self, self.who)
        details: dict[str, Any] = {}
        if self.source or self.crit or self.final or self.half or self.drain:
            details = {
                "source": bounded(self.source or ""),
                "crit": self.crit,
                "final": self.final,
                "drain": self.drain,
                "half": draft.some_of(self.half, common["who"]),
            }
        typed = self._parts(draft) if self.more else [(self.amount, self.type)]
        if len(typed) == 1:
            return events.Damage(**common, **_part(*typed[0], draft.rolls), **details)
        earlier = dict(enumerate(draft.rolls.parts or [draft.rolls])) if isinstance(draft.rolls, events.Damage) else {}
        parts = tuple(events.Part(**_part(*each, earlier.get(index))) for index, each in enumerate(typed))  # type: ignore[arg-type]
        return events.Damage(**common, amount=whole(sum(part.amount for part in parts)), parts=parts, **details)

    def _parts(self, draft: EventBuilder) -> list[tuple[Whole, str]]:
        more = (word for word in self.more if caseless(str(word)) not in FILLERS)
        words = [self.amount, *([self.type] if self.type else []), *more]
        amounts, types = words[::2], [str(word) for word in words[1::2]]
        names = {caseless(character.name) for character in draft.state.characters.values()}
        are_types = not any(is_amount(word) or caseless(word) in names for word in types)
        if len(amounts) != len(types) or not are_types or not all(map(is_amount, amounts[1:])):
            raise BadInput(
                "bad_parts",
                '"{typed}" is not one hit. Give names first, then a type after each amount: 6 piercing 6 necrotic.',
                typed=shortened(" ".join(map(str, words))),
            )
        if len(amounts) > limits.PARTS_OF_A_HIT:
            raise BadInput("too_many_parts", "A hit has {most} parts at most. Add some up.", most=limits.PARTS_OF_A_HIT)
        return list(zip(amounts, types, strict=True))

    @classmethod
    def retyped(cls, fact: events.Damage, info: CampaignInfo) -> dict[str, Any]:
        words = [word for part in fact.parts for word in (part.dice or part.amount, part.type)]
        return {"amount": words[0], "more": tuple(words[1:])} if words else {}


def _part(amount: Whole, kind: str, earlier: events.Event | events.Part | None) -> dict[str, Any]:
    roll: dict[str, Any] = dict(rolled(amount, earlier))
    return roll | {"type": damage_type(bounded(kind, limits.NAME_CHARACTERS))} if kind else roll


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
    source: Annotated[str | None, Field("text", "Source", "What gave it.", "источник")] = None

    def event(self, draft: EventBuilder) -> events.Event:
        roll = rolled(gained(self.amount), draft.rolls)
        return events.Heal(**draft.common(self, self.who), **roll, source=bounded(self.source or ""))


class Temp(Request):
    command = "temp"
    about = About(HARM, "Temporary HP", "временные", "Grant temporary hit points.", arguments=("who", "amount"))
    who: Characters
    amount: Amount
    replace: Annotated[bool, Field("flag", "Replace", "Take the new ones even if they are fewer.", "заменить")] = False

    def event(self, draft: EventBuilder) -> events.Event:
        roll = rolled(gained(self.amount), draft.rolls)
        return events.Temp(**draft.common(self, self.who), **roll, replace=self.replace)


class DeathSave(Request):
    command = "deathsave"
    about = About(
        HARM,
        "Death save",
        "смерть",
        "Record a death save.",
        "ROLL is what the d20 shows, or one of the words roll, pass and fail.",
        hints={"bonus": "The modifier to the roll. A 1 or a 20 is still read on the die."},
        arguments=("who", "roll"),
    )
    who: Characters
    roll: Annotated[
        Whole,
        Field("number", "Roll", "What the d20 shows; or roll, pass or fail.", shape="ROLL", choices=_DEATH_SAVE_WORDS),
    ]
    bonus: Annotated[Whole | None, BONUS] = None

    def event(self, draft: EventBuilder) -> events.Event:
        is_word = isinstance(self.roll, str) and self.roll.isalpha()
        roll: Any = choose(str(self.roll), spellings(_DEATH_SAVE_WORDS)) if is_word else whole(self.roll, 1, 20)
        if roll == ROLL.value:
            earlier = draft.rolls.roll if isinstance(draft.rolls, events.DeathSave) else None
            roll = earlier if isinstance(earlier, int) else roll_die(20)
        elif is_word and self.bonus is not None:
            raise BadInput("bonus_without_roll", "{field.bonus} is added to a roll. Give what the d20 shows.")
        return events.DeathSave(**draft.common(self, self.who), roll=roll, bonus=modifier(self.bonus))


class Stabilize(Request):
    command = "stabilize"
    about = About(HARM, "Stabilize", "стабилизировать", "Make someone who is dying stable.", arguments=("who",))
    who: Characters

    def event(self, draft: EventBuilder) -> events.Event:
        return events.Stabilize(**draft.common(self, self.who))


class Revive(Request):
    command = "revive"
    about = About(HARM, "Revive", "воскресить", "Bring someone back from the dead.", arguments=("who",))
    who: Characters
    hp: Annotated[Whole, Field("number", "HP", "Their hit points. Default: 1.", "оз")] = 1

    def event(self, draft: EventBuilder) -> events.Event:
        return events.Revive(**draft.common(self, self.who), hp=whole(self.hp, 1))
