"""What one of Foundry's chat messages tells: dnd5e's own rests and rolls, and the changes of HP that modules keep."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from ledger import limits
from projections.imports.vtt.foundry_rests import figures_of_rest, kind_of_rest, looks_like_rest
from projections.imports.vtt.game_record import (
    DeathRoll,
    Happening,
    Healing,
    Hit,
    HitDie,
    Presence,
    Rested,
    TempGrant,
    UnreadRest,
    damage_types_in,
    figure,
    plain_name,
)

_TAG = re.compile(r"<[^<>]*>")
_LONGEST_SENTENCE = 2000
# midi-qol's heading for a card that it applied to everyone, in the languages that it ships.
_APPLIED = re.compile(r">\s*(?:HP Updated|PV Mis à jour|HP更新|HP 업데이트 됨)\s*<", re.I)
# From midi-qol 14 a card has no heading. It keeps the setting that was in force, of which these apply to everyone.
_CARD_TYPE = "midi-qol.damage"
_APPLYING = ("yes", "yesCard", "yesCardMisses")
_NOT_DAMAGE = ("healing", "temphp", "midi-none", "vitality", "maximum")


class UnappliedDamage(Happening):
    """Damage on a card that does not say it was applied. `source` is known to the players' copy of a card."""

    source: str = ""


class Unreadable(Presence):
    """A roll or a card that lacks its figures."""


def at(document: object, *keys: str) -> Any:
    """What lies under these keys, or None: every module and version stores what it likes."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def happenings_in(message: dict[str, Any]) -> Iterator[Happening]:
    """The happenings that one chat message tells of.

    Each names its actor by id, and so does a hit's source where the card has it.
    """
    real = message["timestamp"] / 1000
    flags = message.get("flags")
    stamp = at(flags, "foundryvtt-simple-calendar", "sc-timestamps", "timestamp")
    common: dict[str, Any] = {
        "real": real,
        "tick": real,
        "game": int(stamp // 60) if isinstance(stamp, int | float) and abs(stamp) < 2**53 else None,
        "secret": bool(message.get("whisper") or message.get("blind")),
    }
    if rows := at(flags, "midiqol", "undoDamage") or at(flags, "midi-qol", "undoDamage"):
        for index, row in enumerate(listed(rows)):
            yield from _card_row(row, message, common | {"id": f"{message['_id']}.{index}"})
    elif who := plain_name(at(message, "speaker", "actor")):
        common |= {"id": message["_id"], "who": who}
        if logged := at(flags, "damage-log") or at(flags, "damageLog"):
            # Damage Log whispers every change unless it is set up otherwise, so its whisper says nothing of this one.
            yield from _logged_change(logged, common | {"secret": bool(message.get("blind"))})
        elif happening := _rest(message, common) or _roll(message, common):
            yield happening


def is_card(happening: Happening) -> bool:
    """Whether it is a row of one of midi-qol's cards, whose ids end with the row's number."""
    return "." in happening.id


def _rest(message: dict[str, Any], common: dict[str, Any]) -> Rested | UnreadRest | None:
    if message.get("type") == "request":
        return None
    is_marked = message.get("type") == "rest"
    marker = (is_marked and at(message, "system", "type")) or at(message, "flags", "dnd5e", "rest", "type")
    heading, sentence = _plain_text(message.get("flavor")), _plain_text(message.get("content"))
    name = plain_name(at(message, "speaker", "alias"))
    # A name may hold a number, or the word for a rest.
    deed = sentence.removeprefix(name)
    is_roll = message.get("rolls") or message.get("roll")
    kind = marker if marker in ("short", "long") else None if is_roll else kind_of_rest(heading, deed)
    if not kind:
        is_like = is_marked or marker or (not is_roll and looks_like_rest(heading, sentence, name))
        return UnreadRest(**common, text=plain_name(heading or sentence or marker) or "rest") if is_like else None
    hp, dice = figures_of_rest(deed)
    rest = Rested(**common, long=kind == "long", hp=hp, dice=dice)
    for delta in listed(at(message, "system", "deltas", "actor")):
        if rest.long and at(delta, "keyPath") == "system.attributes.hp.value":
            rest.hp = figure(at(delta, "delta"))
    return rest


def _plain_text(markup: object) -> str:
    """A value of a message as plain text. Empty for anything too long to be a heading or a sentence."""
    is_short = isinstance(markup, str) and len(markup) < _LONGEST_SENTENCE
    return " ".join(html.unescape(_TAG.sub("", str(markup))).split()) if is_short else ""


def _roll(message: dict[str, Any], common: dict[str, Any]) -> Happening | None:
    kinds = [at(message, "flags", "dnd5e", "roll", "type"), at(message, "system", "type"), message.get("type")]
    rolls = listed(message.get("rolls")) or [message.get("roll")]
    if "hitDie" not in kinds and "death" not in kinds:
        is_play = rolls[0] or at(message, "flags", "dnd5e")
        return Presence(**common, acting="attack" in kinds) if is_play else None
    try:
        roll = json.loads(rolls[0]) if isinstance(rolls[0], str) else rolls[0]
        faces, shown = next(_dice(roll))
    except (ValueError, RecursionError, StopIteration):
        return Unreadable(**common)
    total = figure(at(roll, "total"), -limits.AMOUNT)
    modifier = 0 if total is None else total - shown
    if "death" in kinds:
        return DeathRoll(**common, roll=shown, bonus=modifier) if faces == 20 else None
    # A total that dnd5e raised to its least hides the modifier, which the formula still shows.
    if total in (0, 1) and (penalty := re.search(r"d\d+ *(?:\+ *)?- *(\d)\b", str(at(roll, "formula"))[:100])):
        modifier = -int(penalty[1])
    return HitDie(**common, faces=faces, roll=shown, modifier=modifier)


def _dice(node: object) -> Iterator[tuple[int, int]]:
    """The faces and the kept result of each die, wherever in a roll this version keeps them."""
    if faces := figure(at(node, "faces")):
        for result in listed(at(node, "results") or at(node, "rolls")):
            shown = figure(at(result, "result") or at(result, "roll"))
            dropped = at(result, "active") is False or at(result, "discarded") or at(result, "rerolled")
            if shown and shown <= faces and 2 <= faces <= limits.DIE_FACES and not dropped:
                yield faces, shown
    else:
        for child in node.values() if isinstance(node, dict) else listed(node):
            yield from _dice(child)


def _card_row(row: object, message: dict[str, Any], common: dict[str, Any]) -> Iterator[Happening]:
    # A token that is not linked to its actor has hit points of its own.
    uuid = plain_name(at(row, "actorUuid")) or f"Actor.{plain_name(at(row, 'actorId') or at(row, 'actorID'))}"
    before, after = figure(at(row, "oldHP")), figure(at(row, "newHP"))
    if not uuid.startswith("Actor."):
        return
    common["who"] = uuid.removeprefix("Actor.")
    if before is None or after is None:
        yield Unreadable(**common)
        return
    temp_before, temp_after = figure(at(row, "oldTempHP")) or 0, figure(at(row, "newTempHP")) or 0
    common |= {"before": before, "after": after}
    common |= {"temp_before": temp_before, "temp_after": temp_after}
    # midi-qol 14.7 renamed the options, and the list of damage.
    midi = at(row, "options", "midi") or at(row, "calcDamageOptions", "midi")
    source = plain_name(at(midi, "sourceActorUuid")).rpartition(".")[2]
    if _is_players_card(message):
        source = plain_name(at(message, "speaker", "actor")) or source
    if not _was_applied(message):
        yield UnappliedDamage(**common, source=source)
        return
    item = at(row, "damageItem") or row
    parts = list(_parts(at(item, "calculatedDamages") or at(item, "damageDetail")))
    harm = [(kind, amount) for kind, amount in parts if kind not in _NOT_DAMAGE]
    happening = _change(common)
    # At 0 HP the two values no longer show how hard the hit was. Before midi-qol 14, a total is before resistance.
    applied = figure(at(item, "appliedDamage"))
    if at(item, "calculatedDamages"):
        applied = figure(sum(amount for _kind, amount in harm))
    elif harm and message.get("type") == _CARD_TYPE:
        applied = figure(at(item, "totalDamage"))
    if not after and applied and not isinstance(happening, TempGrant):
        happening = Hit(**common, amount=max(applied, before + temp_before - temp_after))
    if isinstance(happening, Hit):
        happening.types = damage_types_in(kind for kind, _amount in harm)
        happening.crit = bool(at(item, "critical") or at(midi, "isCritical"))
    elif isinstance(happening, Healing):
        happening.full = int(sum(abs(amount) for kind, amount in parts if kind == "healing")) > happening.amount
    if isinstance(happening, Hit | Healing):
        happening.source = source
    if happening:
        yield happening


def _is_players_card(message: dict[str, Any]) -> bool:
    """Whether this is the players' copy of a damage card. Its speaker is the attacker, and not the GM."""
    system = message.get("system")
    return bool(at(system, "playerView") or at(system, "player")) or "player-damage-card" in str(message.get("content"))


def _was_applied(message: dict[str, Any]) -> bool:
    """Whether midi-qol changed the player characters' HP when it wrote this card."""
    if message.get("type") != _CARD_TYPE:
        return bool(_APPLIED.search(str(message.get("content"))))
    setting = at(message, "system", "autoApplyDamage")
    is_forced = bool(at(message, "system", "forceApply")) and setting != "yesCardNPC"
    return at(message, "system", "doHits") is not False and (setting in _APPLYING or is_forced)


def _parts(groups: object) -> Iterator[tuple[str, float]]:
    """Each type with its amount, which keeps the half that a resistance leaves."""
    for group in listed(groups):
        for part in group if isinstance(group, list) else [group]:
            amount = at(part, "damage") or at(part, "value")
            yield plain_name(at(part, "type")), 0 if figure(amount) is None else float(amount)


def _logged_change(logged: object, common: dict[str, Any]) -> Iterator[Happening]:
    changes = {str(at(change, "id")): change for change in listed(at(logged, "changes"))}
    hp, temp = changes.get("hp") or at(logged, "value"), changes.get("temp") or at(logged, "temp")
    common |= {"before": figure(at(hp, "old")), "after": figure(at(hp, "new"))}
    if temp:
        common |= {"temp_before": figure(at(temp, "old")) or 0, "temp_after": figure(at(temp, "new")) or 0}
    if not at(logged, "revert") and (happening := _change(common)):
        yield happening


def _change(common: dict[str, Any]) -> Hit | Healing | TempGrant | None:
    gain = 0 if None in (common["before"], common["after"]) else common["after"] - common["before"]
    temp_gain = common.get("temp_after", 0) - common.get("temp_before", 0)
    if gain > 0:
        return Healing(**common, amount=gain)
    if gain < 0 or temp_gain < 0:
        # Where the temporary HP are not stated, they did not change.
        lost = min(max(-temp_gain, 0) - gain, limits.AMOUNT)
        return Hit(**common, amount=lost, past_temp="temp_after" not in common)
    return TempGrant(**common, amount=common["temp_after"]) if temp_gain else None
