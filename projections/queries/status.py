"""Everyone's state at one moment."""

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.engine.effect_stacking import by_name, does_without
from projections.engine.fold import Fold
from projections.engine.mechanic_context import values_of
from projections.engine.mechanics.afflictions import drained
from projections.engine.mechanics.hit_dice import dice_to_spend
from projections.engine.mechanics.rest_limits import earliest_end, limit_users
from projections.engine.mechanics.saves import levels_at_stake
from projections.engine.mechanics.sleep import awake_minutes, next_dc, next_sleep_save_at
from projections.engine.name_lookup import time_of
from projections.engine.rules.formulas import evaluate, evaluate_exactly
from projections.engine.rules.model import RestKind, RuleSet
from projections.engine.state import Ability, Affliction, Character, CharacterPlace, Effect, Form, Life, SaveDue
from projections.values import VALUES

if TYPE_CHECKING:
    from projections.queries.camps import CampStatus
    from projections.queries.follow_up import FollowUp

_HUNGER_HORIZON_DAYS = 30


class RestStatus(Struct):
    """How one kind of rest stands for a character.

    `left` is None without a limit. `ready` is the earliest start; None if only sleep will help.
    """

    left: int | None
    ready: int | None
    used_by: list[int]


class EffectStatus(Struct):
    """An effect that is on.

    It ends at the minute `until`, or with a short or long `rest`. `spent` says that it waits for a rest to renew it.
    `then` is a weaker one of the same name that outlasts it. With `is_penalty`, the amount lowers the maximum.
    """

    amount: int
    until: int | None
    rest: str | None
    spent: bool
    then: "EffectStatus | None" = None
    is_penalty: bool = False
    # What its ward can still take, and the most.
    ward: tuple[int, int] | None = None
    # The key of the caster whose concentration it needs.
    held_by: str = ""


class CharacterStatus(Struct):
    """One character at one moment."""

    key: str
    name: str
    present: bool
    level: int
    con: int
    hp: int
    max_hp: int
    temp_hp: int
    hd: int
    hit_dice: dict[int, int]
    max_hit_dice: dict[int, int]
    life: Life
    death_successes: int
    death_failures: int
    wakes_at: int | None
    exhaustion: int
    drained: int
    wounds: int
    afflictions: list[Affliction]
    advantage_until: int | None
    # In a rest that gives advantage against disease and poison while it lasts.
    convalescing: bool
    abilities: dict[str, Ability]
    classes: dict[str, int]
    effects: dict[str, EffectStatus]
    form: Form | None
    awake_minutes: int
    hungry_days: float
    saves_due: list[SaveDue]
    rests: dict[str, RestStatus]
    # Hit dice that the rest just ended still allows, and how many of those are spare.
    may_spend: int
    spare_dice: int
    # Whole days of downtime that would bring them level with the others.
    days_behind: int
    # (minute, DC) of the next sleep save, and the levels of exhaustion that failing the next save would cost.
    next_sleep_save: tuple[int, int] | None
    levels_at_stake: int
    # For someone going hungry: more days without food until one costs exhaustion.
    days_until_starving: int | None
    # For the GM: which of their own name and those of their afflictions, abilities and effects the players do not see.
    secret_names: list[str] = []
    companion: bool = False
    place: CharacterPlace | None = None
    # The end of the rest whose dice they may spend.
    dice_offered_at: int | None = None
    minutes_marched: int = 0
    # Their oldest save fell due before a rest, so today's exhaustion does not tell what failing it would come to.
    has_rested_since_save: bool = False
    # For the GM: the afflictions and effects that came by a secret entry, whether or not their names are known.
    secret_causes: list[str] = []
    concentrating: str | None = None
    # The rows of `projections.values` that have no field above, by name.
    other_values: dict[str, Any] = {}

    @property
    def is_in_play(self) -> bool:
        """Whether they are with the party, and not dead."""
        return self.present and self.life != "dead"

    def value(self, name: str) -> Any:
        """The value with this name in `projections.values`."""
        return self.other_values[name] if name in self.other_values else getattr(self, name)


_OTHER_VALUES = [value for value in VALUES if value.name not in CharacterStatus.__struct_fields__]


class PlaceStatus(Struct):
    """Where those in `who` are. It holds their keys, as do `watch` and `in_armor`."""

    entry: int
    name: str
    who: list[str]
    safe: bool
    board: bool
    watch: dict[str, int]
    in_armor: list[str]
    secret: bool


class GroupStatus(Struct):
    """One part of a split party, with its own time. The one whose `name` is empty is typed as `others`."""

    name: str
    who: list[str]
    now: int
    secret: bool


class Status(Struct):
    """The whole party at one moment."""

    info: CampaignInfo
    now: int
    entries: int
    characters: dict[str, CharacterStatus]
    supplies: dict[str, float]
    # For food and water: whole days that they last the party.
    days_left: dict[str, int]
    problems: int
    camps: "list[CampStatus]" = []
    # For the GM: the table's own types of damage, from hits and defences.
    own_types: list[str] = []
    places: list[PlaceStatus] = []
    # The rules ask whether a rest is safe, and nobody's place has been given.
    needs_place: bool = False
    groups: list[GroupStatus] = []
    # For the GM.
    offers: "list[FollowUp]" = []


def status_of(fold: Fold, info: CampaignInfo, entries: int, problems: int, *, own_times: bool = False) -> Status:
    """The status of everyone in a fold. With `own_times`, the fold has each group of a split party at its own time."""
    characters = {}
    for key, character in fold.state.characters.items():
        status = character_status(fold, character, time_of(key, fold.state, info.now) if own_times else info.now)
        status.name = info.name(key)
        characters[status.name] = status
    supplies = fold.state.supplies
    return Status(info, info.now, entries, characters, dict(supplies), _days_left(fold), problems)


def character_status(fold: Fold, character: Character, now: int) -> CharacterStatus:
    rules, c = fold.rules, character
    mark = next_sleep_save_at(rules, c)
    # In a split party, their own clock may stand at the end of a rest while the others have gone on.
    offer = c.allowance
    may_spend = dice_to_spend(c) if offer and offer.at >= min(now, c.busy_until) and c.life != "dead" else 0
    gap = min(now, fold.state.now) - c.busy_until
    camped = any(span.activity == "camp" and c.key in span.who for span in fold.state.ongoing)
    resting = (rules.rests.get(span.kind) for span in fold.state.ongoing if c.key in span.who)
    return CharacterStatus(
        key=c.key,
        name=c.name,
        present=c.left_at is None,
        level=c.level,
        con=c.con_score,
        hp=c.hp,
        max_hp=c.max_hp,
        temp_hp=c.temp_hp,
        hd=c.hd,
        hit_dice=dict(c.held),
        max_hit_dice=dict(c.dice),
        life=c.life,
        death_successes=c.death_successes,
        death_failures=c.death_failures,
        wakes_at=c.waking[0] if c.waking and c.waking[0] > now and c.left_at is None else None,
        exhaustion=c.exhaustion,
        drained=drained(c),
        wounds=c.wounds,
        afflictions=list(c.afflictions),
        advantage_until=c.advantage_until if c.advantage_until and c.advantage_until > now else None,
        convalescing=any(kind and kind.convalescence for kind in resting),
        abilities=dict(c.abilities),
        classes=dict(c.classes),
        effects={group[0].name: _effect_status(group) for group in by_name(c.effects)},
        form=c.form,
        awake_minutes=awake_minutes(c, now),
        hungry_days=c.hungry_days,
        saves_due=list(c.saves),
        rests={name: _rest_status(c, kind, now) for name, kind in rules.rests.items()},
        may_spend=may_spend,
        spare_dice=min(c.allowance.spare, may_spend) if c.allowance else 0,
        days_behind=gap // DAY if gap > DAY and c.takes_part and c.hp and not camped else 0,
        next_sleep_save=None if mark is None or c.sleeps_in_progress else (mark, next_dc(rules, c)),
        levels_at_stake=levels_at_stake(rules, c, c.saves[0].cause if c.saves else "sleep"),
        days_until_starving=_days_until_starving(rules, c) if c.hungry_days and c.takes_part else None,
        companion=c.companion,
        concentrating=c.concentrating,
        place=c.place,
        dice_offered_at=offer.at if offer and may_spend else None,
        minutes_marched=c.marched,
        has_rested_since_save=bool(c.saves) and c.rested_until > c.saves[0].at,
        other_values={value.name: value.of(c) for value in _OTHER_VALUES},
    )


def _effect_status(strongest_first: list[Effect]) -> EffectStatus:
    effect, *weaker = strongest_first
    end = effect.ends_at
    later = [other for other in weaker if end is not None and (other.ends_at is None or other.ends_at > end)]
    then = _effect_status(later) if later else None
    ward = (effect.ward_hp, effect.ward_max_hp) if effect.ward_max_hp else None
    is_penalty = bool(effect.terms.max_penalty)
    return EffectStatus(
        effect.amount,
        end,
        effect.terms.until,
        effect.spent,
        then,
        is_penalty,
        ward,
        effect.caster * effect.concentration,
    )


def _rest_status(character: Character, kind: RestKind, now: int) -> RestStatus:
    if kind.limit is None:
        return RestStatus(None, now, [])
    users = limit_users(character, kind, now + kind.minutes)
    end = earliest_end(character, kind, now + kind.minutes, counts_trance=False)
    ready = None if end is None else end - kind.minutes
    return RestStatus(max(kind.limit.count - len(users), 0), ready, [entry for _, _, entry in users])


def _days_until_starving(rules: RuleSet, character: Character) -> int | None:
    values = values_of(character, 0, rules.sustenance.water)
    for days in range(1, _HUNGER_HORIZON_DAYS):
        values = values._replace(hungry_days=evaluate_exactly(rules.sustenance.hungry_days, values))
        if evaluate(rules.sustenance.hunger_levels, values):
            return days
    return None


def _days_left(fold: Fold) -> dict[str, int]:
    party = [each for each in fold.state.characters.values() if each.takes_part and not each.companion]
    days = {}
    for supply, need in (("food", fold.rules.sustenance.food), ("water", fold.rules.sustenance.water)):
        mouths = sum(not does_without(character, supply) for character in party)
        if mouths and supply in fold.state.supplies:
            days[supply] = int(fold.state.supplies[supply] / (need * mouths))
    return days
