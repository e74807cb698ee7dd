"""Requests that state a character's values outright: `set`, `claim` and `observed`."""

import re
from collections.abc import Callable
from typing import Annotated, Any, get_args

from ledger import events, limits
from ledger.dice import normalised
from ledger.name_matching import caseless, matches
from ledger.number_parsing import whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import DISPUTES, HARM, SCRIPTS, About, Field
from projections.engine.resource_names import abilities_named, slot_named
from projections.engine.state import Character
from projections.requests.abilities import ability_named
from projections.requests.base import Request
from projections.requests.common_fields import Characters
from projections.requests.event_builder import EventBuilder
from projections.requests.value_parsing import (
    Pairs,
    bad_values,
    named_values,
    pairs,
    value_choices,
)
from projections.values import VALUE_WORDS


def _values_field(allowed: object) -> Field:
    return Field("values", "Values", "Such as: hp=17 hd=2 exhaustion=1", choices=value_choices(get_args(allowed)))


class Set(Request):
    """Overrides some values. `values` is a mapping, or words such as `hp=17`; `d8=3` sets the dice of one size."""

    command = "set"
    about = About(
        HARM,
        "Set values",
        "задать",
        "Set a character's numbers by hand.",
        "Any of hp, temp_hp, hd, exhaustion, death_successes, death_failures, a size of die such as d8, or an ability.",
        arguments=("who", "values"),
        example={"who": "Mira", "values": {"hp": 17, "hd": 2}},
    )
    who: Characters
    values: Annotated[Pairs, _values_field(events.SetValue)]

    def event(self, draft: EventBuilder) -> events.Event:
        typed = pairs(self.values, "hp=17")
        sizes = {name: found for name, _ in typed if (found := re.fullmatch(r"d(\d+)", normalised(name)))}
        dice = {whole(sizes[name][1], 2, limits.DIE_FACES): whole(count) for name, count in typed if name in sizes}
        others = [(name, value) for name, value in typed if name not in sizes]
        common = draft.common(self, self.who)
        stated = _stated(others, events.SetValue, lambda: draft.named_in(common)) if others or not dice else {}
        held = tuple((count, faces) for faces, count in sorted(dice.items(), reverse=True))
        return events.Set(**common, **stated, dice=held)

    @classmethod
    def retyped(cls, fact: events.Set, info: CampaignInfo) -> dict[str, Any]:
        return {"values": {**fact.values, **{f"d{faces}": count for count, faces in fact.dice}, **fact.left}}


class Claim(Request):
    """What a player's sheet says, to be checked against the ledger."""

    command = "claim"
    about = About(
        DISPUTES,
        "What a player's sheet says",
        "заявка",
        "Record what a player's sheet says, changing nothing.",
        "Any of hp, max_hp, temp_hp, hd, exhaustion and wounds; or the uses left of an ability, such as slot3=1.",
        arguments=("who", "values"),
        example={"who": "Mira", "values": {"hp": 23}},
    )
    who: Characters
    values: Annotated[Pairs, _values_field(events.ClaimValue)]

    def event(self, draft: EventBuilder) -> events.Event:
        common, typed = draft.common(self, self.who), pairs(self.values, "hp=17")
        return events.Claim(**common, **_stated(typed, events.ClaimValue, lambda: draft.named_in(common)))

    @classmethod
    def retyped(cls, fact: events.Claim, info: CampaignInfo) -> dict[str, Any]:
        return {"values": {**fact.values, **fact.left}}


class Observed(Request):
    """For importers: what a log shows. `values` is a mapping, or words such as `hp=17`."""

    command = "observed"
    about = About(
        SCRIPTS,
        "Value from a log",
        "замечено",
        "Record what another program's log shows. Imports do this.",
        "Any of hp and temp_hp. The ledger follows it, and the audit lists a difference as unexplained.",
        arguments=("who", "values"),
        example={"who": "Mira", "values": {"hp": 17}},
    )
    who: Characters
    values: Annotated[Pairs, _values_field(events.ObservedValue)]

    def event(self, draft: EventBuilder) -> events.Event:
        allowed = get_args(events.ObservedValue)
        values: Any = named_values(pairs(self.values, "hp=17"), allowed)
        if not values:
            raise bad_values(allowed)
        return events.Observed(**draft.common(self, self.who), values=values)


def _stated(
    typed: list[tuple[str, str | int]], allowed: object, characters: Callable[[], list[Character]]
) -> dict[str, Any]:
    """The `values` of an event, and the uses `left` of the abilities that are named among them."""
    words = {word: value for word, value in VALUE_WORDS.items() if value in get_args(allowed)}
    values, left = [], {}
    for name, number in typed:
        known = [] if caseless(name) in words else [ability for each in characters() for ability in each.abilities]
        is_whole_name = caseless(name) in map(caseless, known) or slot_named(name)
        if is_whole_name or (abilities_named(name, known) and not matches(name.replace("-", "_"), words)):
            left[ability_named(name, characters())] = whole(number)
        else:
            values.append((name, number))
    if not typed or len(left) + len(values) < len(typed):
        raise bad_values(get_args(allowed))
    return {"values": named_values(values, get_args(allowed)), "left": left}
