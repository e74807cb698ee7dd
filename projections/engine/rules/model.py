"""What a rule set can say. docs/reference/house-rules.md describes each key.

A resolved rule set is stored in the entry that adopts it, so a default here can never change.
"""

from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from ledger import limits
from ledger.clock import DAY, LONGEST_MINUTES
from ledger.events import EffectTerms, Formula, RestLength, ShortName, SpellLevel, TermAmount

Minutes = Annotated[int, Meta(ge=0, le=LONGEST_MINUTES)]
Length = Annotated[int, Meta(ge=1, le=LONGEST_MINUTES)]
Small = Annotated[int, Meta(ge=0, le=100)]
Quantity = Annotated[float, Meta(gt=0, le=1000)]

OVERNIGHT_MINUTES = 480
DEADLY_EXHAUSTION = 6
_LEAST_CONCENTRATION_DC = 10
_HIGHEST_CONCENTRATION_DC = {"2024": 30}


class RulesSection(Struct, frozen=True, eq=False, forbid_unknown_fields=True, omit_defaults=True):
    """The base of a rule set's sections.

    They are hashed by identity, which makes them cheap keys for memoised formulas.
    """


class Limit(RulesSection, frozen=True, eq=False):
    count: Annotated[int, Meta(ge=1, le=100)]
    minutes: Length = DAY
    renewed_by_sleep: bool = False
    shared_with: tuple[str, ...] = ()


class RestKind(RulesSection, frozen=True, eq=False):
    minutes: Length
    name: str = ""
    aliases: tuple[str, ...] = ()
    quick_minutes: Length | None = None
    trance_minutes: Length | None = None
    limit: Limit | None = None

    needs_hp: bool = False
    needs_safety: bool = False
    forbids_armor: bool = False
    follows_strain: bool = False
    breaking_strain_minutes: Minutes = 0
    broken_by_fight: bool = False
    resume_minutes: Length | None = None

    falls_back_to: str | None = None
    interrupted_counts_as: str | None = None
    tries_first: str | None = None
    each_day: str | None = None

    exhaustion_gain: Formula = "0"
    exhaustion_relief: Formula = "0"
    hp: Formula = "0"
    dice: Formula = "0"
    spend: Formula = "0"
    spare_dice: bool = True
    bloodied_cap: bool = False
    uses_kit: bool = False
    abilities: Literal["none", "short", "all"] = "none"
    ends_drains: Literal["none", "ordinary", "all"] = "none"
    closes_wounds: bool = False
    injury_days: Small = 0
    convalescence: bool = False

    @property
    def overnight(self) -> bool:
        return self.minutes >= OVERNIGHT_MINUTES

    @property
    def daily(self) -> bool:
        return self.minutes >= DAY

    @property
    def counts_as(self) -> RestLength | None:
        """Whether it is a short or a long rest for features, which goes by the abilities that it restores."""
        return None if self.abilities == "none" else "short" if self.abilities == "short" else "long"

    def minutes_for(self, trance: bool) -> int:
        """How long this rest takes.

        Trance never lengthens a rest, nor shortens one of whole days, whatever a house rule has inherited.
        """
        if trance and self.trance_minutes and not self.daily:
            return min(self.trance_minutes, self.minutes)
        return self.minutes


class SleepRules(RulesSection, frozen=True, eq=False):
    saves: bool = True
    first_save_minutes: Length = DAY
    save_every_minutes: Annotated[int, Meta(ge=60, le=LONGEST_MINUTES)] = DAY
    first_dc: Small = 10
    dc_step: Small = 5
    failed_save_levels: Formula = "1"
    restful_minutes: Length = 360
    restful_trance_minutes: Length = 240
    renewing_minutes: Length = 180
    watch_minutes: Minutes = 120
    watch_trance_minutes: Minutes = 240
    sleep_in_minutes: Minutes = 180


class SustenanceRules(RulesSection, frozen=True, eq=False):
    food: Quantity = 1
    water: Quantity = 8
    reckons_nights: bool = True
    reckon_gap_minutes: Minutes = 0
    lifted_together: bool = True
    thirst_levels: Formula = "0"
    thirst_save_dc: Formula = "0"
    thirst_save_levels: Formula = "1"
    hungry_days: Formula = "0"
    hunger_levels: Formula = "0"
    hunger_save_dc: Formula = "0"
    hunger_save_levels: Formula = "1"


class KnownEffect(EffectTerms):
    """An entry of the catalogue."""

    russian: Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] = ""
    spends: Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] = ""
    asks_type: bool = False
    condition: bool = False
    unwelcome: bool = False
    from_level: Small = 0
    amount_uses_it: bool = False
    offered_faces: Formula = ""
    offered_to: Formula = ""
    restores: Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] = ""
    restores_up_to: Formula = ""
    highest_slot: Small = 0
    spell_level: SpellLevel | None = None
    concentration: bool = False
    per_slot: TermAmount = 0
    hours_by_slot: Annotated[tuple[Small, ...], Meta(max_length=limits.SLOT_LEVELS)] = ()
    school: ShortName = ""
    on_sheets: tuple[ShortName, ...] = ()


class RuleSet(RulesSection, frozen=True, eq=False):
    name: Annotated[str, Meta(min_length=1, max_length=limits.NAME_CHARACTERS)]
    rests: Annotated[dict[str, RestKind], Meta(min_length=1, max_length=limits.KINDS_OF_REST)]
    downtime: str
    title: str = ""
    options_in_use: tuple[str, ...] = ()
    sleep: SleepRules = SleepRules()
    sustenance: SustenanceRules = SustenanceRules()
    exhaustion_effects: tuple[str, ...] = ()
    max_hp_halved_from: Small = 0
    least_die_healing: Small = 0
    stable_minutes: Length = 240
    absorbed_hit_fails_save: bool = False
    revival_relief: Small = 1
    rulings: dict[str, str] = {}
    main_ruling: str = ""
    edition: Literal["2014", "2024"] | None = None
    effects: dict[str, KnownEffect] = {}

    def __post_init__(self) -> None:
        if self.edition is None:
            force_setattr(self, "edition", self._likeliest_edition())
        # Stored JSON has sorted keys, so the order comes from the rests themselves: least first.
        lesser = {kind.falls_back_to for kind in self.rests.values()}
        for name in sorted(self.rests, key=lambda name: (self.rests[name].minutes, name not in lesser, name)):
            self.rests[name] = self.rests.pop(name)

    def _likeliest_edition(self) -> str:
        """Guesses the edition of a set that does not say, as none in format 1 does.

        A house rule may have changed some marks.
        """
        marks_of_2024 = [
            self.least_die_healing > 0,
            self.max_hp_halved_from == 0,
            not self.sustenance.lifted_together,
            self.sustenance.hunger_save_dc != "0",
            any("d20" in effect for effect in self.exhaustion_effects),
            any(kind.resume_minutes or kind.interrupted_counts_as for kind in self.rests.values()),
            any(kind.trance_minutes for kind in self.rests.values()),
        ]
        return "2024" if sum(marks_of_2024) * 2 > len(marks_of_2024) else "2014"

    @property
    def armor_means_heavy(self) -> bool:
        """Whether only heavy armour counts, as it is wherever armour rules out a kind of rest."""
        return any(kind.forbids_armor for kind in self.rests.values())

    def longest_that_fits(self, minutes: int) -> RestKind | None:
        """The longest kind of rest that fits in this time, to stand in for a kind that these rules lack."""
        fitting = [
            kind for kind in self.rests.values() if kind.minutes <= minutes and not (kind.daily and minutes % DAY)
        ]
        return max(reversed(fitting), key=lambda kind: kind.minutes, default=None)


def concentration_dc(rules: RuleSet, damage: int) -> int:
    """The DC of the save by which a caster who takes this damage keeps their spell."""
    dc = max(damage // 2, _LEAST_CONCENTRATION_DC)
    return min(dc, _HIGHEST_CONCENTRATION_DC.get(str(rules.edition), dc))


def rule_set_of(stored: dict[str, Any]) -> RuleSet:
    return _decoded(msgspec.json.encode(stored))


@lru_cache(maxsize=16)
def _decoded(json: bytes) -> RuleSet:
    return msgspec.json.decode(json, type=RuleSet)
