"""The status as JSON."""

from collections.abc import Callable
from typing import Any

from cli.presentation.words.units import number
from ledger.clock import time_text
from projections.queries.status import CharacterStatus, Status
from projections.values import Use, values_for

# How to write each value that JSON cannot take as it is, by its name there.
_WRITERS: dict[str, Callable[[CharacterStatus], Any]] = {
    "hit_dice": lambda c: {f"d{faces}": count for faces, count in c.hit_dice.items()},
    "death_saves": lambda c: {"passed": c.death_successes, "failed": c.death_failures},
    "injuries": lambda c: {each.name: each.days for each in c.afflictions if each.kind == "injury"},
    "afflictions": lambda c: [each.name for each in c.afflictions if each.kind != "injury"],
    "advantage_until": lambda c: _time(c.advantage_until),
    "abilities": lambda c: {name: ability.left for name, ability in c.abilities.items()},
    "rolls_due": lambda c: {
        name: [each.gives] * each.rolls_due for name, each in c.abilities.items() if each.rolls_due
    },
    "effects": lambda c: {name: {"until": _time(effect.until)} for name, effect in c.effects.items()},
    "wards": lambda c: {name: effect.ward[0] for name, effect in c.effects.items() if effect.ward},
    "effects_spent": lambda c: [name for name, effect in c.effects.items() if effect.spent],
    "form": lambda c: c.form and {"hp": c.form.hp, "max_hp": c.form.max_hp},
    "hungry_days": lambda c: number(c.hungry_days),
    "saves_due": lambda c: [save.dc for save in c.saves_due],
    "rests": lambda c: {kind: {"left": rest.left, "ready": _time(rest.ready)} for kind, rest in c.rests.items()},
    "place": lambda c: c.place and ("safe" if c.place.safe else "wild"),
}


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
        name: _WRITERS[name](character) if name in _WRITERS else character.value(value.name)
        for value in values_for(Use.JSON)
        for name in value.json_names
    }


def _time(minute: int | None) -> str | None:
    return None if minute is None else time_text(minute)
