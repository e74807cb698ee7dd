"""How often a kind of rest may be taken."""

from functools import lru_cache

from ledger.clock import DAY
from projections.engine.mechanics.effects_in_rests import minutes_needed
from projections.engine.rules.model import Limit, RestKind, RuleSet
from projections.engine.state import NEVER, Character


def limit_users(character: Character, kind: RestKind, end: int) -> list[tuple[int, str, int]]:
    """The rests that count against one of this kind ending at `end`."""
    limit = kind.limit
    if limit is None:
        return []
    since = character.renewed_at if limit.renewed_by_sleep else end - limit.minutes
    if character.rested_until <= since:
        return []
    name, shared = kind.name, limit.shared_with
    return [rest for rest in character.rests if rest[0] > since and (rest[1] == name or rest[1] in shared)]


def minutes_saved(character: Character, kind: RestKind) -> int:
    """How much sooner their trance or a feature lets this rest end, under rules that count its limit to its start."""
    return kind.minutes - minutes_needed(character, kind) if kind.trance_minutes else 0


def earliest_end(character: Character, kind: RestKind, end: int, *, counts_trance: bool = True) -> int | None:
    """The first end from `end` on that the limit allows; None if only sleep will help."""
    saved = minutes_saved(character, kind) if counts_trance else 0
    users = limit_users(character, kind, end + saved)
    if kind.limit is None or len(users) < kind.limit.count:
        return end
    return None if kind.limit.renewed_by_sleep else users[-kind.limit.count][0] + kind.limit.minutes - saved


def use_limit(rules: RuleSet, character: Character, kind: RestKind, end: int, entry: int) -> None:
    rests = character.rests
    while rests and rests[0][0] <= end - DAY and _forgotten(rules, character, rests[0], end):
        del rests[0]
    rests.append((end, kind.name, entry))
    if character.rested_until != end:
        character.tied_allowances = ()
    elif character.allowance and character.allowance.rest != entry:
        character.tied_allowances += (character.allowance,)
    character.rested_until = end


def _forgotten(rules: RuleSet, character: Character, rest: tuple[int, str, int], now: int) -> bool:
    for limit in _limits_that_count(rules, rest[1]):
        if rest[0] > (character.renewed_at if limit.renewed_by_sleep else now - limit.minutes):
            return False
    return True


@lru_cache(maxsize=256)
def _limits_that_count(rules: RuleSet, name: str) -> list[Limit]:
    limits = {kind.name: kind.limit for kind in rules.rests.values() if kind.limit}
    return [limit for own, limit in limits.items() if name == own or name in limit.shared_with]


def last_end_of(character: Character, kind: RestKind) -> int:
    return next((end for end, name, _ in reversed(character.rests) if name == kind.name), NEVER)
