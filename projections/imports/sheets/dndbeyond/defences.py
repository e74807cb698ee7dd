"""Resistances, immunities and vulnerabilities on D&D Beyond: from modifiers, and those added by hand."""

from collections.abc import Iterable, Iterator

from projections.imports.messages import Message
from projections.imports.sheets.defences import HAS_DURATION, KINDS, PHYSICAL, SWITCHED_ON, Defence, Kind, types_in
from projections.imports.sheets.dndbeyond.model import Character, Grant

KIND_BY_TYPE: dict[str, Kind] = {"resistance": "resist", "immunity": "immune", "vulnerability": "vulnerable"}
# Immunities to these share their kind of modifier with immunities to damage.
NOT_DAMAGE = {
    "blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible",
    "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
    "disease", "diseased", "magical-sleep", "critical-hits",
}  # fmt: skip

# One added by hand is only a number in the site's own list, which has these twelve types once for each kind.
DAMAGE_ADJUSTMENT = 2
LISTED = [*PHYSICAL, "lightning", "thunder", "poison", "cold", "radiant", "fire", "necrotic", "acid", "psychic"]
DEFENCE_BY_ID = {
    first + place: Defence(kind, name)
    for kind, first in zip(KINDS, (1, 17, 33), strict=True)
    for place, name in enumerate(LISTED)
} | {
    13: Defence("resist", "nonmagical physical"),
    14: Defence("resist", "nonmagical unsilvered physical"),
    15: Defence("resist", "nonmagical nonadamantine physical"),
    29: Defence("immune", "nonmagical physical"),
    30: Defence("immune", "nonmagical unsilvered physical"),
    31: Defence("immune", "nonmagical nonadamantine physical"),
    47: Defence("resist", "force"),
    48: Defence("immune", "force"),
    49: Defence("vulnerable", "force"),
    51: Defence("resist", "ranged attacks"),
    52: Defence("resist", "damage dealt by traps"),
    53: Defence("resist", "all"),
    54: Defence("resist", "nonmagical bludgeoning"),
    57: Defence("resist", "damage from spells"),
    89: Defence("immune", "all"),
}


def defences_of(character: Character, grants: Iterable[Grant], remarks: list[Message]) -> Iterator[Defence]:
    for grant in grants:
        modifier = grant.modifier
        if modifier.type not in KIND_BY_TYPE or modifier.sub_type in NOT_DAMAGE:
            continue
        wording, condition = modifier.sub_type.replace("-", " "), modifier.restriction
        # A restriction may only narrow the type, as "from nonmagical attacks" does.
        if len(types_in(f"{wording} {condition}")) == len(types_in(wording)) > 0:
            wording, condition = f"{wording} {condition}", ""
        condition = grant.needs or condition or (HAS_DURATION.template if modifier.lasts else "")
        yield Defence(KIND_BY_TYPE[modifier.type], wording, condition)
    for added in character.custom_defense_adjustments:
        if added.type != DAMAGE_ADJUSTMENT:
            continue
        if added.adjustment_id in DEFENCE_BY_ID:
            yield DEFENCE_BY_ID[added.adjustment_id]._replace(
                condition=added.source if SWITCHED_ON.search(added.source) else ""
            )
        else:
            remarks.append(
                Message(
                    "A defence added by hand (number {number}) is not known, and is left out. Check the sheet.",
                    number=added.adjustment_id,
                )
            )
