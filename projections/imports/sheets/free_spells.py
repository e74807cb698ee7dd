"""Class features that cast a spell for free. Sheets count their uses under the spell's name, or under both."""

from collections.abc import Iterable, Sequence

from ledger.name_matching import caseless
from projections.engine.classes import Resource
from projections.imports.sheets.abilities import LimitedUse, known_name

SPELLS_BY_FEATURE = {
    "Contact Patron": ["Contact Other Plane", "Связь с иным миром"],
    "Faithful Steed": ["Find Steed", "Поиск скакуна"],
    "Favored Enemy": ["Hunter's Mark", "Метка охотника"],
    "Paladin's Smite": ["Divine Smite", "Божественная кара"],
}
# The player chooses the spells of these, so only their level tells.
FEATURE_BY_SPELL_LEVEL = {3: "Signature Spells"} | {level: f"Mystic Arcanum {level}" for level in range(6, 10)}
_FEATURE_BY_SPELL = {caseless(each): feature for feature, spells in SPELLS_BY_FEATURE.items() for each in spells}


def joined_to_features(listed: Sequence[LimitedUse], of_classes: Iterable[Resource]) -> tuple[LimitedUse, ...]:
    """`listed`, with each free spell counted as its feature, if the sheet or the character's classes have that."""
    found = {each.name: each for each in listed}
    features: dict[str, LimitedUse | Resource] = {each.name: each for each in of_classes}
    features |= found
    for name, feature in features.items():
        spells = [
            each for each in listed if each.name != name and each.per == feature.per and _feature_of(each) == name
        ]
        if not spells:
            continue
        if name == FEATURE_BY_SPELL_LEVEL[3]:
            uses, used = sum(each.uses for each in spells), sum(each.uses - each.left for each in spells)
        else:
            uses, used = max(each.uses for each in spells), max(each.uses - each.left for each in spells)
        # A feat may give one casting of the same spell, beside the feature's several.
        if uses == 1 < feature.uses:
            continue
        if own := found.get(name):
            uses, used = own.uses, max(used, own.uses - own.left)
        found = {key: each for key, each in found.items() if each not in spells}
        found[name] = LimitedUse(name, uses, max(uses - used, 0), feature.per, spell=True)
    return tuple(found.values())


def _feature_of(spell: LimitedUse) -> str | None:
    # A name may have the feature's before it, or a remark after it.
    name = spell.name.rpartition(":")[2].partition("(")[0]
    return known_name(name, _FEATURE_BY_SPELL) or FEATURE_BY_SPELL_LEVEL.get(spell.spell_level)
