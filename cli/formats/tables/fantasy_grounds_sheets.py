"""The character sheets in a Fantasy Grounds campaign's db.xml."""

import re
from contextlib import suppress
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from cli.formats.sheets import SheetReading, Slots
from cli.formats.sheets.life import Life
from cli.formats.sheets.needs import has_trance, needs_spared
from cli.formats.sheets.sheet import Pool, checked_reading
from cli.formats.tables.folders import Folder, cut_short
from cli.formats.tables.happenings import figure, plain_name
from ledger.errors import BadInput

DATABASE = "db.xml"
MAX_ELEMENTS = 2_000_000


def sheets_by_name(folder: Folder) -> dict[str, SheetReading | None]:
    """None for a sheet that is not filled in far enough to use."""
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
    def number(path: str, within: Element = sheet) -> int:
        return figure((within.findtext(path) or "").strip()) or 0

    pools = []
    for each in sheet.iterfind("classes/*"):
        size, level = re.search(r"d(4|6|8|10|12|20)\b", each.findtext("hddie") or ""), number("level", each)
        pools.append(Pool(int(size[1]) if size else 8, level, level - number("hdused", each), not size))
    traits = [plain_name(name.text) for name in sheet.iterfind("traitlist/*/name")]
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
            needs_no=needs_spared(traits, race, "", []),
            defences=[],
            life=Life(0, 0, False, False),
            afflictions=[],
            remarks=[],
            classes=[],
            slots=Slots(),
            uses=[],
            feature_names=traits,
            assumed=["exhaustion"],
        )
    return None
