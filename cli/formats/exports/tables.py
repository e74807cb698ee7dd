"""The rows of the spreadsheet formats. Column names are the same in every language."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from cli.formats.exports.selection import Selection
from cli.language import _
from cli.output import harmless
from cli.views import conditions
from cli.views.story import effects_of
from cli.words.entries import entry_text, what_text
from cli.words.findings import finding_text
from cli.words.units import LIFE_NAMES, date, die
from ledger.clock import DAY, time_text
from projections.chronicle import Row, Vitals, chronicle
from projections.evidence import recorded
from projections.log import selected
from projections.reading import status
from projections.revisions import with_corrections
from projections.setting import Setting

Cell = str | int | None
Cells = list[Cell]

HISTORY_COLUMNS = (
    *("entry", "session", "when", "date", "minutes", "who", "kind", "amount", "text", "note"),
    *(f"{value}_{side}" for value in Vitals._fields for side in ("before", "after")),
    *("effects", "findings", "undone", "secret", "recorded", "by"),
)
PARTY_COLUMNS = (
    *("who", "level", "con", "hp", "max_hp", "temp_hp", "hd", "hit_dice"),
    *("exhaustion", "wounds", "awake_minutes", "life", "conditions"),
)
CORRECTION_COLUMNS = (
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
)

_UNKNOWN = (None,) * len(Vitals._fields)


def history_rows(selection: Selection) -> Iterator[Cells]:
    """A row for each character that an entry names, or one if it names nobody."""
    history, setting = selection.history, selection.history.setting
    asked_for = selection.characters
    shown_names = {key: harmless(name) for key, name in setting.names.items()}
    date_of = lru_cache(maxsize=1)(lambda day: harmless(date(day * DAY, setting)) if setting.calendar else None)
    for row in chronicle(history, selection.items()):
        event, entry = row.event, history.entries.get(row.entry)
        session = selection.session_at(event.position).number
        when = (row.entry, session, time_text(event.at), date_of(event.at // DAY), event.end - event.at or None)
        what = (event.kind, getattr(event, "amount", None), harmless(what_text(event, setting)), harmless(event.note))
        standing = (_yes(row.undone), _yes(event.secret), entry and entry.recorded, entry and harmless(entry.by))
        effects = effects_of(row, setting)
        # Supplies are the party's: they are told once.
        shared = effects.get("")
        for key in [key for key in event.who if not asked_for or key in asked_for] or [""]:
            cells: Cells = [*when, shown_names.get(key) or harmless(key), *what]
            for pair in zip(row.before.get(key, _UNKNOWN), row.after.get(key, _UNKNOWN), strict=True):
                cells += pair
            own = effects.get(key, "")
            if key and shared:
                own, shared = f"{own}; {shared}" if own else shared, None
            cells += (harmless(own), _findings(row, key, setting) if row.findings else None, *standing)
            yield cells


def party_rows(selection: Selection) -> Iterator[Cells]:
    report = status(selection.history, selection.wanted.who)
    for c in report.characters.values():
        dice = " ".join(f"{c.hit_dice[faces]}/{most} {die(faces)}" for faces, most in c.max_hit_dice.items())
        yield [
            *(harmless(c.name), c.level, c.con, c.hp, c.max_hp, c.temp_hp, c.hd, dice),
            *(c.exhaustion, c.wounds, c.awake_minutes, _(LIFE_NAMES[c.life])),
            harmless("; ".join(conditions.conditions(c, report.setting))),
        ]


def correction_rows(selection: Selection) -> Iterator[Cells]:
    """A row for each correction of each selected entry, with that entry as it was first recorded."""
    history, setting = selection.history, selection.history.setting
    told = lru_cache(maxsize=64)(lambda number: harmless(what_text(recorded(history, number).event, setting)))
    items = selected(history, replace(selection.wanted, everything=True))
    for row, first, corrections in with_corrections(history, (Row(*item) for item in items)):
        if first is None:
            continue
        target = (row.entry, time_text(first.at), harmless(entry_text(first, setting)))
        for made in corrections:
            entry, event = made.entry, made.event
            yield [
                *(entry.number, event.kind, *target, told(entry.number), harmless(event.note)),
                *(_yes(made.undone), entry.recorded, harmless(entry.by)),
            ]


def _findings(row: Row, key: str, setting: Setting) -> str:
    return harmless("; ".join(finding_text(found, setting) for found in row.findings if found.who in (key, "")))


def _yes(flag: bool) -> str | None:
    return "yes" if flag else None
