"""Who is in the party, what their sheets say, and values that are set, claimed or observed."""

from ledger import events
from ledger.name_matching import caseless
from projections.engine.damage_types import DEFENCES, EVERY_TYPE
from projections.engine.effect_stacking import modifier_of, set_constitution
from projections.engine.handler_registry import for_campaign, for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.abilities import follow_sheet, set_uses, uses_left
from projections.engine.mechanics.effects import follow_features
from projections.engine.mechanics.exhaustion import shift_exhaustion
from projections.engine.mechanics.hit_dice import shift_dice
from projections.engine.mechanics.hit_points import refresh_maximum, set_death_saves, set_hp, set_temp_hp
from projections.engine.mechanics.places import newcomers_place
from projections.engine.mechanics.revival import bring_back
from projections.engine.mechanics.sleep import restart_clock, skip_passed_marks
from projections.engine.state import Character

# Setting one of these has further effects. Any other value only takes its new number.
_SET_BY_OWN_RULES = ("exhaustion", "hp", "death_successes", "death_failures", "temp_hp", "hd")


@for_campaign(events.Join)
def join(game: MechanicContext, arrival: events.Join) -> None:
    for key in arrival.who:
        character = game.state.characters.get(key)
        if character is None and arrival.dice and arrival.max_hp:
            character = Character(key, key, game.entry, game.minute, game.minute, game.entry)
            character.place = newcomers_place(game.state)
            game.state.characters[key] = character
            game.changed(character, "exhaustion", 0, 0, "joined")
            game.changed(character, "temp_hp", 0, 0, "joined")
            restart_clock(game, character, "joined")
            _apply_sheet(game, character, arrival, "joined")
        elif character is None:
            game.reject(key, "not_joined")
        elif arrival.dice or character.left_at is None:
            game.reject(key, "already_here")
        else:
            _resume(game, character, game.minute - character.left_at)
    game.reset_alarms()


def _resume(game: MechanicContext, character: Character, minutes_away: int) -> None:
    character.left_at = None
    character.busy_until, character.last_entry = max(character.busy_until, game.minute), game.entry
    if character.life != "dead":
        character.awake_since += minutes_away
    if character.waking:
        character.waking = (character.waking[0] + minutes_away, character.waking[1])
    game.tell(character.key, "returned")


@for_each(events.Leave, dead_too=True, away_too=True)
def leave(game: MechanicContext, character: Character, _: events.Leave) -> None:
    if character.left_at is None:
        character.left_at = game.minute
        game.tell(character.key, "left")


@for_each(events.Sheet, dead_too=True, away_too=True)
def change_sheet(game: MechanicContext, character: Character, sheet: events.Sheet) -> None:
    if sheet.max_hp_change and sheet.max_hp is None and character.sheet_max_hp + sheet.max_hp_change < 1:
        game.reject(character.key, "no_maximum_left", sheet=character.sheet_max_hp, amount=-sheet.max_hp_change)
    else:
        _apply_sheet(game, character, sheet, "sheet")


def _apply_sheet(game: MechanicContext, character: Character, sheet: events.Sheet, rule: str) -> None:
    if sheet.name and sheet.name != character.name:
        if rule == "sheet":
            game.tell(character.key, "renamed", old=character.name, new=sheet.name)
        character.name = sheet.name
    # A level gained in the same entry counts for the maximum, as in the SRD's example.
    character.level = sum(count for count, _ in sheet.dice) if sheet.dice else character.level
    character.classes = character.classes if sheet.classes is None else dict(sheet.classes)
    old_score = character.con_score - character.con_bonus
    score = sheet.con or old_score
    if score != old_score and rule == "sheet":
        game.tell(character.key, "con_changed", old_score=old_score, score=score)
    set_constitution(character, score)
    maximum = _new_maximum(game, character, sheet, modifier_of(score) - modifier_of(old_score))
    if maximum is not None or character.effects:
        before, character.sheet_max_hp = character.max_hp, maximum or character.sheet_max_hp
        refresh_maximum(game, character, rule)
        if character.max_hp > before and character.life == "up":
            set_hp(game, character, character.hp + character.max_hp - before, rule)
    if sheet.dice is not None:
        _resize_pools(game, character, {faces: count for count, faces in sheet.dice}, rule)
    if sheet.trance is not None:
        character.trance = sheet.trance
    if sheet.companion is not None:
        character.companion = sheet.companion
    if sheet.die_bonus is not None:
        character.die_bonus = sheet.die_bonus
    if sheet.hp_per_level is not None:
        character.hp_per_level = sheet.hp_per_level
    if sheet.hp_per_class_level is not None:
        character.hp_per_class_level = dict(sheet.hp_per_class_level)
    for trait in DEFENCES:
        if (kinds := getattr(sheet, trait)) is not None:
            _replace_defence(game, character, trait, tuple(map(caseless, kinds)), sheet.all_covers_any_damage)
    if sheet.needs_no is not None:
        if "sleep" in character.needs_no and "sleep" not in sheet.needs_no:
            skip_passed_marks(game, character)
        character.needs_no = sheet.needs_no
    follow_sheet(game, character, sheet)
    follow_features(game, character, sheet)


def _new_maximum(game: MechanicContext, character: Character, sheet: events.Sheet, modifier_change: int) -> int | None:
    if sheet.max_hp is not None:
        return sheet.max_hp
    if sheet.max_hp_change is not None:
        return character.sheet_max_hp + sheet.max_hp_change
    if not (modifier_change and sheet.con_moves_maximum):
        return None
    game.tell(character.key, "con_moved_maximum", change=modifier_change, level=character.level)
    return max(character.sheet_max_hp + modifier_change * character.level, 1)


def _replace_defence(
    game: MechanicContext, character: Character, trait: str, kinds: tuple[str, ...], all_covers: bool
) -> None:
    blanket = all_covers and EVERY_TYPE in kinds
    if not blanket and (lost := [kind for kind in getattr(character, trait) if kind not in kinds]):
        game.tell(character.key, "defence_replaced", trait=trait, lost=lost)
    setattr(character, trait, kinds)
    others = tuple(other for other in character.blanket_defences if other != trait)
    character.blanket_defences = (*others, trait) if blanket else others


def _resize_pools(game: MechanicContext, character: Character, pools: dict[int, int], rule: str) -> None:
    before = character.hd
    pools = dict(sorted(pools.items(), reverse=True))
    character.held = {
        faces: min(character.held.get(faces, 0) + max(count - character.dice.get(faces, 0), 0), count)
        for faces, count in pools.items()
    }
    character.dice = pools
    character.level, character.hd = sum(pools.values()), sum(character.held.values())
    game.changed(character, "hd", before, character.hd, rule)


@for_each(events.Set, away_too=True)
def set_values(game: MechanicContext, character: Character, event: events.Set) -> None:
    values = event.values
    # Dice spent now would go to the end of their rest, before this; so they are no longer offered.
    character.allowance = None
    # First, because it moves the maximum that the HP must fit under.
    if "exhaustion" in values:
        shift_exhaustion(game, character, values["exhaustion"] - character.exhaustion, "set")
    if "hp" in values and character.life != "dead":
        set_hp(game, character, values["hp"], "set")
    if "death_successes" in values or "death_failures" in values:
        set_death_saves(game, character, values.get("death_successes"), values.get("death_failures"))
    if "temp_hp" in values:
        set_temp_hp(game, character, values["temp_hp"], "set")
    if "hd" in values:
        before = character.hd
        shift_dice(character, values["hd"] - before)
        game.changed(character, "hd", before, character.hd, "set", asked=values["hd"])
    for count, faces in event.dice:
        if faces not in character.dice:
            game.reject(character.key, "no_such_pool", faces=faces)
            continue
        before, character.held[faces] = character.hd, min(count, character.dice[faces])
        character.hd = sum(character.held.values())
        game.changed(character, "hd", before, character.hd, "set")
    for value, amount in values.items():
        if value not in _SET_BY_OWN_RULES:
            game.changed(character, value, getattr(character, value), amount, "set")
            setattr(character, value, amount)
    for name, left in event.left.items():
        set_uses(game, character, name, left)


@for_each(events.Claim, dead_too=True, away_too=True)
def check_claim(game: MechanicContext, character: Character, claim: events.Claim) -> None:
    stated = [(value, "", claimed, getattr(character, value)) for value, claimed in claim.values.items()]
    counted = [("uses", name, claimed, uses_left(character, name)) for name, claimed in claim.left.items()]
    for value, name, claimed, actual in [*stated, *counted]:
        data = {"value": value, "claimed": claimed} | ({"name": name} if name else {})
        if actual == claimed:
            game.tell(character.key, "claim_holds", **data)
        else:
            game.object_to(character.key, "claim_fails", actual=actual, **data)


@for_each(events.Observed, dead_too=True, away_too=True)
def follow_log(game: MechanicContext, character: Character, seen: events.Observed) -> None:
    for value, logged in seen.values.items():
        if logged == (actual := getattr(character, value)):
            continue
        game.object_to(character.key, "unexplained", value=value, claimed=logged, actual=actual)
        if value == "temp_hp":
            set_temp_hp(game, character, logged, "observed")
            continue
        if character.life == "dead":
            bring_back(game, character, 0)
        set_hp(game, character, logged, "observed")
