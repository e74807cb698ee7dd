"""The rows of the spreadsheet formats. Column names are the same in every language."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from msgspec.structs import asdict, replace

from cli.formats.exports.selection import Selection
from cli.language import _
from cli.output import harmless
from cli.presentation import status_details
from cli.presentation.chronicle.entries import effects_of
from cli.presentation.words.entries import entry_text, text_for, what_text
from cli.presentation.words.findings import finding_text
from cli.presentation.words.places import place_text
from cli.presentation.words.units import LIFE_NAMES, amount_text, date, die
from ledger.clock import DAY, time_text
from ledger.events import actor_of
from projections.campaign_info import CampaignInfo
from projections.queries.chronicle_rows import Row, Vitals
from projections.reading import Reading
from projections.values import Use, names_for

Cell = str | int | None
Cells = list[Cell]
# What a format does to a text, so that it stays text.
Guard = Callable[[str], str]

HISTORY_COLUMNS = [
    "entry",
    "session",
    "when",
    "date",
    "minutes",
    "who",
    "kind",
    "amount",
    "text",
    "note",
    *(f"{value}_{side}" for value in Vitals._fields for side in ("before", "after")),
    "effects",
    "findings",
    "undone",
    "secret",
    "recorded",
    "by",
]
# Spreadsheets refer to columns by their place, so these stay where they are and any other value comes after them.
_FIRST_PARTY_COLUMNS = [
    "who",
    "level",
    "con",
    "hp",
    "max_hp",
    "temp_hp",
    "hd",
    "hit_dice",
    "exhaustion",
    "wounds",
    "awake_minutes",
    "life",
    "conditions",
    "place",
]
PARTY_COLUMNS = list(dict.fromkeys([*_FIRST_PARTY_COLUMNS, *names_for(Use.EXPORTED)]))
CORRECTION_COLUMNS = [
    "entry",
    "kind",
    "target",
    "target_when",
    "target_text",
    "text",
    "note",
    "undone",
    "recorded",
    "by",
]

_UNKNOWN = (None,) * len(Vitals._fields)
# Excel's cells hold 32,767 UTF-16 units, and a character may take two.
_CELL_CHARACTERS = 16_000
_ENTRIES_AT_ONCE = 32


def history_rows(selection: Selection, guarded: Guard = str) -> Iterator[Cells]:
    """A row for each character that an entry names, or one if it names nobody."""
    reading, info = selection.reading, selection.info
    asked_for = selection.characters
    provenance = _provenance(reading, guarded)
    name_of = cache(lambda key: guarded(harmless(info.name(key))))
    date_of = lru_cache(maxsize=1)(lambda day: guarded(harmless(date(day * DAY, info))) if info.calendar else "")
    for row in selection.counted(reading.chronicle(selection.wanted)):
        event = row.event
        session = selection.session_of(row).number
        when = (row.entry, session, time_text(event.at), date_of(event.at // DAY), event.end - event.at or None)
        kind = (event.kind, asdict(event).get("amount"))
        text, note = harmless(what_text(event, info)), event.note and harmless(event.note)
        standing = (_yes(row.undone), _yes(event.secret), *provenance(row.entry))
        effects, actor = effects_of(row, info), actor_of(event)
        for key in [key for key in event.who if not asked_for or key in asked_for] or [""]:
            if actor:
                text = harmless(text_for(key, event, info))
            # Supplies are the party's: they are told once.
            own = harmless("; ".join(effects.pop(key, []) + effects.pop("", [])))
            findings = _findings(row, key, info) if row.findings else ""
            vitals: Cells = [*_UNKNOWN, *_UNKNOWN]
            vitals[::2], vitals[1::2] = row.before.get(key, _UNKNOWN), row.after.get(key, _UNKNOWN)
            if len(text) + len(note) + len(own) + len(findings) > _CELL_CHARACTERS:
                cells = [*when, name_of(key), *kind, text, note, *vitals, own, findings, *standing]
                yield from ([guarded(c) if isinstance(c, str) else c for c in part] for part in _fitted(cells))
            else:
                yield [
                    *when,
                    name_of(key),
                    *kind,
                    guarded(text),
                    note and guarded(note),
                    *vitals,
                    own and guarded(own),
                    findings and guarded(findings),
                    *standing,
                ]


def _provenance(reading: Reading, guarded: Guard) -> Callable[[int], tuple[str, str]]:
    """When an entry was recorded, and by whom. Game order mostly follows the numbers, so neighbours are read too."""

    @lru_cache(maxsize=16)
    def page(index: int) -> dict[int, tuple[str, str]]:
        first = index * _ENTRIES_AT_ONCE
        return reading.provenance(first, first + _ENTRIES_AT_ONCE - 1)

    shown = lru_cache(maxsize=16)(lambda text: guarded(harmless(text)))

    def of(number: int) -> tuple[str, str]:
        recorded, by = page(number // _ENTRIES_AT_ONCE)[number]
        return shown(recorded), shown(by)

    return of


def _fitted(cells: Cells) -> Iterator[Cells]:
    """Text too long for a cell goes on in the cells below, in rows that repeat only the first column."""
    yield [cell[:_CELL_CHARACTERS] if isinstance(cell, str) else cell for cell in cells]
    rest = [cell[_CELL_CHARACTERS:] if isinstance(cell, str) else None for cell in cells]
    if any(rest):
        yield from _fitted([cells[0], *rest[1:]])


def party_rows(selection: Selection) -> Iterator[Cells]:
    report = selection.party
    places = {
        key: place_text(place.name, place.safe, place.board, {}, (), report.info)
        for place in report.places
        for key in place.who
    }
    for c in report.characters.values():
        dice = " ".join(f"{c.hit_dice[faces]}/{most} {die(faces)}" for faces, most in c.max_hit_dice.items())
        texts = {
            "who": c.name,
            "hit_dice": dice,
            "life": _(LIFE_NAMES[c.life]),
            "conditions": "; ".join(status_details.conditions(c, report.info)),
            "place": places.get(c.key, ""),
        }
        yield from _fitted([_cell(texts[column] if column in texts else c.value(column)) for column in PARTY_COLUMNS])


def _cell(value: object) -> Cell:
    if type(value) is int:
        return value
    return harmless(value if isinstance(value, str) else amount_text(value))


def correction_rows(selection: Selection) -> Iterator[Cells]:
    """A row for each correction of each selected entry, with that entry as it was first recorded."""
    reading, info = selection.reading, selection.info
    told: dict[int, str] = {}
    for row, first, corrections in reading.revisions(replace(selection.wanted, everything=True), effects=False):
        if first is None:
            continue
        target = (row.entry, time_text(first.at), harmless(entry_text(first, info)))
        for made in corrections:
            entry, event = made.entry, made.event
            text = told.get(entry.number) or told.setdefault(entry.number, harmless(what_text(event, info)))
            standing = (_yes(made.undone), harmless(entry.recorded), harmless(entry.by))
            yield from _fitted([entry.number, event.kind, *target, text, harmless(event.note), *standing])


def _findings(row: Row, key: str, info: CampaignInfo) -> str:
    return harmless("; ".join(finding_text(found, info) for found in row.findings if found.who in (key, "")))


def _yes(flag: bool) -> str | None:
    return "yes" if flag else None
