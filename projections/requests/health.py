"""Requests about hit points, afflictions, abilities and saves."""

from typing import Any, cast

from ledger import events, limits, order
from ledger.clock import time_text
from ledger.errors import BadInput
from ledger.numbers import whole
from ledger.text import bounded, caseless, choose, matches, name_from, shortened
from projections.engine.damage_types import damage_type
from projections.requests.base import Request, Whole
from projections.requests.drafting import Drafting
from projections.requests.values import ROLL_WORDS, roll_die, rolled

AFFLICTION_WORDS = {
    **dict.fromkeys(("exhaustion", "истощение"), "exhaustion"),
    **dict.fromkeys(("wound", "wounds", "рана", "раны"), "wound"),
    **dict.fromkeys(("drain", "drains", "иссушение"), "drain"),
    **dict.fromkeys(("injury", "травма"), "injury"),
    **dict.fromkeys(("disease", "болезнь"), "disease"),
    **dict.fromkeys(("poison", "яд"), "poison"),
    **dict.fromkeys(("no-healing", "без-лечения"), "no-healing"),
}
PER_WORDS = {"short": "short", "long": "long", "короткий": "short", "долгий": "long", "длинный": "long"}
RESULT_WORDS = {"pass": "pass", "fail": "fail", "успех": "pass", "провал": "fail"}
_COUNTED = ("exhaustion", "wound", "drain")


class Damage(Request):
    command = "damage"
    who: str
    amount: Whole
    type: str = ""
    source: str = ""
    crit: bool = False
    half: str = ""

    def event(self, draft: Drafting) -> events.Event:
        common = draft.common(self, self.who)
        details: dict[str, Any] = {}
        if self.type or self.source or self.crit or self.half:
            details = {
                "type": damage_type(bounded(self.type, limits.NAME_CHARACTERS)),
                "source": bounded(self.source),
                "crit": self.crit,
                "half": draft.some_of(self.half, common["who"]),
            }
        return events.Damage(**common, **rolled(self.amount, draft.earlier), **details)


class Heal(Request):
    command = "heal"
    who: str
    amount: Whole

    def event(self, draft: Drafting) -> events.Event:
        return events.Heal(**draft.common(self, self.who), **rolled(self.amount, draft.earlier))


class Temp(Request):
    command = "temp"
    who: str
    amount: Whole
    replace: bool = False

    def event(self, draft: Drafting) -> events.Event:
        return events.Temp(**draft.common(self, self.who), **rolled(self.amount, draft.earlier), replace=self.replace)


class DeathSave(Request):
    command = "deathsave"
    who: str
    roll: Whole

    def event(self, draft: Drafting) -> events.Event:
        if caseless(str(self.roll)) not in ROLL_WORDS:
            roll = whole(self.roll, 1, 20)
        else:
            roll = draft.earlier.roll if isinstance(draft.earlier, events.DeathSave) else roll_die(20)
        return events.DeathSave(**draft.common(self, self.who), roll=roll)


class Stabilize(Request):
    command = "stabilize"
    who: str

    def event(self, draft: Drafting) -> events.Event:
        return events.Stabilize(**draft.common(self, self.who))


class Revive(Request):
    command = "revive"
    who: str
    hp: Whole = 1

    def event(self, draft: Drafting) -> events.Event:
        return events.Revive(**draft.common(self, self.who), hp=whole(self.hp, 1))


class Afflict(Request):
    """`what` is a number for exhaustion, a wound or a drain, and a name for the others."""

    command = "afflict"
    who: str
    kind: str
    what: Whole = ""
    lasting: bool = False
    days: Whole | None = None

    def event(self, draft: Drafting) -> events.Event:
        kind = choose(self.kind, AFFLICTION_WORDS)
        if (self.lasting and kind != "drain") or (self.days is not None and kind != "injury"):
            raise BadInput("misplaced_option", "--lasting is for a drain, and --days for an injury. Leave it out.")
        if self.what == "" and kind not in ("exhaustion", "wound"):
            raise BadInput(
                "incomplete_affliction",
                'A drain needs a number and the others a name. Write it like "drain 5" or "disease fever".',
            )
        if kind in _COUNTED:
            amount, name = whole(1 if self.what == "" else self.what, 1), ""
        else:
            amount, name = whole(1 if self.days is None else self.days, 1), name_from(str(self.what))
        common = draft.common(self, self.who)
        return events.Afflict(**common, affliction=cast(Any, kind), amount=amount, name=name, lasting=self.lasting)


class Cure(Request):
    command = "cure"
    who: str
    kind: str
    what: Whole = ""

    def event(self, draft: Drafting) -> events.Event:
        kind: Any = choose(self.kind, AFFLICTION_WORDS)
        common = draft.common(self, self.who)
        if self.what == "":
            return events.Cure(**common, affliction=kind)
        if kind in _COUNTED:
            return events.Cure(**common, affliction=kind, amount=whole(self.what, 1))
        characters = draft.meets((common["at"], common["order"])).state.characters
        suffered = [
            a for key in common["who"] if key in characters for a in characters[key].afflictions if a.kind == kind
        ]
        name = name_from(str(self.what))
        names = {affliction.name: affliction.name for affliction in suffered}
        if matches(name, names):
            name = choose(name, names)
        # Curing a secret must not be what gives it away.
        common["secret"] |= any(affliction.secret for affliction in suffered if affliction.name == name)
        return events.Cure(**common, affliction=kind, name=name)


class Ability(Request):
    command = "ability"
    who: str
    name: str
    uses: Whole
    per: str

    def event(self, draft: Drafting) -> events.Event:
        per: Any = choose(self.per, PER_WORDS)
        return events.Ability(**draft.common(self, self.who), name=name_from(self.name), uses=whole(self.uses), per=per)


class Use(Request):
    command = "use"
    who: str
    name: str
    count: Whole = 1

    def event(self, draft: Drafting) -> events.Event:
        common = draft.common(self, self.who)
        characters = draft.meets((common["at"], common["order"])).state.characters
        known = {n: a for key in common["who"] if key in characters for n, a in characters[key].abilities.items()}
        if not known:
            raise BadInput(
                "no_abilities",
                'They have no ability called "{typed}". Define it first.',
                remedies=["ability WHO NAME --uses 1 --per long"],
                typed=shortened(self.name),
            )
        name = choose(self.name, {name: name for name in known})
        common["secret"] |= known[name].secret
        return events.Use(**common, name=name, count=whole(self.count, 1))


class Save(Request):
    """`result` is the total rolled, `pass` or `fail`. It goes where the oldest save fell due."""

    command = "save"
    who: str
    result: Whole

    def event(self, draft: Drafting) -> events.Event:
        is_word = isinstance(self.result, str) and self.result.isalpha()
        result: Any = choose(str(self.result), RESULT_WORDS) if is_word else whole(self.result, -100, 100)
        common = draft.common(self, self.who)
        if draft.replacing is None:
            fold = draft.projector.fold
            if common["at"] > fold.state.now:
                fold = fold.copy()
                fold.advance(common["at"])
            characters = [fold.state.characters[key] for key in common["who"]]
            times = {character.saves[0].at for character in characters if character.saves}
            if len(times) > 1:
                raise BadInput(
                    "saves_differ",
                    "Their oldest saves fell due at different times ({times}). Answer for one character at a time.",
                    times=", ".join(map(time_text, sorted(times))),
                )
            if times:
                common["at"], common["order"] = times.pop(), order.as_recorded(draft.number)
        return events.Save(**common, result=result)
