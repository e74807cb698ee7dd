"""Who is in the party, what their sheets say, and the GM's word on their values."""

from ledger import events
from ledger.text import folded
from projections.mechanics.afflictions import end_drains
from projections.mechanics.exhaustion import shift_exhaustion
from projections.mechanics.hit_dice import shift_dice
from projections.mechanics.hit_points import refresh_maximum, set_hp, set_temp_hp
from projections.mechanics.sleep import restart_clock, skip_passed_marks
from projections.scene import Scene
from projections.state import Character


def join(scene: Scene, arrival: events.Join) -> None:
    for key in arrival.who:
        character = scene.state.characters.get(key)
        if character is None and arrival.dice and arrival.max_hp:
            character = Character(key, key, scene.entry, scene.minute, scene.minute, scene.entry)
            scene.state.characters[key] = character
            scene.changed(character, "exhaustion", 0, 0, "joined")
            scene.changed(character, "temp_hp", 0, 0, "joined")
            restart_clock(scene, character, "joined")
            _apply_sheet(scene, character, arrival, "joined")
        elif character is None:
            scene.reject(key, "not_joined")
        elif arrival.dice or character.left_at is None:
            scene.reject(key, "already_here")
        else:
            _resume(scene, character, scene.minute - character.left_at)
    scene.set_alarm(scene.minute)


def _resume(scene: Scene, character: Character, minutes_away: int) -> None:
    character.left_at = None
    character.busy_until, character.last_entry = max(character.busy_until, scene.minute), scene.entry
    if character.life != "dead":
        character.awake_since += minutes_away
    if character.waking:
        character.waking = (character.waking[0] + minutes_away, character.waking[1])
    scene.tell(character.key, "returned")


def leave(scene: Scene, character: Character, _: events.Leave) -> None:
    if character.left_at is None:
        character.left_at = scene.minute
        scene.tell(character.key, "left")


def change_sheet(scene: Scene, character: Character, sheet: events.Sheet) -> None:
    _apply_sheet(scene, character, sheet, "sheet")


def _apply_sheet(scene: Scene, character: Character, sheet: events.Sheet, rule: str) -> None:
    if sheet.name and sheet.name != character.name:
        if rule == "sheet":
            scene.tell(character.key, "renamed", old=character.name, new=sheet.name)
        character.name = sheet.name
    if sheet.con is not None and sheet.con != character.con_score:
        if rule == "sheet":
            scene.tell(
                character.key,
                "con_changed",
                old=character.con_score,
                new=sheet.con,
                with_hp=bool(sheet.max_hp),
            )
        character.con_score, character.con = sheet.con, (sheet.con - 10) // 2
    if sheet.max_hp is not None:
        before, character.sheet_max_hp = character.max_hp, sheet.max_hp
        refresh_maximum(scene, character, rule)
        if character.max_hp > before and character.life == "up":
            set_hp(scene, character, character.hp + character.max_hp - before, rule)
    if sheet.dice is not None:
        _resize_pools(scene, character, {faces: count for count, faces in sheet.dice}, rule)
    if sheet.trance is not None:
        character.trance = sheet.trance
    if sheet.die_bonus is not None:
        character.die_bonus = sheet.die_bonus
    for trait in ("resist", "immune", "vulnerable"):
        if (kinds := getattr(sheet, trait)) is not None:
            kinds = tuple(map(folded, kinds))
            if lost := [kind for kind in getattr(character, trait) if kind not in kinds]:
                scene.tell(character.key, "defence_replaced", trait=trait, lost=lost)
            setattr(character, trait, kinds)
    if sheet.needs_no is not None:
        if "sleep" in character.needs_no and "sleep" not in sheet.needs_no:
            skip_passed_marks(scene, character)
        character.needs_no = sheet.needs_no


def _resize_pools(scene: Scene, character: Character, pools: dict[int, int], rule: str) -> None:
    before = character.hd
    pools = dict(sorted(pools.items(), reverse=True))
    character.held = {
        faces: min(character.held.get(faces, 0) + max(count - character.dice.get(faces, 0), 0), count)
        for faces, count in pools.items()
    }
    character.dice = pools
    character.level, character.hd = sum(pools.values()), sum(character.held.values())
    scene.changed(character, "hd", before, character.hd, rule)


def set_values(scene: Scene, character: Character, word: events.Set) -> None:
    values = word.values
    # Dice spent now would go to the end of their rest, before this; so they are no longer offered.
    character.allowance = None
    # First, because it moves the maximum that the HP must fit under.
    if "exhaustion" in values:
        shift_exhaustion(scene, character, values["exhaustion"] - character.exhaustion, "set")
    if "hp" in values and character.life != "dead":
        set_hp(scene, character, values["hp"], "set")
    if "temp_hp" in values:
        set_temp_hp(scene, character, values["temp_hp"], "set")
    if "hd" in values:
        before = character.hd
        shift_dice(character, values["hd"] - before)
        scene.changed(character, "hd", before, character.hd, "set", asked=values["hd"])
    for count, faces in word.dice:
        if faces not in character.dice:
            scene.reject(character.key, "no_such_pool", faces=faces)
            continue
        before, character.held[faces] = character.hd, min(count, character.dice[faces])
        character.hd = sum(character.held.values())
        scene.changed(character, "hd", before, character.hd, "set")


def check_claim(scene: Scene, character: Character, claim: events.Claim) -> None:
    for value, claimed in claim.values.items():
        actual = getattr(character, value)
        if actual == claimed:
            scene.tell(character.key, "claim_holds", value=value, claimed=claimed)
        else:
            scene.object_to(character.key, "claim_fails", value=value, claimed=claimed, actual=actual)


def revive(scene: Scene, character: Character, revival: events.Revive) -> None:
    if character.life != "dead":
        scene.reject(character.key, "not_dead")
        return
    restart_clock(scene, character, "revived")
    shift_exhaustion(scene, character, -1, "revived")
    if not character.max_hp:
        # Nothing else can reach the dead, so whatever emptied their maximum has to end here.
        end_drains(scene, character, "revived", lasting_too=True)
    while not character.max_hp and character.exhaustion:
        shift_exhaustion(scene, character, -1, "revived")
    set_hp(scene, character, revival.hp, "revived")
    scene.set_alarm(scene.minute)
