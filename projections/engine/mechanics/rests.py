"""The end of a rest, or of one of its days: each character is judged alone."""

from msgspec import to_builtins

from ledger.clock import DAY
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.effects_in_rests import effects_counting
from projections.engine.mechanics.food_and_water import eat, provisions, reckon, tally_for
from projections.engine.mechanics.hit_dice import offer_dice
from projections.engine.mechanics.rest_conditions import breaking_strain, judge, setting_obstacle, was_down
from projections.engine.mechanics.rest_effects import recover, suffer_failed_night
from projections.engine.mechanics.rest_limits import limit_users, use_limit
from projections.engine.mechanics.sleep import credit_sleep, minutes_awake_in
from projections.engine.rules.model import OVERNIGHT_MINUTES, RestKind, RuleSet
from projections.engine.state import Character, HitDiceAllowance, Obstacle, OngoingSpan, RestProgress


def kind_asked(rules: RuleSet, name: str, minutes: int) -> RestKind | None:
    """The kind of rest that an entry asks for under these rules. No name means downtime."""
    return rules.rests.get(name or rules.downtime) or rules.longest_that_fits(minutes)


def end_period(game: MechanicContext, span: OngoingSpan) -> None:
    rules = game.rules
    whole = kind_asked(rules, span.kind, span.end - span.start)
    asked = rules.rests[whole.each_day] if whole and whole.each_day else whole
    characters = game.state.characters
    obstacle: Obstacle | None
    if span.healers and asked:
        span.untended = _without_healer(game, span, asked)
    for key in span.who:
        character = characters[key]
        if character.life == "dead" or character.left_at is not None:
            kind, obstacle, dice = None, Obstacle(character.absence, span.kind), 0
        elif asked is None:
            kind, obstacle, dice = None, Obstacle("no_such_rest", span.kind), 0
        else:
            kind, obstacle, dice = _rest(game, character, span, asked)

        if span.daily or obstacle or span.forced:
            progress = span.progress.get(key) or span.progress.setdefault(key, RestProgress())
            _tally(progress, kind, obstacle)
            if whole and whole.each_day and character.takes_part:
                _extend_streak(game, character, span, whole, progress, dice)
            if span.keeps_spare_dice:
                _keep_spare_dice(character, span, progress)
            if span.due == span.end:
                _conclude(game, character, span, whole, progress)
        if game.keeps_steps and span.due == span.end and _dice_of_tonight(character, span):
            offer_dice(game, character)


def _without_healer(game: MechanicContext, span: OngoingSpan, asked: RestKind) -> tuple[str, ...]:
    """The patients who have no healer in their group who was up as the night began, and is up and present now."""
    characters = game.state.characters
    opens = max(span.period_start, span.due - max(asked.minutes, OVERNIGHT_MINUTES))
    healers = (characters[key] for key in span.healers if key in characters)
    groups = {
        healer.group
        for healer in healers
        if healer.life == "up" and healer.left_at is None and not was_down(healer, span, opens)
    }
    return tuple(key for key in span.tended if key in characters and characters[key].group not in groups)


def _rest(
    game: MechanicContext, character: Character, span: OngoingSpan, asked: RestKind
) -> tuple[RestKind | None, Obstacle | None, int]:
    watch = minutes_awake_in(span, character) if span.watch or span.disturbances else 0
    kind, obstacle = judge(game, character, span, asked, watch)
    food: float = 0
    water: float = 0
    if asked.minutes >= OVERNIGHT_MINUTES or (kind and kind.minutes >= OVERNIGHT_MINUTES):
        needs = game.rules.sustenance
        reckoned = needs.reckons_nights and span.due - character.reckoned_at >= needs.reckon_gap_minutes
        if kind or reckoned:
            food, water = provisions(game, character, span, kind or asked)
        character.marched = 0
        credit_sleep(game, character, span.due - span.period_start - watch)
        if reckoned:
            reckon(game, character, food, water)
        elif kind is None and span.revised and not needs.reckons_nights:
            # Only the rests' own formulas judge hunger here, and to fail a night must not be a way round it.
            had = provisions(game, character, span, asked, uses_up=False)
            suffer_failed_night(game, character, span, _least_night(game.rules, asked), *had)
    elif span.food or span.water:
        eat(
            game,
            character,
            span.food or 0,
            span.water or 0,
            tally_for(character, span, effects_counting(character, span, asked)),
        )
    if kind is None:
        return None, obstacle, 0
    use_limit(game.rules, character, kind, span.due, span.entry)
    return (
        kind,
        obstacle,
        recover(game, character, span, kind, food, water) if character.life != "dead" else 0,
    )


def _least_night(rules: RuleSet, kind: RestKind) -> RestKind:
    """The last overnight kind that this one falls back to, or else itself."""
    # Bounded, because a stored rule set may not have been checked for circles.
    for _ in rules.rests:
        lesser = rules.rests.get(kind.falls_back_to or "")
        if lesser and lesser.overnight:
            kind = lesser
    return kind


def _dice_of_tonight(character: Character, span: OngoingSpan) -> HitDiceAllowance | None:
    allowance = character.allowance
    return allowance if allowance and allowance.rest == span.entry and allowance.at == span.due else None


def _keep_spare_dice(character: Character, span: OngoingSpan, progress: RestProgress) -> None:
    """Those of every night may be spent at the end, even if the last night does not count."""
    tonight = _dice_of_tonight(character, span)
    if span.due < span.end:
        progress.spare_dice += tonight.spare if tonight else 0
    elif progress.spare_dice and character.takes_part:
        if character.allowance and not tonight and character.allowance.at == span.due:
            character.tied_allowances += (character.allowance,)
        character.allowance = allowance = tonight or HitDiceAllowance(
            span.entry, span.due, character.rests[-1][1], 0, 0, None
        )
        allowance.dice += progress.spare_dice
        allowance.spare += progress.spare_dice


def _tally(progress: RestProgress, kind: RestKind | None, obstacle: Obstacle | None) -> None:
    if kind is None:
        progress.failed += 1
        progress.obstacle = progress.obstacle or obstacle
        return
    progress.counted += 1
    if obstacle:
        _fall_back(progress, kind.name, obstacle)


def _fall_back(progress: RestProgress, lesser_kind: str, obstacle: Obstacle) -> None:
    if progress.lesser_because is None:
        progress.lesser_kind, progress.lesser_because = lesser_kind, obstacle


def _extend_streak(
    game: MechanicContext, character: Character, span: OngoingSpan, whole: RestKind, progress: RestProgress, dice: int
) -> None:
    """A rest of several days gives its own effects each time that enough of them have passed unbroken."""
    progress.streak += 1
    progress.streak_dice += dice
    obstacle = None if span.forced else _streak_obstacle(character, span, whole, progress)
    if obstacle:
        _fall_back(progress, whole.each_day or "", obstacle)
        # A hit just as the day began ends the earlier count, and leaves this day whole.
        day_is_whole = obstacle.code == "strain" and not breaking_strain(character, span, whole, span.period_start)
        progress.streak, progress.streak_dice = (1, dice) if day_is_whole else (0, 0)
    elif progress.streak * DAY >= whole.minutes or (span.forced and span.due == span.end and not progress.completed):
        rested_now = character.allowance and character.rested_until == span.due
        spare = character.allowance.spare if character.allowance and rested_now else 0
        use_limit(game.rules, character, whole, span.due, span.entry)
        needs = game.rules.sustenance
        food = needs.food if span.food is None else span.food
        water = needs.water if span.water is None else span.water
        recover(game, character, span, whole, food, water, progress.streak_dice, spare)
        progress.streak = progress.streak_dice = 0
        progress.completed = True


def _streak_obstacle(
    character: Character, span: OngoingSpan, whole: RestKind, progress: RestProgress
) -> Obstacle | None:
    opens = span.period_start - (progress.streak > 1)
    if whole.convalescence and span.revised and minutes_awake_in(span, character):
        return Obstacle("on_watch", whole.name)
    if strains := breaking_strain(character, span, whole, opens):
        return Obstacle("strain", whole.name, tuple(dict.fromkeys(strain.entry for strain in strains)))
    if whole.needs_hp and progress.streak == 1 and was_down(character, span, opens):
        return Obstacle("no_hp", whole.name, at=opens)
    limit = whole.limit
    if limit and not span.estimated and progress.streak * DAY >= whole.minutes:
        users = limit_users(character, whole, span.due)
        if len(users) >= limit.count:
            return Obstacle("limit", whole.name, tuple(entry for _, _, entry in users), limit.minutes)
    return setting_obstacle(character, span, whole)


def _conclude(
    game: MechanicContext, character: Character, span: OngoingSpan, whole: RestKind | None, progress: RestProgress
) -> None:
    key = character.key
    if whole and whole.each_day and not progress.completed and not span.downtime:
        _fall_back(progress, whole.each_day, Obstacle("too_short", whole.name, minutes=whole.minutes))
    if obstacle := progress.obstacle:
        data = to_builtins(obstacle) | {"start": span.start}
        del data["code"]
        if progress.counted or progress.completed:
            game.object_to(key, obstacle.code, days=progress.failed, **data)
        else:
            game.reject(key, obstacle.code, **data)
    elif span.forced:
        game.remark(key, "forced")
    if progress.lesser_because and progress.counted:
        because = to_builtins(progress.lesser_because) | {"start": span.start}
        game.remark(key, "fell_back", lesser=progress.lesser_kind, because=because)
    convalesced = progress.completed and whole and whole.convalescence
    if convalesced and any(affliction.kind in ("disease", "poison") for affliction in character.afflictions):
        character.advantage_until = span.end + DAY
        game.tell(key, "advantage", until=character.advantage_until)
