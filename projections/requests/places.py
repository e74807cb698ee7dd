"""Requests about where the party is, and how it is split."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from ledger import events
from ledger.clock import parse_duration
from ledger.errors import BadInput
from ledger.name_matching import caseless, choose, name_from
from projections.campaign_info import CampaignInfo
from projections.command_fields import TIME, About, Choice, Field, spellings
from projections.engine.name_lookup import OTHERS_WORDS, PARTY, PARTY_WORDS, Who
from projections.requests.base import Request
from projections.requests.common_fields import IN_ARMOR, WATCH, Characters
from projections.requests.event_builder import EventBuilder, Keys
from projections.requests.value_parsing import Pairs, pairs

SAFETIES = (
    Choice("safe", "safe", ("безопасно", "безопасное")),
    Choice("wild", "wild", ("unsafe", "глушь", "опасно", "опасное")),
)

# A comma before the "=" parts names, and one after it parts watches.
_ONE_WATCH = re.compile(r"([^=]*=[^=,;]*(?=[,;][^=]+=)|.+)[,;]?\s*", re.DOTALL)


class Place(Request):
    """Says where the party is. `watch` is a mapping, or words such as `Mira=2h`."""

    command = "place"
    about = About(
        TIME,
        "Place",
        "место",
        "Say where the party is. You need not say it again until they move on.",
        "A rest takes from it whatever it does not state: safety, watches, armour and board.",
        arguments=("safety", "who"),
        example={"safety": "wild", "watch": {"Bran": "2h"}},
    )
    safety: Annotated[str, Field("choice", "Safety", shape="safe|wild", choices=SAFETIES)]
    who: Characters = PARTY
    name: Annotated[str, Field("name", "Place name", "What the place is called.", "имя", shape="TEXT")] = ""
    board: Annotated[bool, Field("flag", "Board", "Meals here draw nothing from the stock.", "кормят")] = False
    watch: Annotated[Pairs, WATCH] = ()
    in_armor: Annotated[Who, IN_ARMOR] = ""

    def event(self, draft: EventBuilder) -> events.Event:
        safe = choose(self.safety, spellings(SAFETIES)) == "safe"
        common = draft.routine(self, self.who)
        return events.Place(
            **common,
            safe=safe,
            name=self.name and name_from(self.name),
            board=self.board,
            watch=watches(self.watch, draft, common["who"]),
            in_armor=draft.some_of(self.in_armor, common["who"]),
        )

    @classmethod
    def retyped(cls, fact: events.Place, info: CampaignInfo) -> dict[str, Any]:
        return {"safety": "safe" if fact.safe else "wild"}


def split_watches(text: str) -> tuple[str, ...]:
    """Splits a list such as `Mira,Bran=2h; Oda=1h` into its watches."""
    return tuple(watch.strip() for watch in _ONE_WATCH.findall(text))


def watches(typed: Pairs, draft: EventBuilder, who: Keys) -> dict[str, int]:
    """The minutes that each character spends on watch, by key."""
    watch: dict[str, int] = {}
    if not isinstance(typed, Mapping):
        typed = tuple(each for word in typed for each in split_watches(word))
    for names, length in pairs(typed, "Mira=2h") if typed else ():
        for key in draft.some_of(names or "?", who):
            watch[key] = parse_duration(watch.get(key, 0) + parse_duration(length, 0), 0)
    return dict(sorted(watch.items()))


class Split(Request):
    command = "split"
    about = About(
        TIME,
        "Split the party",
        "разделиться",
        "Send some of the party their own way.",
        "You can then type NAME for this group, and the word others for everyone else. Each group keeps its own time.",
        arguments=("name", "who"),
        example={"name": "scouts", "who": "Mira"},
    )
    name: Annotated[str, Field("name", "Name of the group", shape="NAME")]
    who: Characters

    def event(self, draft: EventBuilder) -> events.Event:
        name = name_from(self.name)
        taken = {*PARTY_WORDS, *OTHERS_WORDS, *(caseless(each.name) for each in draft.state.characters.values())}
        if caseless(name) in taken or "," in name or "=" in name:
            raise BadInput(
                "bad_group_name",
                '"{name}" cannot name a group. Give a new word first, such as scouts, and then who is in it.',
                name=name,
            )
        return events.Split(**draft.common(self, self.who), name=name)


class Regroup(Request):
    command = "regroup"
    about = About(TIME, "Regroup", "собраться", "End the split, and bring everyone to the latest time.")

    def event(self, draft: EventBuilder) -> events.Event:
        return events.Regroup(**draft.common(self, None))
