"""Requests that begin and end effects."""

from typing import Annotated, Any

from ledger import events, limits
from ledger.clock import parse_duration
from ledger.errors import BadInput
from ledger.events import EffectTerms
from ledger.name_matching import choose, name_from, nearest, shortened
from ledger.number_parsing import whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import ABILITIES, About, Choice, Field, spellings
from projections.engine import state
from projections.engine.damage_types import DEFENCES
from projections.engine.effect_catalogue import catalogue, effect_spellings, takes_amount, terms_of
from projections.engine.mechanics.abilities import ability_among
from projections.engine.resource_names import named_by, plain_name
from projections.engine.rules.model import KnownEffect, RuleSet
from projections.requests.abilities import RESTS
from projections.requests.base import Request
from projections.requests.common_fields import IMMUNE, LENGTH, RESIST, VULNERABLE, Characters, Duration, Whole
from projections.requests.event_builder import CommonFields, EventBuilder
from projections.requests.value_parsing import Listed, gained, listed, rolled, types_listed
from projections.snapshots.history import History

ENDED = Choice("ended", "ended by hand", ("отмена",))
ENDINGS = (*RESTS, ENDED)

_OFTEN_USED = ("aid", "rage", "wild-shape", "polymorph", "death-ward")


class Effect(Request):
    """A known effect, which the other fields may adjust; or one of the GM's own, which they describe.

    `by_player` says that its bearer's player typed it, so it is shown even if a secret effect has the same name.
    """

    command = "effect"
    about = About(
        ABILITIES,
        "Begin an effect",
        "эффект",
        "Begin an effect, such as aid, rage or wild-shape.",
        "AMOUNT is its bonus, its temporary HP or its form's HP. The options adjust a known effect, or make your own.",
        arguments=("who", "name", "amount"),
        example={"who": "Mira", "name": "aid", "amount": 10},
    )
    who: Characters
    name: Annotated[str, Field("name", "Effect name", shape="NAME", among="effects")]
    amount: Annotated[Whole | None, Field("amount", "Amount", "Its bonus, its temporary HP or its form's HP.")] = None
    duration: Annotated[Duration | None, LENGTH._replace(seldom_used=True)] = None
    until: Annotated[
        str, Field("choice", "Until", "The rest that ends it, or ended.", "пока", choices=ENDINGS, seldom_used=True)
    ] = ""
    maximum: Annotated[
        Whole | None,
        Field("number", "Maximum HP", "What it adds to maximum HP, or takes: 5, -5.", "макс", "max", seldom_used=True),
    ] = None
    resist: Annotated[Listed | None, RESIST] = None
    immune: Annotated[Listed | None, IMMUNE] = None
    vulnerable: Annotated[Listed | None, VULNERABLE] = None
    by_player: bool = False

    def event(self, draft: EventBuilder) -> events.Event:
        common = draft.common(self, self.who)
        rules = draft.meets((common["at"], common["order"])).rules
        name, known = self._looked_up(rules)
        entry = known or KnownEffect()
        if entry.restores_up_to:
            return _recovery_feature(name if self.name.isascii() else entry.russian or name, draft, common)
        terms = terms_of(entry, is_used=self.amount is not None)
        terms |= self._ending() | self._maximum()
        for defence in DEFENCES:
            terms[defence] = types_listed((*terms[defence], *listed(getattr(self, defence) or ())))
        if entry.asks_type and not any(terms[defence] for defence in DEFENCES):
            raise BadInput(
                "effect_needs_type", "{name} guards against a type of damage. Give it with {field.resist}.", name=name
            )
        terms |= self._amount(name, EffectTerms(**terms), draft)
        spent = entry.spends or name
        spends = tuple(filter(None, [spent, catalogue(rules).get(spent, entry).russian])) if known else ()
        if entry.amount_uses_it and self.amount is None:
            spends = ()
        earlier = draft.earlier
        by_player = self.by_player or (
            isinstance(earlier, events.Effect) and earlier.by_player and earlier.name == name
        )
        return events.Effect(**common, name=name, spends=spends, by_player=by_player, **terms)

    def _looked_up(self, rules: RuleSet) -> tuple[str, KnownEffect | None]:
        typed, spelled = name_from(self.name), effect_spellings(rules)
        options = [self.duration, self.until or None, self.maximum, self.resist, self.immune, self.vulnerable]
        # The name of one's own effect may well be the start of a known one.
        may_be_own = self.amount is None and any(option is not None for option in options)
        if may_be_own and plain_name(typed) not in map(plain_name, spelled):
            return typed, None
        if not named_by(typed, spelled):
            raise BadInput(
                "unknown_effect",
                'No known effect is called "{typed}". Did you mean {choices}? For one of your own, give no amount, '
                "and {field.duration}, {field.until}, {field.maximum} or {field.resist}.",
                typed=shortened(typed),
                choices=", ".join(nearest(typed, spelled) or _OFTEN_USED),
            )
        name = _one_named(typed, spelled)
        return name, catalogue(rules)[name]

    def _ending(self) -> dict[str, Any]:
        if self.duration is not None and self.until:
            raise BadInput("two_endings", "Give only one of {field.duration} and {field.until}.")
        if self.duration is not None:
            return {"minutes": parse_duration(self.duration), "hours": "", "until": None}
        if self.until:
            until = choose(self.until, spellings(ENDINGS))
            return {"minutes": None, "hours": "", "until": None if until == ENDED.value else until}
        return {}

    def _maximum(self) -> dict[str, Any]:
        if self.maximum is None:
            return {}
        change = whole(self.maximum, -limits.AMOUNT, signed=True)
        return {"max_bonus": str(change) if change > 0 else "", "max_penalty": str(-change) if change < 0 else ""}

    def _amount(self, name: str, terms: EffectTerms, draft: EventBuilder) -> dict[str, Any]:
        if not takes_amount(terms):
            if self.amount is not None:
                raise BadInput(
                    "effect_takes_no_amount",
                    "{name} takes no amount. Give a length with {field.duration}, or leave the number out.",
                    name=name,
                )
            # Of two with one name, the amount says which is the stronger.
            return {"default_amount": "" if self.maximum is None else terms.max_bonus or terms.max_penalty}
        if self.amount is None and terms.default_amount:
            is_fixed = terms.default_amount.isdecimal()
            return {"amount": whole(terms.default_amount), "default_amount": ""} if is_fixed else {}
        roll = rolled(gained(self.amount or 0), draft.rolls)
        if not roll["amount"]:
            raise BadInput(
                "effect_needs_amount",
                "{name} needs an amount of at least 1: its bonus, its temporary HP or its form's HP. Give it after "
                "the name.",
                name=name,
            )
        return {**roll, "default_amount": ""}

    @classmethod
    def retyped(cls, fact: events.Effect, info: CampaignInfo) -> dict[str, Any]:
        """The fields in which a recorded effect differs from the catalogue."""
        known = catalogue(info.rules).get(fact.name) or KnownEffect()
        fields: dict[str, Any] = {"duration": None, "until": ""}
        if known.amount_uses_it and fact.minutes in (0, None) and not fact.until:
            return fields
        if (fact.minutes, fact.hours, fact.until) != (known.minutes, known.hours, known.until) or not fact.spends:
            fields = {"duration": fact.minutes, "until": "" if fact.minutes else fact.until or ENDED.value}
        if (fact.max_bonus, fact.max_penalty) != (known.max_bonus, known.max_penalty):
            fields["maximum"] = f"-{fact.max_penalty}" if fact.max_penalty else fact.max_bonus or 0
        for defence in DEFENCES:
            usual = types_listed(getattr(known, defence))
            fields[defence] = tuple(kind for kind in getattr(fact, defence) if kind not in usual) or None
        return fields


class End(Request):
    command = "end"
    about = About(
        ABILITIES,
        "End an effect",
        "закончить",
        "End an effect: it is dispelled, dropped or taken off.",
        arguments=("who", "name"),
        example={"who": "Bran", "name": "rage"},
    )
    who: Characters
    name: Annotated[str, Field("text", "Effect name", shape="NAME", among="running")]

    def event(self, draft: EventBuilder) -> events.Event:
        common, typed = draft.common(self, self.who), name_from(self.name)
        running = {effect.name: effect.name for each in draft.named_in(common) for effect in each.effects}
        if typed not in running:
            running |= {name: name for name in _ended_in_secret(draft, common)}
            known = effect_spellings(draft.meets((common["at"], common["order"])).rules)
            running |= {word: name for word, name in known.items() if name in running}
            if not named_by(typed, known | running):
                raise BadInput(
                    "no_such_effect",
                    'They have no effect called "{typed}". Their effects: {choices}.',
                    typed=shortened(typed),
                    choices=", ".join(dict.fromkeys(running.values())) or "-",
                )
            typed = _one_named(typed, running if named_by(typed, running) else known)
        return events.End(**common, name=typed)


def _recovery_feature(name: str, draft: EventBuilder, common: CommonFields) -> events.Ability:
    """A feature that restores other abilities is itself an ability, of one use."""
    had = (ability_among(character, [name]) for character in draft.named_in(common))
    title = name.replace("-", " ").title() if name.isascii() else name.capitalize()
    return events.Ability(**common, name=next(filter(None, had), title), uses=1, per="long")


def _ended_in_secret(draft: EventBuilder, common: CommonFields) -> list[str]:
    """The effects that are gone, but which the players still see until they are ended in public."""
    # The draft's own history lasts for a whole run, and may not know of its latest secrets.
    history = History(draft.history.model)
    if not history.secrets.exist:
        return []
    from projections.snapshots.secret_endings import secretly_ended

    draft.projector.catch_up()
    return [
        condition.name
        for who, condition, last_step in secretly_ended(history, history.secrets, (common["at"], common["order"]))
        if who in common["who"] and isinstance(condition, state.Effect) and last_step is None
    ]


def _one_named(typed: str, spelled: dict[str, str]) -> str:
    found = named_by(typed, spelled)
    if len(found) > 1:
        raise BadInput(
            "ambiguous_name",
            '"{typed}" could be {choices}. Type more of the name.',
            typed=shortened(typed),
            choices=", ".join(word for word in spelled if named_by(typed, {word: word})),
        )
    return found[0]
