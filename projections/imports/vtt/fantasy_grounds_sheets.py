"""The character sheets in a Fantasy Grounds campaign's db.xml."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from ledger.errors import BadInput
from projections.engine.classes import Per, class_names
from projections.imports.sheets import LimitedUse, SheetReading, Slots
from projections.imports.sheets.abilities import slots_within_range
from projections.imports.sheets.death_state import DeathState
from projections.imports.sheets.hp_per_level import bonuses_by_name
from projections.imports.sheets.sheet import Pool, checked_reading
from projections.imports.sheets.sleep_and_food_needs import has_trance, needs_spared
from projections.imports.vtt.game_files import Folder, cut_short
from projections.imports.vtt.game_record import figure, plain_name

DATABASE = "db.xml"
MAX_ELEMENTS = 2_000_000
# A power that is used `once` is a potion or a supply.
PER_BY_PERIOD: dict[str, Per] = {"": "long", "enc": "short"}


def sheets_by_name(folder: Folder) -> dict[str, SheetReading | None]:
    """The character sheets in a db.xml, by name. None for a sheet that is not filled in far enough to use."""
    content, label = folder.read(DATABASE), folder.named(DATABASE)
    if content.count(b"<") > 2 * MAX_ELEMENTS:
        raise BadInput(
            "xml_too_large",
            "{path} has more than {limit} elements. Import a copy of chatlog.html without it.",
            path=label,
            limit=MAX_ELEMENTS,
        )
    try:
        root = fromstring(content, forbid_dtd=True)
    except DefusedXmlException:
        raise BadInput(
            "xml_entities",
            "{path} declares XML entities, which Fantasy Grounds never writes. Import the campaign's own file.",
            path=label,
        ) from None
    except (ParseError, LookupError, ValueError):
        raise cut_short(label) from None
    return {plain_name(sheet.findtext("name")): _reading(sheet) for sheet in root.iterfind("charsheet/*")}


def _reading(sheet: Element) -> SheetReading | None:
    number = partial(_number, sheet)
    pools, classes = [], []
    for each in sheet.iterfind("classes/*"):
        size, level = re.search(r"d(4|6|8|10|12|20)\b", each.findtext("hddie") or ""), _number(each, "level")
        pools.append(Pool(int(size[1]) if size else 8, level, level - _number(each, "hdused"), not size))
        classes.append((plain_name(each.findtext("name")), level))
    lists = ("traitlist", "featlist", "featurelist")
    traits = [plain_name(name.text) for each in lists for name in sheet.iterfind(f"{each}/*/name")]
    race = plain_name(sheet.findtext("race"))
    with suppress(BadInput):
        return checked_reading(
            source="Fantasy Grounds",
            name=plain_name(sheet.findtext("name")),
            pools=pools,
            con=number("abilities/constitution/score") or 10,
            max_hp=number("hp/total"),
            max_hp_change=0,
            hp=number("hp/total") - number("hp/wounds"),
            temp_hp=number("hp/temporary"),
            exhaustion=0,
            trance=has_trance(traits, race, []),
            needs_no=needs_spared(traits, race, " ".join(name for name, _level in classes), []),
            defences=[],
            life=DeathState(0, 0, False, False),
            afflictions=[],
            remarks=[],
            classes=classes,
            subclasses=[plain_name(each.text) for each in sheet.iterfind("classes/*/specialization")],
            slots=_slots(sheet),
            uses=_limited_uses(sheet),
            feature_names=traits,
            race=race,
            level_bonuses=bonuses_by_name(traits, race, []),
            assumed=["exhaustion"],
        )
    return None


def _slots(sheet: Element) -> Slots:
    def counts(kind: str, value: str) -> list[int]:
        return [_number(sheet, f"powermeta/{kind}{level}/{value}") for level in range(1, 10)]

    total, pact = counts("spellslots", "max"), sum(counts("pactmagicslots", "max"))
    left = [count - used for count, used in zip(total, counts("spellslots", "used"), strict=True)]
    return slots_within_range(total, left, pact, pact - sum(counts("pactmagicslots", "used")))


def _limited_uses(sheet: Element) -> Iterator[LimitedUse]:
    """The powers of a sheet that have limited uses.

    `prepared` is a power's number of uses, except in a group of spells.
    """
    of_spells = {group.findtext("name") for group in sheet.iterfind("powergroup/*") if group.findtext("castertype")}
    for power in sheet.iterfind("powers/*"):
        per = PER_BY_PERIOD.get(power.findtext("usesperiod") or "")
        if per and power.findtext("group") not in of_spells:
            # People put a class before a name and notes after it, as in `Druid: Wild Shape (B)`.
            name = re.split(r" [(\[]", plain_name(power.findtext("name")))[0]
            owner, _colon, rest = name.partition(": ")
            uses = _number(power, "prepared")
            yield LimitedUse(rest if owner.lower() in class_names() else name, uses, uses - _number(power, "cast"), per)


def _number(within: Element, path: str) -> int:
    return figure((within.findtext(path) or "").strip()) or 0
