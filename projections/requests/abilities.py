"""Requests about abilities with limited uses."""

from typing import Annotated, Any

from ledger import events
from ledger.errors import BadInput
from ledger.numbers import whole
from ledger.text import choose, name_from, shortened
from projections.fields import HARM, About, Choice, Field, spellings
from projections.requests.base import Request
from projections.requests.drafting import Draft
from projections.requests.shared import Characters, Whole

RECOVERIES = (Choice("short", "short rest", ("короткий",)), Choice("long", "long rest", ("долгий", "длинный")))


class Ability(Request):
    command = "ability"
    about = About(
        HARM,
        "Define an ability",
        "умение",
        "Define an ability with limited uses.",
        arguments=("who", "name"),
        example={"who": "Bran", "name": "Rage", "uses": 3, "per": "long"},
    )
    who: Characters
    name: Annotated[str, Field("text", "Name", shape="NAME", among="abilities")]
    uses: Annotated[Whole, Field("number", "Uses", "How many uses it has. 0 removes it.", "раз")]
    per: Annotated[str, Field("choice", "Restored by", "The rest that restores it.", "за", choices=RECOVERIES)]

    def event(self, draft: Draft) -> events.Event:
        per: Any = choose(self.per, spellings(RECOVERIES))
        return events.Ability(**draft.common(self, self.who), name=name_from(self.name), uses=whole(self.uses), per=per)


class Use(Request):
    command = "use"
    about = About(HARM, "Use an ability", "применить", "Use an ability.", arguments=("who", "name", "count"))
    who: Characters
    name: Annotated[str, Field("name", "Name", among="abilities")]
    count: Annotated[Whole, Field("number", "How many")] = 1

    def event(self, draft: Draft) -> events.Event:
        common = draft.common(self, self.who)
        known = {name: each for character in draft.named_in(common) for name, each in character.abilities.items()}
        if not known:
            raise BadInput(
                "no_abilities",
                'They have no ability called "{typed}". Define it first.',
                typed=shortened(self.name),
                who=self.who,
            )
        name = choose(self.name, {name: name for name in known})
        return events.Use(**common, name=name, count=whole(self.count, 1))
