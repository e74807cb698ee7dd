"""Requests for time that passes without a rest, and for food and supplies."""

from typing import Annotated, Any

from ledger import events
from ledger.clock import DAY, parse_duration
from ledger.errors import BadInput, Refused
from ledger.numbers import quantity, whole
from projections.engine.names import PARTY
from projections.fields import TIME, About, Field
from projections.info import CampaignInfo
from projections.requests.base import Request
from projections.requests.drafting import Draft
from projections.requests.resting import Downtime
from projections.requests.shared import FOOD, LENGTH, WATER, Characters, Duration, Quantity, SharedFields, Whole


class Sleep(Request):
    command = "sleep"
    about = About(TIME, "Sleep", "сон", "Record sleep that is no rest.", arguments=("who", "duration"))
    duration: Annotated[Duration, LENGTH]
    who: Characters = PARTY

    def event(self, draft: Draft) -> events.Event:
        minutes = parse_duration(self.duration)
        return events.Sleep(**draft.common(self, self.who, minutes), minutes=minutes)


class Awake(Request):
    command = "awake"
    about = About(
        TIME,
        "Stay awake",
        "бодрствование",
        "Record a stretch without sleep.",
        "Inside a rest, it counts as watch.",
        arguments=("who", "duration"),
        hints={
            "food": "Rations for each full day. Default: up to a day's need.",
            "water": "Pints for each full day. Default: up to a day's need.",
        },
    )
    duration: Annotated[Duration, LENGTH]
    who: Characters = PARTY
    food: Annotated[Quantity | None, FOOD] = None
    water: Annotated[Quantity | None, WATER] = None

    def event(self, draft: Draft) -> events.Event:
        minutes = parse_duration(self.duration)
        common = draft.common(self, self.who, minutes)
        return events.Awake(**common, minutes=minutes, food=quantity(self.food), water=quantity(self.water))


class Exert(Request):
    command = "exert"
    about = About(
        TIME, "March or fight", "нагрузка", "Record marching, climbing or combat.", arguments=("who", "duration")
    )
    duration: Annotated[Duration, LENGTH]
    who: Characters = PARTY
    fight: Annotated[bool, Field("flag", "A fight", "It was a fight.", "бой")] = False
    spell: Annotated[bool, Field("flag", "Spellcasting", "It was spellcasting.", "заклинание")] = False

    def event(self, draft: Draft) -> events.Event:
        minutes = parse_duration(self.duration)
        common = draft.common(self, self.who, minutes)
        return events.Exert(
            **common, minutes=minutes, strain="fight" if self.fight else "spell" if self.spell else "effort"
        )

    @classmethod
    def retyped(cls, fact: events.Exert, info: CampaignInfo) -> dict[str, Any]:
        return {"fight": fact.strain == "fight", "spell": fact.strain == "spell"}


class Wait(Request):
    """`duration` may also be the time to wait until, such as `22:00`."""

    command = "wait"
    about = About(
        TIME,
        "Pass time",
        "ждать",
        "Let less than a day pass.",
        "Give how long, such as 3h, or until when, such as 22:00.",
        arguments=("who", "duration"),
    )
    duration: Annotated[Duration, LENGTH._replace(shape="DURATION|HH:MM")]
    who: Characters = PARTY

    def event(self, draft: Draft) -> events.Event:
        if isinstance(self.duration, int) or ":" not in self.duration:
            minutes = parse_duration(self.duration)
        else:
            start = draft.common(self, self.who, 0)["at"]
            minutes = draft.time(self.duration, start, ahead=True) - start
            if minutes <= 0 or self.before is not None:
                raise BadInput("wait_backwards", "That time is not after the start of the wait. Give a duration.")
        common = draft.common(self, self.who, minutes)
        if minutes >= DAY:
            shared = {name: getattr(self, name) for name in SharedFields.__struct_fields__ if name != "typed"}
            raise Refused(
                "long_wait",
                "A wait is under 24 hours. For longer, say whether they rested (downtime) or not (awake).",
                remedies=[Downtime(minutes // DAY * DAY, self.who, **shared), Awake(minutes, self.who, **shared)],
            )
        return events.Wait(**common, minutes=minutes)


class Meal(Request):
    command = "meal"
    about = About(
        TIME,
        "Meal",
        "еда",
        "Record a meal.",
        "With neither option, it is a day's need. With one, the other is 0.",
        arguments=("who",),
        hints={"food": "Rations for each character.", "water": "Pints for each character."},
    )
    who: Characters = PARTY
    food: Annotated[Quantity | None, FOOD] = None
    water: Annotated[Quantity | None, WATER] = None

    def event(self, draft: Draft) -> events.Event:
        return events.Meal(**draft.common(self, self.who), food=quantity(self.food), water=quantity(self.water))


class Stock(Request):
    command = "stock"
    about = About(
        TIME,
        "Supplies",
        "запасы",
        "Set the party's supplies, and start counting them.",
        example={"food": 10},
        hints={"food": "Rations.", "water": "Pints of water."},
    )
    food: Annotated[Quantity | None, FOOD] = None
    water: Annotated[Quantity | None, WATER] = None
    kits: Annotated[Whole | None, Field("number", "Healer's kit", "Uses of a healer's kit.", "наборы")] = None

    def event(self, draft: Draft) -> events.Event:
        if self.food is None and self.water is None and self.kits is None:
            raise BadInput(
                "empty_stock",
                "Say what the party has, with {field.food}, {field.water} or {field.kits}.",
            )
        kits = None if self.kits is None else whole(self.kits)
        return events.Stock(**draft.common(self, None), food=quantity(self.food), water=quantity(self.water), kits=kits)
