"""Resistances, immunities and vulnerabilities, from a sheet's wording to the ledger's types of damage."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ledger.errors import BadInput
from ledger.name_matching import caseless, shortened
from projections.engine.damage_types import EVERY_TYPE, SPELLINGS, STANDARD_TYPES, damage_type
from projections.imports.messages import Message

Kind = Literal["resist", "immune", "vulnerable"]
KINDS: tuple[Kind, ...] = ("resist", "immune", "vulnerable")
PHYSICAL = ("bludgeoning", "piercing", "slashing")
MAX_TYPES = 50

QUALIFIERS = {
    "nonmagical": r"non[- ]?magic\w*|mundane|немагическ\w+",
    "unsilvered": r"(?:aren['’]?t|not|un|non|or)[- ]?silvered",
    "nonadamantine": r"(?:aren['’]?t|not|non|or)[- ]?adamantine",
}
FILLER = r"\b(?:and|from|that|to|damage|и|от|к|урон\w*)\b"
WEAPONS = r"\b(?:attacks?|weapons?|атак|оружия)\b"
AT_TIMES = re.compile(r"\b(while|when|during|until|if|rage|raging|пока|когда|если|время|ярост\w+)\b", re.IGNORECASE)
# Features that must be switched on, which the tools often list as if they always held.
SWITCHED_ON = re.compile(
    r"\b(rage|raging|bear|totem spirit|empty body|superior defense|umbral form|invincible conqueror"
    r"|ярость|медведь|пустое тело)\b",
    re.IGNORECASE,
)
HEALING = ("healing", "temphp")


HAS_DURATION = Message("it has a duration")


class Defence(NamedTuple):
    """A resistance, immunity or vulnerability as a sheet words it.

    `wording` names one or more types. With a `condition`, such as a feature's name, it holds only at times.
    """

    kind: Kind
    wording: str
    condition: str = ""


def types_in(wording: str) -> list[str]:
    """The types in a phrase such as `fire, cold` or `slashing from nonmagical attacks`; none if it says more."""
    text, qualifiers = caseless(wording), []
    for qualifier, pattern in QUALIFIERS.items():
        text, count = re.subn(pattern, " ", text)
        qualifiers += [qualifier] if count else []
    filler = f"{FILLER}|{WEAPONS}" if qualifiers else FILLER
    words = re.findall(r"\w+", re.sub(filler, " ", text.replace("physical", " ".join(PHYSICAL))))
    if words in (["all"], ["все"]) and not qualifiers:
        return ["all"]
    if not all(word in SPELLINGS for word in words):
        return []
    types = [SPELLINGS[word] for word in words]
    # In `cold, and slashing from nonmagical attacks` the cold is plain.
    qualified = set(types).intersection(PHYSICAL) or types
    return [" ".join([*qualifiers, name]) if name in qualified else name for name in types]


def lasting_types(defences: Iterable[Defence], remarks: list[Message]) -> dict[Kind, tuple[str, ...]]:
    """The types of damage that each kind of defence always covers.

    What holds only at times, or cannot be made a type, is left out with a remark.
    """
    lasting: dict[Kind, dict[str, None]] = {kind: {} for kind in KINDS}
    passing: defaultdict[tuple[Kind, str], dict[Message | str, None]] = defaultdict(dict)
    for kind, wording, condition in defences:
        types = types_in(wording) or _listed_types(wording)
        if condition:
            passing[kind, condition] |= dict.fromkeys(map(_type_name, types or [wording]))
        elif types and len(lasting[kind]) < MAX_TYPES:
            lasting[kind] |= dict.fromkeys(types)
        else:
            remarks.append(
                Message(
                    '{defence} "{wording}" is left out: it is not a type of damage that always applies.',
                    defence=_title(kind),
                    wording=shortened(wording),
                )
            )
    for (kind, condition), names in passing.items():
        when = HAS_DURATION if condition == HAS_DURATION.template else condition.rstrip(".")
        remarks.append(
            Message(
                "{defence} ({types}) applies only some of the time, so it is left out: {condition}.",
                defence=_title(kind),
                types=tuple(names),
                condition=when,
            )
        )
    if own := {name: None for names in lasting.values() for name in names if name not in (*SPELLINGS, "all")}:
        remarks.append(
            Message(
                "These are not standard types, and count only for damage of exactly that type: {types}.",
                types=", ".join(own),
            )
        )
    return {kind: tuple(names) for kind, names in lasting.items()}


def _listed_types(wording: str) -> list[str]:
    """A list with types of the table's own in it. A condition may govern all of it, so none is then taken."""
    parts = [types_in(part) or _own_type(part.strip()) for part in wording.split(",") if part.strip()]
    found = [name for part in parts for name in part]
    is_qualified = any(" " in name and name.split()[-1] in PHYSICAL for name in found)
    return found if all(parts) and not is_qualified and not AT_TIMES.search(wording) else []


def _own_type(name: str) -> list[str]:
    words = re.findall(r"\w+", caseless(name))
    if not re.fullmatch(r"[^\W\d][\w -]{2,39}", name) or any(word in (*SPELLINGS, *HEALING, "all") for word in words):
        return []
    try:
        # The ledger would take `necro` for necrotic, and refuses what looks like a misspelling.
        return [] if damage_type(name) in SPELLINGS or caseless(name) in ("none", "нет") else [name.lower()]
    except BadInput:
        return []


def _type_name(kind: str) -> Message | str:
    if kind == EVERY_TYPE:
        return Message("all damage")
    return Message(kind) if kind in STANDARD_TYPES else kind


def _title(kind: Kind) -> Message:
    return {"resist": Message("Resistance"), "immune": Message("Immunity"), "vulnerable": Message("Vulnerability")}[
        kind
    ]
