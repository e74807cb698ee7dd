"""Each entry of the chronicle in words, for the exports and the page, which lay it out themselves."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from cli.language import _
from cli.output import Styled
from cli.presentation import status_details
from cli.presentation.evidence import recorded_text
from cli.presentation.shown_steps import is_news, texts_by_character
from cli.presentation.words.entries import entry_text, what_text, who_text
from cli.presentation.words.findings import shown_findings
from cli.presentation.words.units import date, entry_clock, keys_by_text, names, period
from ledger import events
from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.queries.chronicle_rows import Row
from projections.queries.corrected_rows import CorrectedRow
from projections.queries.evidence import Recorded
from projections.queries.status import Status


class ChronicleEntry(Struct, gc=False):
    """One entry in words, with its effects, findings and corrections.

    `effects` are (names, text, is alarming), with no names for all of `who` or for the supplies. `findings` are (is a
    problem, text). `formerly` is how it read before it was corrected. `corrections` are (entry, text).
    """

    row: Row
    day: str
    time: str
    who: str
    what: str
    effects: list[tuple[str, str, bool]]
    findings: list[tuple[bool, str]]
    formerly: str
    corrections: list[tuple[int, str]]


def chronicle_entries(rows: Iterable[CorrectedRow], info: CampaignInfo) -> Iterator[ChronicleEntry]:
    # One undo can name a whole import, and is put into words only once.
    explained: dict[int, str] = {}

    def explanation(made: Recorded) -> tuple[int, str]:
        number = made.entry.number
        if number not in explained:
            explained[number] = _correction_text(made, info)
        return number, explained[number]

    day_text = lru_cache(maxsize=1)(lambda day: date(day * DAY, info))
    for row, first, corrections in rows:
        event = row.event
        yield ChronicleEntry(
            row,
            day_text(event.at // DAY),
            entry_clock(event),
            "" if isinstance(event, events.Correction) else who_text(event, info),
            what_text(event, info),
            _grouped_effects(row, info),
            shown_findings(row.findings, info) if row.findings else [],
            _formerly(first, event, info) if first else "",
            list(map(explanation, corrections)),
        )


def without_repeated_corrections(told: Iterable[ChronicleEntry]) -> Iterator[ChronicleEntry]:
    """Leaves out each correction that was explained under its target, unless it was itself corrected."""
    explained: set[int] = set()
    for passage in told:
        if passage.corrections:
            explained.update(number for number, _text in passage.corrections)
        elif passage.row.entry in explained:
            continue
        yield passage


def effects_of(row: Row, info: CampaignInfo) -> dict[str, list[str]]:
    """What an entry did, by character key. The party's own effects are under the empty key."""
    # What may be spent is advice for that moment, and no part of the history.
    steps = [step for step in row.steps if step.rule != "may_spend" and is_news(step, row.findings)]
    return texts_by_character(row.event, steps, info) if steps else {}


def _grouped_effects(row: Row, info: CampaignInfo) -> list[tuple[str, str, bool]]:
    effects = effects_of(row, info)
    supplies = effects.pop("", None)
    grouped = []
    for text, keys in keys_by_text((key, _joined(own)) for key, own in effects.items()).items():
        who = "" if tuple(keys) == row.event.who else names(keys, info)
        is_alarming = any(isinstance(effect, Styled) for effect in effects[keys[0]])
        grouped.append((who, text, is_alarming))
    if supplies:
        grouped.append(("", _joined(supplies), False))
    return grouped


def _joined(effects: list[str]) -> str:
    return "; ".join(effects).replace(" -> ", " → ")


def place_and_supplies(party: Status) -> Iterator[str]:
    """Lines that say where the party is, and what supplies it has."""
    if party.places:
        yield f"{_('Place')}: {'; '.join(status_details.place_texts(party, ''))}"
    if party.supplies:
        yield f"{_('Supplies')}: {status_details.supplies_text(party)}"


def _correction_text(correction: Recorded, info: CampaignInfo) -> str:
    text = f"{entry_text(correction.event, info)}. {recorded_text(correction)}"
    return f"{_('[undone]')} {text}" if correction.undone else text


def _formerly(first: events.Event, today: events.Event, info: CampaignInfo) -> str:
    text = entry_text(first, info)
    if first.at != today.at:
        return f"{period(first.at, first.end, info)} {text}"
    return "" if text == entry_text(today, info) else text
