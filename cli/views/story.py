"""The chronicle in words, for the formats that lay it out themselves."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from cli.language import _
from cli.views.effects import effect_texts
from cli.views.evidence import recorded_text
from cli.words.entries import entry_text, what_text
from cli.words.findings import finding_lines
from cli.words.units import date, names, period
from ledger import events
from ledger.clock import DAY, clock_text
from ledger.corrections import Item
from projections.chronicle import Row, chronicle
from projections.evidence import Recorded, recorded
from projections.history import History
from projections.revisions import with_corrections
from projections.sessions import GameSession
from projections.setting import Setting


class Passage(Struct, gc=False):
    """One entry. `effects` are by name, with the party's own under an empty one; `findings` are (is a problem,
    text); `formerly` is how it read before it was corrected; `corrections` are (entry, text)."""

    row: Row
    day: str
    time: str
    who: str
    what: str
    effects: list[tuple[str, str]]
    findings: list[tuple[bool, str]]
    formerly: str
    corrections: list[tuple[int, str]]


def passages(history: History, items: Iterable[Item]) -> Iterator[Passage]:
    """`items` must be in game order."""
    setting = history.setting

    @lru_cache(maxsize=256)
    def explained(number: int) -> tuple[int, str]:
        return number, correction_text(recorded(history, number), setting)

    day_text = lru_cache(maxsize=1)(lambda day: date(day * DAY, setting))
    for row, first, corrections in with_corrections(history, chronicle(history, items)):
        event = row.event
        yield Passage(
            row,
            day_text(event.at // DAY),
            clock_text(event.at),
            "" if isinstance(event, events.Correction) else names(event.who, setting),
            what_text(event, setting),
            [(setting.name(key), text) for key, text in effects_of(row, setting).items()],
            findings_of(row, setting) if row.findings else [],
            _formerly(first, event, setting) if first else "",
            [explained(made.entry.number) for made in corrections],
        )


def effects_of(row: Row, setting: Setting) -> dict[str, str]:
    """By character key, with the party's own last."""
    if not row.steps:
        return {}
    texts = {key: "; ".join(own) for key, own in effect_texts(row.event, row.steps, setting).items()}
    if "" in texts:
        texts[""] = texts.pop("")
    return texts


def findings_of(row: Row, setting: Setting) -> list[tuple[bool, str]]:
    return [(found.problem, text) for found, text in finding_lines(row.findings, setting) if found.code != "forced"]


def session_heading(session: GameSession) -> str:
    text = _("Session {number}: {title}") if session.title else _("Session {number}")
    return text.format(number=session.number, title=session.title)


def correction_text(correction: Recorded, setting: Setting) -> str:
    marks = [_("[undone]")] * correction.undone
    return " ".join([*marks, f"{entry_text(correction.event, setting)}.", recorded_text(correction)])


def _formerly(first: events.Event, today: events.Event, setting: Setting) -> str:
    text = entry_text(first, setting)
    if first.at != today.at:
        return f"{period(first.at, first.end, setting)} {text}"
    return "" if text == entry_text(today, setting) else text
