"""Requests for time that passes without a rest, and for food and supplies."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events
from ledger.clock import DAY, clock_text, parse_duration
from ledger.errors import BadInput, Refused
from ledger.name_matching import caseless, choose
from ledger.number_parsing import is_signed, quantity, whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import TIME, About, Choice, Field, spellings
from projections.engine.name_lookup import PARTY
from projections.engine.steps_and_findings import Step
from projections.requests.base import Request
from projections.requests.common_fields import FOOD, LENGTH, WATER, Characters, Duration, Quantity, SharedFields, Whole
from projections.requests.event_builder import EventBuilder
from projections.requests.rests import Downtime
from projections.requests.value_parsing import NONE_WORDS
from projections.story.clock_derived_times import minutes_to_wait

WEATHERS = (Choice("cold", "cold", ("холод",)), Choice("heat", "heat", ("жара",)))
_EXPOSED = Field(
    "choice", "Exposed to", "Extreme cold or heat: a save each hour.", "погода", shape="cold|heat", choices=WEATHERS
)


def _weather(typed: str | None) -> Any:
    return None if typed is None else choose(typed, spellings(WEATHERS))


class Sleep(Request):
    command = "sleep"
    about = About(TIME, "Sleep", "сон", "Record sleep that does not count as a rest.", arguments=("who", "duration"))
    duration: Annotated[Duration, LENGTH]
    who: Characters = PARTY

    def event(self, draft: EventBuilder) -> events.Event:
        minutes = parse_duration(self.duration)
        return events.Sleep(**draft.routine(self, self.who, minutes), minutes=minutes)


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

    def event(self, draft: EventBuilder) -> events.Event:
        minutes = parse_duration(self.duration)
        common = draft.routine(self, self.who, minutes)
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
    march: Annotated[bool, Field("flag", "A march", "It was travel: a save for each hour past the eighth.", "марш")] = (
        False
    )
    exposed: Annotated[str | None, _EXPOSED] = None

    def event(self, draft: EventBuilder) -> events.Event:
        minutes = parse_duration(self.duration)
        common = draft.routine(self, self.who, minutes)
        if self.fight and draft.projector.comes_last((common["at"], common["order"])):
            # It is easy to forget someone who lies dying, and only in a fight do they stay so.
            dying = (character.key for character in draft.named_in(common) if character.life == "dying")
            draft.remarks += (Step(draft.number, common["at"], key, "still_dying", {}) for key in dying)
        strain: Any = "fight" if self.fight else "spell" if self.spell else "effort"
        return events.Exert(**common, minutes=minutes, strain=strain, march=self.march, exposed=_weather(self.exposed))

    @classmethod
    def retyped(cls, fact: events.Exert, info: CampaignInfo) -> dict[str, Any]:
        return {"fight": fact.strain == "fight", "spell": fact.strain == "spell"}


class Wait(Request):
    """Lets time pass. `duration` may also be the time to wait until, such as `22:00`."""

    command = "wait"
    about = About(
        TIME,
        "Pass time",
        "ждать",
        "Let less than a day pass.",
        "Give how long, such as 3h, or until when, such as 22:00.",
        arguments=("who", "duration"),
    )
    duration: Annotated[
        Duration, LENGTH._replace(hint="Such as 90m or 8h, or the time to wait until: 22:00.", shape="DURATION|HH:MM")
    ]
    who: Characters = PARTY
    exposed: Annotated[str | None, _EXPOSED] = None

    def event(self, draft: EventBuilder) -> events.Event:
        is_length = isinstance(self.duration, int) or ":" not in self.duration
        if is_length:
            minutes = parse_duration(self.duration)
        else:
            start = draft.routine(self, self.who, 0)["at"]
            minutes = draft.time(self.duration, start, ahead=True) - start
            earlier = draft.earlier
            if isinstance(earlier, events.Wait) and earlier.until == (start + minutes) % DAY and not earlier.typed_late:
                minutes = minutes_to_wait(start, earlier.until, typed_late=False)
            elif minutes <= 0 or (self.before is not None and self.after is None and not draft.follows_story):
                raise BadInput("wait_backwards", "That time is not after the start of the wait. Give a duration.")
        common = draft.routine(self, self.who, minutes)
        if minutes >= DAY:
            shared = {name: getattr(self, name) for name in SharedFields.__struct_fields__ if name != "typed"}
            raise Refused(
                "long_wait",
                "A wait is under 24 hours. For longer, say whether they rested (downtime) or not (awake).",
                remedies=[Downtime(minutes // DAY * DAY, self.who, **shared), Awake(minutes, self.who, **shared)],
            )
        wait = events.Wait(**common, minutes=minutes, exposed=_weather(self.exposed))
        if is_length:
            return wait
        return wait.ending_at_its_hour() if minutes else replace(wait, until=getattr(draft.earlier, "until", None))

    @classmethod
    def retyped(cls, fact: events.Wait, info: CampaignInfo) -> dict[str, Any]:
        is_to_its_hour = fact.until is not None and (not fact.minutes or fact.end % DAY == fact.until)
        return {"duration": clock_text(fact.until or 0)} if is_to_its_hour else {}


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
    free: Annotated[bool, Field("flag", "Free", "It draws nothing from the stock.", "даром")] = False

    def event(self, draft: EventBuilder) -> events.Event:
        common = draft.routine(self, self.who)
        return events.Meal(**common, food=quantity(self.food), water=quantity(self.water), free=self.free)


class Stock(Request):
    """Each amount may also be text with a sign, such as `+6`, or `none`."""

    command = "stock"
    about = About(
        TIME,
        "Supplies",
        "запасы",
        "Set the party's supplies, and start counting them.",
        "Each takes an amount, a change such as +6 or -2, or none to stop counting it.",
        example={"food": 10},
        hints={"food": "Rations.", "water": "Pints of water."},
    )
    food: Annotated[Quantity | None, FOOD] = None
    water: Annotated[Quantity | None, WATER] = None
    kits: Annotated[Whole | None, Field("number", "Healer's kit", "Uses of a healer's kit.", "наборы")] = None

    def event(self, draft: EventBuilder) -> events.Event:
        if self.food is None and self.water is None and self.kits is None:
            raise BadInput(
                "empty_stock",
                "Say what the party has, with {field.food}, {field.water} or {field.kits}.",
            )
        fields: dict[str, Any] = {"changes": {}, "uncounted": ()}
        readers: dict[str, Callable[[Any], Any]] = {"food": quantity, "water": quantity, "kits": whole}
        for supply, read in readers.items():
            typed = getattr(self, supply)
            if isinstance(typed, str) and typed.strip() and caseless(typed) in NONE_WORDS:
                fields["uncounted"] += (supply,)
            elif is_signed(typed) and typed.strip()[1:]:
                sign, amount = typed.strip()[0], read(typed.strip()[1:])
                fields["changes"][supply] = amount if sign == "+" else -amount
            elif typed is not None:
                fields[supply] = read(typed)
        return events.Stock(**draft.common(self, None), **fields)

    @classmethod
    def retyped(cls, fact: events.Stock, info: CampaignInfo) -> dict[str, Any]:
        changes: dict[str, Any] = {
            supply: f"{change:+f}".rstrip("0").rstrip(".") for supply, change in fact.changes.items()
        }
        return {**changes, **dict.fromkeys(fact.uncounted, NONE_WORDS[0])}
