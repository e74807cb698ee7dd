"""Requests that begin and end effects."""

from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events, limits
from ledger.clock import parse_duration
from ledger.errors import BadInput, Refused
from ledger.events import EffectTerms
from ledger.name_matching import caseless, choose, name_from, plain_name, shortened
from ledger.number_parsing import whole
from projections.campaign_info import CampaignInfo
from projections.command_fields import ABILITIES, About, Choice, Field, spellings
from projections.engine import state
from projections.engine.damage_types import DEFENCES
from projections.engine.effect_catalogue import (
    catalogue,
    changes_no_number,
    close_names,
    condition_spelled,
    effect_spellings,
    takes_amount,
    terms_of,
)
from projections.engine.mechanics.abilities import ability_among
from projections.engine.mechanics.afflictions import suffers
from projections.engine.resource_names import named_by
from projections.engine.rules.model import KnownEffect, RuleSet
from projections.requests.abilities import RESTS
from projections.requests.afflictions import AFFLICTION_WORDS, Afflict, Cure
from projections.requests.base import Request
from projections.requests.common_fields import IMMUNE, LENGTH, RESIST, VULNERABLE, Characters, Duration, Whole
from projections.requests.event_builder import CommonFields, EventBuilder
from projections.requests.value_parsing import Listed, gained, is_amount, listed, rolled, types_listed
from projections.snapshots.history import History

ENDED = Choice("ended", "ended by hand", ("отмена",))
ENDINGS = (*RESTS, ENDED)

CONCENTRATION_WORDS = ("concentration", "концентрация", "концентрацию")


class EffectRequest(Request):
    """The fields that adjust a known effect, or describe one of the GM's own.

    `by_player` says that a player typed it, so it is shown even if a secret effect has the same name.
    """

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

    @property
    def has_own_terms(self) -> bool:
        options = [self.duration, self.until or None, self.maximum, self.resist, self.immune, self.vulnerable]
        return any(option is not None for option in options)

    def effect_fields(self, draft: EventBuilder, rules: RuleSet, name: str, entry: KnownEffect) -> dict[str, Any]:
        """The fields of the event that begins this effect, as the request adjusts it."""
        terms = terms_of(entry, is_used=self.amount is not None) | self._ending() | self._maximum()
        for defence in DEFENCES:
            terms[defence] = types_listed((*terms[defence], *listed(getattr(self, defence) or ())))
        if entry.asks_type and not any(terms[defence] for defence in DEFENCES):
            raise BadInput(
                "effect_needs_type", "{name} guards against a type of damage. Give it with {field.resist}.", name=name
            )
        spent, known = entry.spends or name, catalogue(rules)
        if name not in known and terms["minutes"] != 0 and changes_no_number(EffectTerms(**terms)):
            draft.remark("label_only", name=name)
        terms |= self._amount(name, EffectTerms(**terms), draft)
        if known.get(name) is entry and not (entry.amount_uses_it and self.amount is None):
            terms["spends"] = tuple(filter(None, [spent, known.get(spent, entry).russian]))
        earlier = draft.earlier
        was_by_player = isinstance(earlier, events.Effect) and earlier.by_player and earlier.name == name
        return terms | {"name": name, "by_player": self.by_player or was_by_player}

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
            return {}
        roll = rolled(gained(self.amount or 0), draft.rolls)
        if not roll["amount"] and terms.hp_at_once:
            raise BadInput("effect_needs_amount", "Give the HP that {name} heals, after the name.", name=name)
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


class Effect(EffectRequest):
    """Puts something on a character: a known effect, a condition, an affliction, or an effect of the GM's own."""

    command = "effect"
    about = About(
        ABILITIES,
        "Begin an effect",
        "эффект",
        "Put something on a character: an effect, a feat, a condition or an affliction.",
        "Such as aid, rage, tough, stunned or exhaustion."
        " AMOUNT is its bonus, its temporary HP or its form's HP. The options adjust a known effect, or make your own.",
        arguments=("who", "name", "amount"),
        example={"who": "Mira", "name": "aid", "amount": 10},
    )

    def event(self, draft: EventBuilder) -> events.Event:
        if affliction := self._as_affliction():
            return affliction.event(draft)
        common = draft.common(self, self.who)
        rules = draft.meets((common["at"], common["order"])).rules
        name, entry = self._looked_up(rules)
        if entry.restores_up_to:
            return _recovery_feature(name if self.name.isascii() else entry.russian or name, draft, common)
        fields = self.effect_fields(draft, rules, name, entry)
        if fields["default_amount"].isdecimal() and takes_amount(entry):
            fields |= {"amount": whole(fields["default_amount"]), "default_amount": ""}
        return events.Effect(**common, **fields)

    def _as_affliction(self) -> Afflict | None:
        kind = AFFLICTION_WORDS.get(caseless(self.name))
        may_be_timed = replace(self, duration=None) if kind == "exhaustion" else self
        # A poison has a name. Without one, the word is the start of the condition's.
        is_condition = kind == "poison" and (self.amount is None or is_amount(self.amount))
        if kind is None or may_be_timed.has_own_terms or is_condition:
            return None
        return Afflict(self.who, kind, self.amount or "", duration=self.duration, **self.shared_fields)

    def _looked_up(self, rules: RuleSet) -> tuple[str, KnownEffect]:
        typed, spelled = condition_spelled(name_from(self.name), rules), effect_spellings(rules)
        # The name of one's own effect may well be the start of a known one.
        may_be_own = self.amount is None and self.has_own_terms
        if may_be_own and plain_name(typed) not in map(plain_name, spelled):
            return typed, KnownEffect()
        if named_by(typed, spelled):
            name = one_named(typed, spelled)
            entry = catalogue(rules)[name]
            is_instant_spell = entry.spell_level is not None and entry.minutes == 0
            return (typed, KnownEffect()) if may_be_own and is_instant_spell else (name, entry)
        label = replace(self, amount=None, until=ENDED.value, duration=None, typed="")
        if close := close_names(typed, spelled | AFFLICTION_WORDS):
            raise BadInput(
                "unknown_effect",
                'The ledger does not know "{typed}". Did you mean {choices}?'
                " It can also be kept as a label, which changes no number.",
                remedies=[label],
                typed=shortened(typed),
                choices=", ".join(close),
            )
        raise BadInput(
            "unknown_effect",
            'The ledger does not know "{typed}". It can be kept as a label, which changes no number.'
            " To make it change one, give {field.maximum} or {field.resist}.",
            remedies=[label],
            typed=shortened(typed),
        )


class End(Request):
    command = "end"
    about = About(
        ABILITIES,
        "End an effect",
        "закончить",
        "Take something off a character: an effect, a condition, an affliction or their concentration.",
        arguments=("who", "name"),
        example={"who": "Bran", "name": "rage"},
    )
    who: Characters
    name: Annotated[str, Field("text", "Effect name", shape="NAME", among="running")]

    def event(self, draft: EventBuilder) -> events.Event:
        common, typed = draft.common(self, self.who), name_from(self.name)
        named = draft.named_in(common)
        held = {each.concentrating: each.concentrating for each in named if each.concentrating}
        running = {effect.name: effect.name for each in named for effect in each.effects} | held
        if typed not in running:
            if cure := self._as_cure(typed, named, running):
                return cure.event(draft)
            running |= {name: name for name in _ended_in_secret(draft, common)}
            rules = draft.meets((common["at"], common["order"])).rules
            known, typed = effect_spellings(rules), condition_spelled(typed, rules)
            running |= {word: name for word, name in known.items() if name in running}
            if not named_by(typed, running) and named_by(typed, dict.fromkeys(CONCENTRATION_WORDS, "")):
                return events.End(**common, name=_only_spell(held))
            if not named_by(typed, known | running):
                raise BadInput(
                    "no_such_effect",
                    'They have no effect called "{typed}". Their effects: {choices}.',
                    typed=shortened(typed),
                    choices=", ".join(dict.fromkeys([*running.values(), *_ailments(named).values()])) or "-",
                )
            typed = one_named(typed, running if named_by(typed, running) else known)
        return events.End(**common, name=typed)

    def _as_cure(self, typed: str, named: list[state.Character], running: dict[str, str]) -> Cure | None:
        """The request that lifts an affliction, if that is what the words name."""
        first, _, what = typed.partition(" ")
        kind = AFFLICTION_WORDS.get(caseless(first))
        if kind and (any(suffers(each, kind) for each in named) or not named_by(typed, running)):
            return Cure(self.who, kind, what, **self.shared_fields)
        if named_by(typed, running) or not named_by(typed, ailments := _ailments(named)):
            return None
        name = one_named(typed, ailments)
        own = next((each for character in named for each in character.afflictions if each.name == name), None)
        return Cure(self.who, own.kind if own else name, own.name if own else "", **self.shared_fields)


def _ailments(named: list[state.Character]) -> dict[str, str]:
    """Each way to type an affliction that they have: its kind, or its name."""
    kinds = {word: kind for word, kind in AFFLICTION_WORDS.items() if any(suffers(each, kind) for each in named)}
    return kinds | {each.name: each.name for character in named for each in character.afflictions}


def _only_spell(held: dict[str, str]) -> str:
    if not held:
        raise Refused("not_concentrating", "They are not concentrating on a spell, so there is none to end.")
    if len(held) > 1:
        raise BadInput("one_character", "This is for one character at a time. Give one name.")
    return next(iter(held))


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


def one_named(typed: str, spelled: dict[str, str]) -> str:
    found = named_by(typed, spelled)
    if len(found) > 1:
        raise BadInput(
            "ambiguous_name",
            '"{typed}" could be {choices}. Type more of the name.',
            typed=shortened(typed),
            choices=", ".join(word for word in spelled if named_by(typed, {word: word})),
        )
    return found[0]
