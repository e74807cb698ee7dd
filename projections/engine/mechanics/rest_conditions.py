"""Whether a rest counts for one character, and as which kind."""

from ledger.clock import DAY
from projections.engine.effect_stacking import does_without
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.effects_in_rests import effects_counting, is_unsafe, minutes_needed
from projections.engine.mechanics.rest_limits import earliest_end, last_end_of, limit_users, minutes_saved
from projections.engine.rules.formulas import mentions
from projections.engine.rules.model import OVERNIGHT_MINUTES, RestKind, RuleSet
from projections.engine.state import Character, Disturbance, Obstacle, OngoingSpan


def judge(
    game: MechanicContext, character: Character, span: OngoingSpan, asked: RestKind, watch: int
) -> tuple[RestKind | None, Obstacle | None]:
    """The kind that counts, and what kept it from being the one asked for; or None, and what stops it."""
    if asked.tries_first and span.due - span.period_start >= game.rules.rests[asked.tries_first].minutes:
        longer, _ = _first_that_fits(game, character, span, game.rules.rests[asked.tries_first], watch)
        if longer:
            return longer, None
    if span.forced:
        return asked, None
    return _first_that_fits(game, character, span, asked, watch)


def _first_that_fits(
    game: MechanicContext, character: Character, span: OngoingSpan, kind: RestKind, watch: int
) -> tuple[RestKind | None, Obstacle | None]:
    first = None
    # Bounded, because a stored rule set may not have been checked for circles.
    for _ in game.rules.rests:
        obstacle = _obstacle(game, character, span, kind, watch)
        if obstacle is None:
            return kind, first
        first = first or obstacle
        if kind.interrupted_counts_as and obstacle.code == "strain":
            lesser = game.rules.rests[kind.interrupted_counts_as]
            if _rested_before_interruption(character, span, lesser):
                return lesser, first
        if kind.falls_back_to is None:
            return None, first if first.code == obstacle.code else obstacle
        kind = game.rules.rests[kind.falls_back_to]
    return None, first


def _obstacle(
    game: MechanicContext, character: Character, span: OngoingSpan, kind: RestKind, watch: int
) -> Obstacle | None:
    end = span.due
    length = usual = kind.minutes
    if kind.quick_minutes and last_end_of(character, kind) <= end - DAY:
        length = usual = kind.quick_minutes
    is_unusual = character.trance or character.effects or span.effect_changes
    if is_unusual:
        length = min(length, minutes_needed(character, kind, span))
    if end - span.period_start < length:
        return Obstacle("too_short", kind.name, minutes=length)
    if (span.unsafe or span.in_armor) and (obstacle := setting_obstacle(character, span, kind)):
        return obstacle
    opens = end - length
    if span.disturbances and (strains := breaking_strain(character, span, kind, opens)):
        earliest = _earliest_opening(character, span, kind, opens)
        resumed = _resumed_window(character, span, kind, earliest)
        if resumed is None:
            entries = tuple(dict.fromkeys(strain.entry for strain in strains))
            outlasted_at = _outlasted_at(minutes_needed(character, kind, span), kind, strains, earliest, end)
            return Obstacle("strain", kind.name, entries, _total(strains, opens, end), outlasted_at)
        opens = resumed
    if kind.needs_hp and (character.down_since is not None or span.disturbances) and was_down(character, span, opens):
        return Obstacle("no_hp", kind.name, at=opens)
    if watch and kind.overnight and (most := _watch_allowed(game, character, span, kind)) is not None:
        # Of the usual length: a trance frees hours for a watch or ends the rest early, and not both.
        allowed = most + end - span.period_start - usual
        if watch > allowed:
            return Obstacle("long_watch", kind.name, minutes=max(allowed, 0), at=end + watch - allowed)
    if span.estimated:
        return None
    if character.rested_until > opens:
        return Obstacle("overlap", kind.name, (character.rests[-1][2],), at=character.rested_until + length)
    if kind.follows_strain and game.state.last_strain < character.rested_until:
        return Obstacle("no_strain", kind.name)
    limit = kind.limit
    saved = minutes_saved(character, kind) if is_unusual and span.revised else 0
    if limit and len(users := limit_users(character, kind, end + saved)) >= limit.count:
        allowed_end = earliest_end(character, kind, end, counts_trance=span.revised)
        entries = tuple(dict.fromkeys(entry for _, _, entry in users))
        if allowed_end is None:
            return Obstacle("needs_sleep", kind.name, entries, game.rules.sleep.renewing_minutes)
        return Obstacle("limit", kind.name, entries, limit.minutes - saved, allowed_end - (end - span.period_start))
    return None


def _watch_allowed(game: MechanicContext, character: Character, span: OngoingSpan, kind: RestKind) -> int | None:
    """The watch that a night of the usual length allows them. None for someone who needs no sleep."""
    effects, sleep = effects_counting(character, span, kind), game.rules.sleep
    if does_without(character, "sleep", effects):
        return None
    usual = sleep.watch_trance_minutes if character.trance else sleep.watch_minutes
    return max([usual, *(effect.terms.watch_minutes for effect in effects)])


def setting_obstacle(character: Character, span: OngoingSpan, kind: RestKind) -> Obstacle | None:
    if kind.needs_safety and is_unsafe(character, span, kind):
        return Obstacle("unsafe", kind.name)
    if kind.forbids_armor and character.key in span.in_armor:
        return Obstacle("in_armor", kind.name)
    return None


def was_down(character: Character, span: OngoingSpan, minute: int) -> bool:
    if character.down_since is not None and character.down_since <= minute:
        return True
    return any(d.what == "down" and d.who == character.key and d.start <= minute < d.end for d in span.disturbances)


def breaking_strain(character: Character, span: OngoingSpan, kind: RestKind, opens: int) -> list[Disturbance]:
    """The strain since `opens`, if it is enough to break this kind of rest."""
    strains = _strains(character, span, opens)
    fought = kind.broken_by_fight and any(strain.what != "effort" for strain in strains)
    return strains if fought or _total(strains, opens, span.due) >= kind.breaking_strain_minutes else []


def _strains(character: Character, span: OngoingSpan, opens: int) -> list[Disturbance]:
    # Both comparisons are strict, so a hit in the opening or the closing minute is outside.
    return [
        strain
        for strain in span.disturbances
        if strain.who == character.key
        and strain.what in ("effort", "fight", "spell")
        and strain.end > opens
        and strain.start < span.due
    ]


def _total(strains: list[Disturbance], opens: int, end: int) -> int:
    return sum(min(strain.end, end) - max(strain.start, opens) for strain in strains)


def _resumed_length(length: int, kind: RestKind, strains: list[Disturbance], opens: int, end: int) -> int:
    """How long a rest that can be resumed must last, given these interruptions."""
    interruptions, fighting_until = 0, -1
    for fight in (strain for strain in strains if strain.what != "effort"):
        # The hits of one fight are one interruption.
        interruptions += fight.start > fighting_until
        fighting_until = max(fighting_until, fight.end)
    effort = _total([strain for strain in strains if strain.what == "effort"], opens, end)
    if effort and effort >= kind.breaking_strain_minutes:
        return length + effort + (interruptions + 1) * (kind.resume_minutes or 0)
    return length + interruptions * (kind.resume_minutes or 0)


def _earliest_opening(character: Character, span: OngoingSpan, kind: RestKind, opens: int) -> int:
    """How far back a resumed rest may reach: to its start, or to when its limit first let it begin."""
    start, length = span.period_start, minutes_needed(character, kind, span)
    if not span.revised or span.estimated:
        return start
    allowed_end = earliest_end(character, kind, start + length)
    # Where even the usual window is too early, the limit is left to say so.
    return start if allowed_end is None or allowed_end - length > opens else allowed_end - length


def _resumed_window(character: Character, span: OngoingSpan, kind: RestKind, earliest: int) -> int | None:
    if kind.resume_minutes is None:
        return None
    length = minutes_needed(character, kind, span)
    opens = span.due - length
    while opens >= earliest:
        needed = span.due - _resumed_length(length, kind, _strains(character, span, opens), opens, span.due)
        if needed >= opens:
            return opens
        opens = needed
    return None


def _outlasted_at(length: int, kind: RestKind, strains: list[Disturbance], opens: int, end: int) -> int:
    """An end at which this rest would count despite the strain."""
    afresh = max(strain.end for strain in strains) + length
    if kind.resume_minutes is None:
        return afresh
    return min(afresh, opens + _resumed_length(length, kind, strains, opens, end))


def _rested_before_interruption(character: Character, span: OngoingSpan, lesser: RestKind) -> bool:
    start = span.period_start
    first_strain = min(strain.start for strain in _strains(character, span, start))
    opens = max(start, character.rested_until)
    down = lesser.needs_hp and was_down(character, span, opens)
    return first_strain - opens >= lesser.minutes and not down


def may_be_a_night(game: MechanicContext, kind: RestKind, minutes: int) -> bool:
    return kind.overnight or (minutes >= OVERNIGHT_MINUTES and kind.tries_first in game.rules.rests)


def safety_matters(rules: RuleSet, kind: RestKind, minutes: int) -> bool:
    """Whether a rest of this kind and length gives something else in an unsafe place."""
    longer = rules.rests.get(kind.tries_first or "")
    kinds = [kind, rules.rests.get(kind.each_day or ""), longer if longer and minutes >= longer.minutes else None]
    return any(
        each.needs_safety
        or any(
            mentions(formula, "safe")
            for formula in (each.exhaustion_gain, each.exhaustion_relief, each.hp, each.dice, each.spend)
        )
        for each in kinds
        if each
    )
