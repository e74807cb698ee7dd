"""Requests about abilities with limited uses."""

from collections import Counter
from typing import Annotated, Any

from ledger import events
from ledger.errors import BadInput, Refused
from ledger.name_matching import caseless, choose, name_from, shortened
from ledger.number_parsing import whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import ABILITIES, About, Choice, Field, spellings
from projections.engine.mechanics.abilities import can_make_slot
from projections.engine.name_lookup import Who
from projections.engine.recovery_features import recovery_budget, recovery_costs, recovery_feature
from projections.engine.resource_names import PACT, SLOTS, abilities_named, slot_named
from projections.engine.rules.model import KnownEffect
from projections.engine.state import Character
from projections.requests.base import Request
from projections.requests.common_fields import ON, Characters, Whole
from projections.requests.event_builder import EventBuilder
from projections.requests.value_parsing import Listed, gained, listed, plain_dice, rolled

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
        Field(
            "amount", "Dawn gives", "What dawn returns, if not everything: 2, 1d6+1.", "на-рассвете", seldom_used=True
        ),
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

    heals: Annotated[Whole | None, Field("amount", "Heals", "The HP that it heals: a number, or dice.", "лечит")] = None
    on: Annotated[Who, ON] = ""
    regains: Annotated[
        Listed,
        Field(
            "list",
            "Gives back",
            "The slots that it gives back, by level: 3,1. Or uses of an ability: Ki=2.",
            "возвращает",
            shape="SLOTS",
            seldom_used=True,
        ),
    ] = ()

    def event(self, draft: EventBuilder) -> events.Event:
        if self.on:
            common, actor, targets = draft.acting(self, self.who, self.on)
        else:
            common, actor, targets = draft.common(self, self.who), "", ()
        users = [each for each in draft.named_in(common) if actor in ("", each.key)]
        name = ability_named(self.name, users)
        fields: dict[str, Any] = {} if targets in ((), (actor,)) else {"actor": actor, "on": targets}
        if self.on and self.heals is None:
            from projections.engine.classes import is_pool_of_healing

            if not is_pool_of_healing(name):
                raise BadInput("on_without_heals", "Give the HP that it heals them, with {field.heals}.")
            fields["heals"] = whole(self.count, 1)
        elif self.heals is not None:
            was = draft.rolls if isinstance(draft.rolls, events.Use) else None
            roll = rolled(gained(self.heals), was and events.Part(amount=was.heals, dice=was.dice, rolls=was.rolls))
            fields |= {"heals": roll["amount"], "dice": roll.get("dice", ""), "rolls": roll.get("rolls", "")}
        if listed(self.regains):
            rules = draft.meets((common["at"], common["order"])).rules
            fields["regains"] = _regained(listed(self.regains), name, recovery_feature(rules, name), users)
        return events.Use(**common, name=name, count=whole(self.count, 1), **fields)

    @classmethod
    def retyped(cls, fact: events.Use, info: CampaignInfo) -> dict[str, Any]:
        regains = tuple(f"{name}={count}" for name, count in fact.regains.items())
        user = {"who": (info.name(fact.actor),)} if fact.actor else {}
        return user | {"heals": fact.dice or fact.heals or None, "regains": regains}


def _regained(items: list[str], used: str, feature: KnownEffect | None, users: list[Character]) -> dict[str, int]:
    """The uses that these words give back, by ability. A known `feature` says what a bare number is, and how much."""
    counts: Counter[str] = Counter()
    for item in map(str.strip, items):
        typed, _, count = item.partition("=")
        if item.isdecimal():
            typed, count = (feature.restores, item) if feature and feature.restores else (f"slot{item}", "")
        counts[ability_named(typed, users)] += whole(count or 1, 1)
    for user in users if feature else ():
        assert feature is not None
        costs, most = recovery_costs(feature, user), recovery_budget(feature, user)
        if not counts.keys() <= costs.keys() or sum(costs[name] * count for name, count in counts.items()) > most:
            raise Refused(
                "beyond_recovery",
                "{name} cannot give that back. It gives up to {most} in all, where a slot counts as its level,"
                " and only of these: {choices}.",
                name=used,
                most=most,
                choices=", ".join(costs),
            )
    return dict(counts)


class Regain(_Counted):
    command = "regain"
    about = About(
        ABILITIES,
        "Regain uses",
        "восполнить",
        "Give back spell slots or uses of an ability, up to the maximum.",
        arguments=("who", "name", "count"),
        example={"who": "Mira", "name": "slot2"},
    )
    count: Annotated[Whole, Field("amount", "How many", "A number, or dice such as 1d6+1.", shape="N")] = 1
    extra: Annotated[
        bool, Field("flag", "Extra", "They may go beyond the maximum, until a night's rest.", "сверх", seldom_used=True)
    ] = False

    def event(self, draft: EventBuilder) -> events.Event:
        common, roll = draft.common(self, self.who), rolled(self.count)
        characters, slot = draft.named_in(common), slot_named(self.name) or ""
        is_made = self.extra and any(can_make_slot(each, slot) for each in characters)
        name = slot if is_made else ability_named(self.name, characters)
        return events.Regain(
            **common, name=name, count=whole(roll["amount"], 1), extra=self.extra, rolls=roll.get("rolls", "")
        )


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
