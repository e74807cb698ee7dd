"""Requests about afflictions, and the saves that ward off exhaustion."""

from typing import Annotated, Any

from ledger import events, game_order
from ledger.clock import parse_duration, time_text
from ledger.errors import BadInput, Refused
from ledger.name_matching import choose, matches, name_from
from ledger.number_parsing import whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import AFFLICTING, DECLARED, About, Choice, Field, spellings
from projections.engine.effect_catalogue import catalogue, effect_spellings
from projections.engine.name_lookup import time_of
from projections.engine.resource_names import named_by
from projections.requests.base import Request
from projections.requests.common_fields import LENGTH, Characters, Duration, Whole
from projections.requests.event_builder import EventBuilder
from projections.requests.value_parsing import gained

AFFLICTIONS = (
    Choice("exhaustion", "exhaustion", ("истощение", "истощения")),
    Choice("wound", "wound", ("wounds", "рана", "раны", "рану", "ран")),
    Choice("drain", "drain", ("drains", "иссушение")),
    Choice("injury", "injury", ("травма", "травму")),
    Choice("disease", "disease", ("болезнь",)),
    Choice("poison", "poison", ("яд",)),
    Choice("no-healing", "no healing", ("без-лечения",)),
)
RESULTS = (Choice("pass", "passed", ("успех",)), Choice("fail", "failed", ("провал",)))
AFFLICTION_WORDS = spellings(AFFLICTIONS)
RESULT_WORDS = spellings(RESULTS)

_COUNTED = ("exhaustion", "wound", "drain")
_Kind = Annotated[str, Field("choice", "Kind", shape="KIND", choices=AFFLICTIONS)]
_WHAT = Field("text", "Number or name", shape="N|NAME")


class Afflict(Request):
    """Gives an affliction. `what` is a number for exhaustion, a wound or a drain, and a name for the others."""

    command = "afflict"
    about = About(
        AFFLICTING,
        "Afflict",
        "наложить",
        "Add exhaustion, a wound, a drain or another affliction.",
        "KIND is one of: exhaustion [N], wound [N], drain N, injury NAME, disease NAME, poison NAME, no-healing NAME.",
        arguments=("who", "kind", "what"),
    )
    who: Characters
    kind: _Kind
    what: Annotated[Whole, _WHAT] = ""
    lasting: Annotated[bool, Field("flag", "Lasting", "A drain that a night's rest does not lift.", "надолго")] = False
    days: Annotated[
        Whole | None, Field("number", "Days", "The days of full rest that an injury needs. Default: 1.", "дней")
    ] = None
    duration: Annotated[
        Duration | None, LENGTH._replace(hint="Exhaustion that ends by itself, such as 1h.", seldom_used=True)
    ] = None

    def event(self, draft: EventBuilder) -> events.Event:
        if _is_condition(self.kind, draft) and self.what == "":
            return _as_command("effect", self, draft, duration=self.duration)
        kind: Any = choose(self.kind, AFFLICTION_WORDS)
        if self.duration is not None and kind != "exhaustion":
            raise BadInput("misplaced_option", "Of these, only exhaustion ends by itself. Leave {field.duration} out.")
        if (self.lasting and kind != "drain") or (self.days is not None and kind != "injury"):
            raise BadInput(
                "misplaced_option", "{field.lasting} is for a drain, and {field.days} for an injury. Leave it out."
            )
        if self.what == "" and kind not in ("exhaustion", "wound"):
            raise BadInput(
                "incomplete_affliction",
                'A drain needs a number and the others a name. Write it like "drain 5" or "disease fever".',
            )
        if kind in _COUNTED:
            amount, name = whole(1 if self.what == "" else gained(self.what), 1), ""
        else:
            amount, name = whole(1 if self.days is None else self.days, 1), name_from(str(self.what))
        common = draft.common(self, self.who)
        minutes = None if self.duration is None else parse_duration(self.duration)
        return events.Afflict(
            **common, affliction=kind, amount=amount, name=name, lasting=self.lasting, minutes=minutes
        )

    @classmethod
    def retyped(cls, fact: events.Afflict, info: CampaignInfo) -> dict[str, Any]:
        days = fact.amount if fact.affliction == "injury" else None
        return {"kind": fact.affliction, "what": fact.name or fact.amount, "days": days}


class Cure(Request):
    command = "cure"
    about = About(
        AFFLICTING,
        "Cure",
        "снять",
        "Lift an affliction.",
        "Without N or NAME: one level, one wound, all drains, or the oldest of that kind.",
        arguments=("who", "kind", "what"),
    )
    who: Characters
    kind: _Kind
    what: Annotated[Whole, _WHAT._replace(among="afflictions")] = ""

    def event(self, draft: EventBuilder) -> events.Event:
        if _is_condition(self.kind, draft) and self.what == "":
            return _as_command("end", self, draft)
        kind: Any = choose(self.kind, AFFLICTION_WORDS)
        common = draft.common(self, self.who)
        if self.what == "":
            return events.Cure(**common, affliction=kind)
        if kind in _COUNTED:
            return events.Cure(**common, affliction=kind, amount=whole(self.what, 1))
        suffered = [a for character in draft.named_in(common) for a in character.afflictions if a.kind == kind]
        name = name_from(str(self.what))
        names = {affliction.name: affliction.name for affliction in suffered}
        if matches(name, names):
            name = choose(name, names)
        return events.Cure(**common, affliction=kind, name=name)

    @classmethod
    def retyped(cls, fact: events.Cure, info: CampaignInfo) -> dict[str, Any]:
        return {"kind": fact.affliction, "what": fact.name or fact.amount or ""}


def _as_command(command: str, request: Afflict | Cure, draft: EventBuilder, **fields: Any) -> events.Event:
    """The event of `effect` or `end` for the same words. Their module imports this one, so they go by name."""
    kind: Any = DECLARED[command]
    other: Request = kind(request.who, request.kind, **fields, **request.shared_fields)
    return other.event(draft)


def _is_condition(typed: str, draft: EventBuilder) -> bool:
    """Whether a word that was given for an affliction is a condition instead, which is kept as an effect."""
    if matches(typed, AFFLICTION_WORDS):
        return False
    rules = draft.projector.fold.rules
    return any(catalogue(rules)[name].condition for name in named_by(typed, effect_spellings(rules)))


class Save(Request):
    """Answers a Constitution save that is due.

    `result` is the total rolled, `pass` or `fail`. It goes where the oldest save fell due.
    """

    command = "save"
    about = About(
        AFFLICTING,
        "Saving throw",
        "спасбросок",
        "Answer the oldest Constitution save due.",
        arguments=("who", "result"),
    )
    who: Characters
    result: Annotated[
        Whole, Field("number", "Result", "The total, or pass, or fail.", shape="TOTAL|pass|fail", choices=RESULTS)
    ]

    def event(self, draft: EventBuilder) -> events.Event:
        is_word = isinstance(self.result, str) and self.result.isalpha()
        result: Any = choose(str(self.result), RESULT_WORDS) if is_word else whole(self.result, -100, 100, signed=True)
        common = draft.common(self, self.who)
        # One that is placed in the story answers what is due there, which is found as its time is worked out.
        if draft.replacing is None and not draft.slots:
            fold = draft.projector.fold
            if common["at"] > fold.state.now:
                fold = fold.copy()
                fold.advance(common["at"])
            characters = [fold.state.characters[key] for key in common["who"]]
            for each in characters if not self.is_placed else ():
                if each.saves and each.saves[0].at > time_of(each.key, fold.state, fold.state.now):
                    raise Refused(
                        "save_in_future",
                        "{name} has no save due yet: their group is behind the others. First record what it does.",
                        name=each.name,
                    )
            times = {character.saves[0].at for character in characters if character.saves}
            if len(times) > 1:
                raise BadInput(
                    "saves_differ",
                    "Their oldest saves fell due at different times ({times}). Answer for one character at a time.",
                    times=", ".join(map(time_text, sorted(times))),
                )
            if times:
                common["at"], common["order"] = times.pop(), game_order.as_recorded(draft.number)
        common["stated"] = None
        return events.Save(**common, result=result)
