"""The request to cast a spell."""

from typing import Annotated, Any

from msgspec.structs import replace

from ledger import events
from ledger.errors import BadInput
from ledger.name_matching import caseless, choose, name_from, plain_name, shortened
from projections.campaign_info import CampaignInfo
from projections.command_fields import ABILITIES, About, Choice, Field
from projections.engine import state
from projections.engine.effect_catalogue import catalogue, close_names, effect_spellings, spell_spellings
from projections.engine.mechanics.effects import ailments_among
from projections.engine.name_lookup import Who
from projections.engine.resource_names import NO_SLOT, PACT, SLOTS, named_by, slot_named
from projections.engine.rules.model import KnownEffect, RuleSet
from projections.requests.afflictions import AFFLICTION_WORDS
from projections.requests.common_fields import ON, Character, Whole
from projections.requests.effects import EffectRequest, one_named
from projections.requests.event_builder import EventBuilder

WITHOUT_SLOT = Choice(NO_SLOT, "no slot", ("нет", "0", "ritual", "ритуал"))
_SLOT_CHOICES = (Choice(PACT, "pact slot", ("договор",)), WITHOUT_SLOT)


class Cast(EffectRequest):
    """Casts a spell: spends the slot, and heals or begins the effect. An unknown spell heals its `amount`."""

    command = "cast"
    about = About(
        ABILITIES,
        "Cast a spell",
        "сотворить",
        "Cast a spell: spend its slot, and heal or begin its effect.",
        "AMOUNT is what it heals each target, or its effect's amount."
        " A spell that the ledger does not know needs its slot.",
        arguments=("who", "name", "amount"),
        example={"who": "Mira", "name": "cure-wounds", "amount": 12, "on": "Bran"},
    )

    who: Character
    name: Annotated[str, Field("name", "Spell name", shape="SPELL", among="spells")]
    amount: Annotated[Whole | None, Field("amount", "Amount", "What it heals each one, or its effect's amount.")] = None
    on: Annotated[Who, ON] = ""
    slot: Annotated[
        Whole | None,
        Field(
            "number",
            "Slot",
            "The slot's level, or pact, or none. Default: the spell's own level.",
            "ячейка",
            shape="N|pact|none",
            choices=_SLOT_CHOICES,
        ),
    ] = None
    concentration: Annotated[
        bool,
        Field(
            "flag", "Concentration", "It needs concentration. Known spells say so.", "концентрация", seldom_used=True
        ),
    ] = False
    lifts: Annotated[
        str,
        Field(
            "name", "What it lifts", "For a spell that ends one of several ills: which.", "снимает", seldom_used=True
        ),
    ] = ""

    def event(self, draft: EventBuilder) -> events.Event:
        if isinstance(self.amount, str) and self.amount.isalpha():
            raise BadInput(
                "word_after_spell",
                '"{typed}" is not an amount. If it is part of the spell\'s name, put the whole name in quotes.'
                " If it is who the spell is for, give it with {field.on}.",
                typed=shortened(self.amount),
            )
        common, caster, targets = draft.acting(self, self.who, self.on)
        rules = draft.meets((common["at"], common["order"])).rules
        slot = self._slot()
        name, entry = self._looked_up(rules, slot)
        if slot in SLOTS[: max((entry.spell_level or 0) - 1, 0)]:
            raise BadInput(
                "slot_too_low", "{name} needs a slot of level {level} or higher.", name=name, level=entry.spell_level
            )
        fields = self.effect_fields(draft, rules, name, entry)
        if self.concentration and fields["minutes"] == 0:
            fields["minutes"] = None
        if self.lifts or entry.ends_one_of:
            bearers = [each for each in draft.named_in(common) if each.key in targets]
            fields["ends_one_of"] = self._lifted(name, entry, bearers, rules)
        return events.Cast(
            **common,
            **fields,
            actor=caster,
            on=targets,
            slot=slot,
            spell_level=entry.spell_level,
            concentration=self.concentration or entry.concentration,
            per_slot=entry.per_slot,
            hours_by_slot=entry.hours_by_slot if self.duration is None and not self.until else (),
            school=entry.school,
        )

    def _slot(self) -> str:
        typed = "" if self.slot is None else caseless(str(self.slot))
        if typed in (WITHOUT_SLOT.value, *WITHOUT_SLOT.words):
            return NO_SLOT
        if (slot := slot_named(typed) or slot_named(f"slot{typed}")) or not typed:
            return slot or ""
        raise BadInput(
            "bad_slot", '"{typed}" is no slot. Give a level from 1 to 9, pact or none.', typed=shortened(typed)
        )

    def _looked_up(self, rules: RuleSet, slot: str) -> tuple[str, KnownEffect]:
        typed, known, spelled = name_from(self.name), catalogue(rules), effect_spellings(rules)
        spells = spell_spellings(rules)
        whole_names = {word: name for word, name in spelled.items() if plain_name(word) == plain_name(typed)}
        name = one_named(typed, whole_names or spells) if whole_names or named_by(typed, spells) else ""
        if name and (slot or known[name].spell_level is not None):
            return name, known[name]
        if slot:
            is_lasting = self.has_own_terms or self.concentration
            return typed, KnownEffect(minutes=None if is_lasting else 0, hp_at_once="amount" * bool(self.amount))
        if not name and (close := close_names(typed, spells)):
            raise BadInput(
                "unknown_spell",
                'The ledger does not know the spell "{typed}". Did you mean {choices}? If not, give {field.slot}.',
                typed=shortened(typed),
                choices=", ".join(close),
            )
        raise BadInput(
            "unknown_spell",
            'The ledger does not know the spell "{typed}". Give {field.slot}, and it counts that slot.',
            typed=shortened(typed),
        )

    def _lifted(self, name: str, entry: KnownEffect, bearers: list[state.Character], rules: RuleSet) -> tuple[str, ...]:
        """What it may end, of which it ends the first that each has. Where that would be a guess, the GM chooses."""
        if not entry.ends_one_of:
            raise BadInput(
                "lifts_nothing", "{name} has no choice of what it lifts. Leave {field.lifts} out.", name=name
            )
        if self.lifts:
            words = AFFLICTION_WORDS | effect_spellings(rules) | {each: each for each in entry.ends_one_of}
            return (choose(self.lifts, {word: each for word, each in words.items() if each in entry.ends_one_of}),)
        for bearer in bearers:
            if len(ailments := ailments_among(bearer, entry.ends_one_of)) > 1:
                raise BadInput(
                    "lifts_which",
                    "{name} lifts one thing, and they have several. Say which, with {field.lifts}.",
                    remedies=[replace(self, lifts=each, typed="") for each in ailments],
                    name=name,
                )
        return entry.ends_one_of

    @classmethod
    def retyped(cls, fact: events.Effect, info: CampaignInfo) -> dict[str, Any]:
        assert isinstance(fact, events.Cast)
        known, fields = catalogue(info.rules).get(fact.name) or KnownEffect(), super().retyped(fact, info)
        if fact.minutes == 0:
            fields |= {"duration": None, "until": ""}
        return fields | {
            "who": (info.name(fact.actor),),
            "on": "" if fact.on == (fact.actor,) else tuple(map(info.name, events.targets_of(fact))),
            "slot": fact.slot.removeprefix("slot") or None,
            "concentration": fact.concentration and not known.concentration,
            "lifts": fact.ends_one_of[0] if len(fact.ends_one_of) == 1 < len(known.ends_one_of) else "",
        }
