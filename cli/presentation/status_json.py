"""The status as JSON."""

from typing import Any

from cli.presentation.words.units import number
from ledger.clock import time_text
from projections.queries.status import CharacterStatus, Status

_PLAIN = [
    "level",
    "con",
    "hp",
    "max_hp",
    "temp_hp",
    "hd",
    "life",
    "exhaustion",
    "wounds",
    "awake_minutes",
    "present",
    "companion",
]


def status_json(status: Status) -> dict[str, Any]:
    def names(keys: list[str]) -> list[str]:
        return list(map(status.info.name, keys))

    supplies = status.supplies
    return {
        "campaign": status.info.campaign,
        "now": time_text(status.now),
        "entries": status.entries,
        "rules": status.info.rules.name,
        "options": status.info.rules.options_in_use,
        "problems": status.problems,
        "supplies": {key: number(supplies[key]) if key in supplies else None for key in ("food", "water", "kits")},
        "days_left": {key: status.days_left.get(key) for key in ("food", "water")},
        "camps": [
            {
                "entry": camp.entry,
                "kind": camp.kind,
                "start": time_text(camp.start),
                "end": time_text(camp.end),
                "holds": {status.info.name(key): all(f.who != key for f in camp.findings) for key in camp.who},
            }
            for camp in status.camps
        ],
        "places": [
            {
                "entry": place.entry,
                "name": place.name,
                "who": names(place.who),
                "safe": place.safe,
                "board": place.board,
                "watch": {status.info.name(key): minutes for key, minutes in place.watch.items()},
                "in_armor": names(place.in_armor),
            }
            for place in status.places
        ],
        "groups": [
            {"name": group.name or None, "who": names(group.who), "now": time_text(group.now)}
            for group in status.groups
        ],
        "characters": {name: _character(character) for name, character in status.characters.items()},
    }


def _character(character: CharacterStatus) -> dict[str, Any]:
    return {
        **{value: getattr(character, value) for value in _PLAIN},
        "hit_dice": {f"d{faces}": count for faces, count in character.hit_dice.items()},
        "death_saves": {"passed": character.death_successes, "failed": character.death_failures},
        "injuries": {a.name: a.days for a in character.afflictions if a.kind == "injury"},
        "afflictions": [a.name for a in character.afflictions if a.kind != "injury"],
        "advantage_until": _time(character.advantage_until),
        "abilities": {name: ability.left for name, ability in character.abilities.items()},
        "classes": character.classes,
        "effects": {name: {"until": _time(effect.until)} for name, effect in character.effects.items()},
        "effects_spent": [name for name, effect in character.effects.items() if effect.spent],
        "form": character.form and {"hp": character.form.hp, "max_hp": character.form.max_hp},
        "hungry_days": number(character.hungry_days),
        "saves_due": [save.dc for save in character.saves_due],
        "rests": {kind: {"left": rest.left, "ready": _time(rest.ready)} for kind, rest in character.rests.items()},
        "place": character.place and ("safe" if character.place.safe else "wild"),
        "may_spend": character.may_spend,
        "days_behind": character.days_behind,
    }


def _time(minute: int | None) -> str | None:
    return None if minute is None else time_text(minute)
