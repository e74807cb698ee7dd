"""A Foundry actor's resistances, immunities and vulnerabilities: those ticked, granted, and added by effects."""

import re
from collections.abc import Iterator, Mapping

from projections.imports.messages import Message
from projections.imports.sheets.defences import PHYSICAL, Defence, Kind
from projections.imports.sheets.formulas import Change, in_order
from projections.imports.sheets.foundry.model import Actor, DamageTrait

KIND_BY_KEY: dict[str, Kind] = {"dr": "resist", "di": "immune", "dv": "vulnerable"}
QUALIFIER_BY_BYPASS = {"mgc": "nonmagical", "sil": "unsilvered", "ada": "nonadamantine"}


def defences_of(actor: Actor, changes: Mapping[str, list[Change]], remarks: list[Message]) -> Iterator[Defence]:
    for key, kind in KIND_BY_KEY.items():
        trait: DamageTrait = getattr(actor.system.traits, key)
        prefix = f"traits.{key}"
        # `all` is a key of the module Dynamic Active Effects.
        everything = [each._replace(formula="all") for each in changes[f"{prefix}.all"] if each.formula != "0"]
        on_types, on_custom = changes[f"{prefix}.value"] + everything, changes[f"{prefix}.custom"]
        types = _after(trait.value, on_types)
        known = {*types, *trait.value}
        for item in actor.items:
            if granted := [name for name in item.granted(key) if name not in known]:
                remarks.append(
                    Message("{name} grants a defence that is not ticked on the sheet; it is counted.", name=item.name)
                )
                types += granted
        bypasses = _after(trait.bypasses, changes[f"{prefix}.bypasses"])
        for name in types:
            yield Defence(kind, _wording(name, bypasses))
        for wording in _after(_entries(trait.custom), on_custom):
            yield Defence(kind, wording)
        for change in on_types + on_custom:
            if change.is_passing:
                yield from (Defence(kind, _wording(name, []), change.label) for name in _entries(change.formula))


def _entries(text: str) -> list[str]:
    """Separated by semicolons, or written as a JSON list."""
    parts = re.findall(r'"([^"]+)"', text) if text.startswith("[") else text.split(";")
    return [part.strip() for part in parts if part.strip()]


def _after(base: list[str], changes: list[Change]) -> list[str]:
    names = dict.fromkeys(base)
    for change in in_order(each for each in changes if not each.is_passing):
        if change.operation == "override":
            names.clear()
        for name in _entries(change.formula):
            if name.startswith("-"):
                names.pop(name[1:].strip(), None)
            else:
                names[name] = None
    return list(names)


def _wording(name: str, bypasses: list[str]) -> str:
    # Before dnd5e had bypasses, `physical` stood for the three types from nonmagical weapons.
    if name == "physical":
        return "nonmagical physical"
    qualifiers = [QUALIFIER_BY_BYPASS.get(each, f"non-{each}") for each in bypasses if name in PHYSICAL]
    return " ".join([*qualifiers, name])
