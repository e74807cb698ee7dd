"""Requests for time that passes without a rest, and for food and supplies."""

from ledger import events
from ledger.clock import DAY, duration_text, parse_duration
from ledger.errors import BadInput, Refused
from ledger.numbers import quantity, whole
from projections.engine.names import PARTY
from projections.requests.base import Duration, Quantity, Request, Whole
from projections.requests.drafting import Drafting


class Sleep(Request):
    command = "sleep"
    duration: Duration
    who: str = PARTY

    def event(self, draft: Drafting) -> events.Event:
        minutes = parse_duration(self.duration)
        return events.Sleep(**draft.common(self, self.who, minutes), minutes=minutes)


class Awake(Request):
    command = "awake"
    duration: Duration
    who: str = PARTY
    food: Quantity | None = None
    water: Quantity | None = None

    def event(self, draft: Drafting) -> events.Event:
        minutes = parse_duration(self.duration)
        common = draft.common(self, self.who, minutes)
        return events.Awake(**common, minutes=minutes, food=quantity(self.food), water=quantity(self.water))


class Exert(Request):
    command = "exert"
    duration: Duration
    who: str = PARTY
    fight: bool = False
    spell: bool = False

    def event(self, draft: Drafting) -> events.Event:
        minutes = parse_duration(self.duration)
        common = draft.common(self, self.who, minutes)
        return events.Exert(
            **common, minutes=minutes, strain="fight" if self.fight else "spell" if self.spell else "effort"
        )


class Wait(Request):
    """`duration` may also be the time to wait until, such as `22:00`."""

    command = "wait"
    duration: Duration
    who: str = PARTY

    def event(self, draft: Drafting) -> events.Event:
        if isinstance(self.duration, int) or ":" not in self.duration:
            minutes = parse_duration(self.duration)
        else:
            start = draft.common(self, self.who, 0)["at"]
            minutes = draft.time(self.duration, start, ahead=True) - start
            if minutes <= 0 or self.before is not None:
                raise BadInput("wait_backwards", "That time is not after the start of the wait. Give a duration.")
        common = draft.common(self, self.who, minutes)
        if minutes >= DAY:
            from shlex import quote

            who = "" if self.who == PARTY else f"{quote(self.who)} "
            raise Refused(
                "long_wait",
                "A wait is under 24 hours. For longer, say whether they rested (downtime) or not (awake).",
                remedies=[f"downtime {who}{minutes // DAY}d", f"awake {who}{duration_text(minutes)}"],
            )
        return events.Wait(**common, minutes=minutes)


class Meal(Request):
    command = "meal"
    who: str = PARTY
    food: Quantity | None = None
    water: Quantity | None = None

    def event(self, draft: Drafting) -> events.Event:
        return events.Meal(**draft.common(self, self.who), food=quantity(self.food), water=quantity(self.water))


class Stock(Request):
    command = "stock"
    food: Quantity | None = None
    water: Quantity | None = None
    kits: Whole | None = None

    def event(self, draft: Drafting) -> events.Event:
        if self.food is None and self.water is None and self.kits is None:
            raise BadInput(
                "empty_stock",
                "Say what the party has, with --food, --water or --kits. status shows what is left.",
                remedies=["stock --food 10"],
            )
        kits = None if self.kits is None else whole(self.kits)
        return events.Stock(**draft.common(self, None), food=quantity(self.food), water=quantity(self.water), kits=kits)
