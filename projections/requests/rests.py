"""Requests for rests, camps and downtime."""

from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events
from ledger.clock import DAY, duration_text, parse_duration, split_time, time_text
from ledger.errors import BadInput, Refused
from ledger.name_matching import bounded, matches
from ledger.number_parsing import quantity
from projections.campaign_info import CampaignInfo
from projections.command_fields import RESTS, TENDED, UNSAFE, About, Field
from projections.engine.mechanics.rest_conditions import safety_matters
from projections.engine.mechanics.rests import kind_asked
from projections.engine.name_lookup import PARTY, Who, keys_named
from projections.engine.rules.model import RestKind
from projections.engine.state import Character
from projections.requests.base import Request
from projections.requests.camp_ending import rest_on_waking, terms_added_on_waking
from projections.requests.common_fields import FOOD, IN_ARMOR, LENGTH, WATCH, WATER, Characters, Duration, Quantity
from projections.requests.event_builder import EventBuilder, Keys, RoutineFields
from projections.requests.places import watches
from projections.requests.rest_kinds import kind_spellings, rest_kind
from projections.requests.undo_redo import Undo
from projections.requests.value_parsing import Pairs
from projections.story.clock_derived_times import minutes_slept_in, minutes_until_ready

_KIND = Field("choice", "Kind", shape="KIND", among="rests")


class RestTerms(Request, kw_only=True):
    """The fields that rests, wakes and downtime share.

    `watch` is a mapping, or words such as `Mira=2h`. `force` is the reason for waiving the rules.
    """

    unsafe: Annotated[bool, UNSAFE] = False
    safe: Annotated[bool, Field("flag", "Safe place", "It is safe, whatever their place.", "безопасно")] = False
    food: Annotated[Quantity | None, FOOD._replace(hint="Rations that each one eats. Default: up to a day's need.")] = (
        None
    )
    water: Annotated[
        Quantity | None, WATER._replace(hint="Pints that each one drinks. Default: up to a day's need.")
    ] = None
    watch: Annotated[Pairs, WATCH] = ()
    tended: Annotated[Who, TENDED] = ""
    healer: Annotated[
        Who, Field("characters", "Healer", "Who tends them. If nobody is named as tended, everyone is.", "лекарь")
    ] = ""
    in_armor: Annotated[Who, IN_ARMOR] = ""
    force: Annotated[
        str | None,
        Field(
            "text",
            "Waive the rules, because",
            "Waive every condition and limit.",
            "силой",
            shape="REASON",
            seldom_used=True,
        ),
    ] = None

    def terms(self, draft: EventBuilder, who: Keys) -> dict[str, Any]:
        if self.safe and self.unsafe:
            raise BadInput("safe_and_unsafe", "Give only one of {field.safe} and {field.unsafe}.")
        healer = keys_named(self.healer, draft.state) if self.healer else ()
        if self.force is not None and not self.force.strip():
            raise BadInput("empty_reason", 'Say why the rules are waived, such as "a blessed spring".')
        return {
            "unsafe": self.unsafe,
            "safe": self.safe,
            "food": quantity(self.food),
            "water": quantity(self.water),
            "watch": watches(self.watch, draft, who),
            "tended": draft.some_of(self.tended or (self.healer and PARTY), who),
            "healer": who if healer is None else healer,
            "in_armor": draft.some_of(self.in_armor, who),
            "force": bounded(self.force or ""),
        }

    def remark_if_assumed_safe(self, draft: EventBuilder, common: RoutineFields, kind: str, minutes: int) -> None:
        """Remarks that the rest is taken to be safe, where that matters and nobody has said.

        No `kind` means downtime.
        """
        if self.safe or self.unsafe or self.force or self.origin:
            return
        rules = draft.meets((common["at"], common["order"])).rules
        asked = kind_asked(rules, kind, minutes)
        if asked and safety_matters(rules, asked, minutes) and not all(map(_has_place, draft.named_in(common))):
            draft.remark("assumed_safe")


def _has_place(character: Character) -> bool:
    return bool(character.place) or any(effect.terms.shelter for effect in character.effects)


class Rest(RestTerms):
    command = "rest"
    about = About(
        RESTS,
        "Rest",
        "отдых",
        "Record a rest.",
        "KIND is one of the rule set's, such as short or long.",
        arguments=("kind", "who"),
        example={"kind": "long", "watch": {"Bran": "2h"}},
    )
    kind: Annotated[str, _KIND]
    who: Characters = PARTY
    duration: Annotated[
        Duration | None, LENGTH._replace(hint="How long it lasts. Default: as long as its kind needs.")
    ] = None
    when_ready: Annotated[
        bool, Field("flag", "Wait until it is allowed", "First let time pass until the limit allows it.", "когда-можно")
    ] = False

    def event(self, draft: EventBuilder) -> events.Event:
        common, kind, minutes = self.planned(draft)
        camp = draft.earlier.camp if isinstance(draft.earlier, events.Rest) else None
        if kind.overnight and not self.is_placed and not draft.replacing:
            _check_not_in_camp(draft, common["who"])
        terms = self.terms(draft, common["who"])
        is_usual = self.duration is None and (bool(camp) or self._may_sleep_in(draft, kind))
        return events.Rest(
            **common,
            rest=kind.name,
            minutes=minutes,
            camp=camp,
            when_ready=self.when_ready,
            usual_length=is_usual,
            **terms,
        )

    @classmethod
    def retyped(cls, fact: events.Rest | events.Camp, info: CampaignInfo) -> dict[str, Any]:
        if isinstance(fact, events.Camp):
            return {"kind": fact.rest, "duration": fact.planned_minutes}
        kind = info.rules.rests.get(fact.rest)
        if fact.camp or kind is None:
            is_given = not (fact.camp and fact.usual_length)
        elif fact.force or fact.when_ready or not kind.overnight or kind.daily:
            is_given = fact.minutes != kind.minutes
        else:
            is_given = not fact.usual_length
        return {"kind": fact.rest, "duration": fact.minutes if is_given else None}

    def planned(self, draft: EventBuilder) -> tuple[RoutineFields, RestKind, int]:
        common = draft.routine(self, self.who, 0)
        fold = draft.meets((common["at"], common["order"]))
        kind = rest_kind(self.kind, fold.rules)
        minutes = kind.minutes if self.duration is None else parse_duration(self.duration)
        if kind.daily and not self.force:
            _check_whole_days(minutes)
        if self._ends_at_anchor(draft):
            if self.when_ready:
                raise BadInput(
                    "when_ready_before", "{field.when_ready} cannot wait past {field.before}. Give only one of them."
                )
            common = draft.routine(self, self.who, minutes)
        elif self.when_ready:
            if waited := minutes_until_ready(fold, common["who"], kind, common["at"], minutes):
                draft.remark("waited", minutes=waited)
                common["at"] += waited
        elif self._may_sleep_in(draft, kind) and (longer := minutes_slept_in(fold, common["who"], kind, common["at"])):
            draft.remark("slept_in", minutes=longer)
            minutes += longer
        draft.checked((common["at"], common["order"]), minutes)
        self.remark_if_assumed_safe(draft, common, kind.name, minutes)
        return common, kind, minutes

    def _ends_at_anchor(self, draft: EventBuilder) -> bool:
        """Whether it ends where the entry that it goes before begins, since that one is not to move."""
        return self.before is not None and self.after is None and not draft.follows_story

    def _may_sleep_in(self, draft: EventBuilder, kind: RestKind) -> bool:
        is_fixed = self.duration is not None or self.force or self.estimated or self.when_ready
        return kind.overnight and not kind.daily and not is_fixed and not self._ends_at_anchor(draft)


class Camp(Rest):
    """Starts a rest whose end is not yet known. `Wake` ends it."""

    command = "camp"
    about = About(
        RESTS,
        "Make camp",
        "лагерь",
        "Begin a night whose end is not yet known.",
        "Record what happens as usual, then end it with wake.",
        arguments=("kind", "who"),
    )
    kind: Annotated[str, _KIND] = ""

    def event(self, draft: EventBuilder) -> events.Event:
        request = self
        if self.kind and not matches(self.kind, kind_spellings(draft.projector.fold.rules)):
            # No kind was given, so the first word is a name.
            others = () if self.who == PARTY else (self.who,) if isinstance(self.who, str) else self.who
            request = replace(self, kind="", who=(self.kind, *others))
        common, kind, minutes = request.planned(draft)
        if not self.is_anchored:
            _check_not_in_camp(draft, common["who"])
        planned = None if self.duration is None else minutes
        terms = self.terms(draft, common["who"])
        return events.Camp(**common, rest=kind.name, planned_minutes=planned, when_ready=self.when_ready, **terms)


class Wake(RestTerms):
    """Records the open camp as a rest. Terms add to the camp's; a watch replaces only that character's own."""

    command = "wake"
    about = About(
        RESTS,
        "Break camp",
        "подъём",
        "End the camp, and record it as a rest.",
        arguments=("who",),
        omits=("meanwhile",),
        hints={"at": "When it ends. Default: now, or at its full length.", "duration": "How long it lasts in all."},
    )
    who: Characters = PARTY
    duration: Annotated[Duration | None, LENGTH] = None

    @property
    def is_placed(self) -> bool:
        """Never: `at` is its end, and its place is its camp's."""
        return False

    def event(self, draft: EventBuilder) -> events.Event:
        if self.meanwhile or draft.replacing or (self.is_anchored and self.keep_times):
            raise BadInput(
                "placed_wake",
                "The night started when the camp did. Use {field.at} to say when it ended, or amend it as a rest.",
            )
        named = keys_named(self.who, draft.state)
        camps = [s.entry for s in draft.state.ongoing if s.activity == "camp" and set(s.who) & set(named or s.who)]
        camp = draft.corrected(camps[0]).event if camps else None
        if not isinstance(camp, events.Camp):
            raise Refused("no_camp", "Nobody is in camp.", remedies=[Camp(who=self.who), Rest("long", self.who)])
        rest = rest_on_waking(camps[0], camp, draft.meets(camp.position), draft.state, draft.state.now, draft.number)
        terms = self.terms(draft, rest.who)
        if camp.tended and not self.tended:
            # A healer who is named only now tends those whom the camp named, and not everyone.
            terms["tended"] = ()
        changes = terms_added_on_waking(camp, terms)
        if self.at is not None or self.duration is not None:
            minutes = self._minutes(draft, rest)
            until = (rest.at + minutes) % DAY if self.at is not None and minutes <= DAY else None
            changes |= {"minutes": minutes, "usual_length": False, "until": until}
        if self.is_anchored:
            beside = draft.beside(self, takes_time=True)
            draft.slots[draft.number], changes["woke"] = beside.slot, beside.order_for(draft.number)
            if changes["woke"] < camp.order:
                raise _wake_before_camp(rest)
        changes |= {"note": bounded(self.note or camp.note), "secret": self.secret or camp.secret}
        draft.checked(rest.position, changes.get("minutes", rest.minutes))
        return replace(rest, **changes)

    def _minutes(self, draft: EventBuilder, rest: events.Rest) -> int:
        if self.at is None:
            minutes = parse_duration(self.duration)
        elif self.duration is not None:
            raise BadInput("two_ends", "Give only one of {field.at} and {field.duration}.")
        else:
            # A bare time is the morning after: the first such time since the camp began.
            is_bare = isinstance(self.at, str) and not split_time(self.at)[0]
            minutes = (draft.time(self.at, rest.at, ahead=True) if is_bare else draft.time(self.at)) - rest.at
            if minutes <= 0:
                raise _wake_before_camp(rest)
        kind = draft.meets(rest.position).rules.rests.get(rest.rest)
        if kind and kind.daily and not (rest.force or self.force):
            _check_whole_days(minutes)
        return parse_duration(minutes)


def _wake_before_camp(rest: events.Rest) -> BadInput:
    return BadInput(
        "wake_before_camp",
        "The camp began at {start}. Give a later time, or take the camp back.",
        remedies=[Undo((rest.camp or 0,))],
        start=time_text(rest.at),
    )


class Downtime(RestTerms):
    command = "downtime"
    about = About(
        RESTS,
        "Downtime",
        "простой",
        "Let whole days of routine pass: fed, watered and rested.",
        arguments=("who", "duration"),
    )
    duration: Annotated[Duration, LENGTH._replace(hint="Whole days, such as 3d.")]
    who: Characters = PARTY

    def event(self, draft: EventBuilder) -> events.Event:
        minutes = parse_duration(self.duration)
        _check_whole_days(minutes)
        common = draft.routine(self, self.who, minutes)
        self.remark_if_assumed_safe(draft, common, "", minutes)
        if not self.is_placed and not draft.replacing:
            _check_not_in_camp(draft, common["who"])
        return events.Downtime(**common, minutes=minutes, **self.terms(draft, common["who"]))


def _check_not_in_camp(draft: EventBuilder, who: Keys) -> None:
    for span in draft.state.ongoing:
        is_other = span.entry != (draft.replacing and draft.replacing.number)
        if span.activity == "camp" and is_other and set(span.who) & set(who):
            raise Refused(
                "already_camped",
                "They are already in camp (#{number}). End that first.",
                remedies=[Wake(), Undo((span.entry,))],
                number=span.entry,
            )


def _check_whole_days(minutes: int) -> None:
    if minutes % DAY:
        raise BadInput(
            "not_whole_days",
            "This takes whole days, and {typed} is not. Give a duration like {days}d.",
            typed=duration_text(minutes),
            days=minutes // DAY + 1,
        )
