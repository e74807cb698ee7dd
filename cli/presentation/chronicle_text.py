"""The chronicle in words, for the formats that lay it out themselves."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from cli.language import _
from cli.output import Styled
from cli.presentation import status_details
from cli.presentation.entry_summary import is_news
from cli.presentation.evidence import recorded_text
from cli.presentation.steps_by_character import effect_texts
from cli.presentation.words.entries import entry_text, what_text, who_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import date, entry_clock, names, period
from ledger import events
from ledger.clock import DAY
from projections.campaign_info import CampaignInfo
from projections.queries.chronicle_rows import Row
from projections.queries.corrected_rows import Revised
from projections.queries.evidence import Recorded
from projections.queries.status import Status


class Passage(Struct, gc=False):
    """One entry. `effects` are (names, text, is alarming), with no names if it befell all of `who` or the supplies;
    `findings` are (is a problem, text); `formerly` is how it read before it was corrected; `corrections` are
    (entry, text)."""

    row: Row
    day: str
    time: str
    who: str
    what: str
    effects: list[tuple[str, str, bool]]
    findings: list[tuple[bool, str]]
    formerly: str
    corrections: list[tuple[int, str]]


def passages(rows: Iterable[Revised], info: CampaignInfo) -> Iterator[Passage]:
    # One undo can name a whole import, and is put into words only once.
    explained: dict[int, str] = {}

    def explanation(made: Recorded) -> tuple[int, str]:
        number = made.entry.number
        return number, explained.get(number) or explained.setdefault(number, correction_text(made, info))

    day_text = lru_cache(maxsize=1)(lambda day: date(day * DAY, info))
    for row, first, corrections in rows:
        event = row.event
        yield Passage(
            row,
            day_text(event.at // DAY),
            entry_clock(event),
            "" if isinstance(event, events.Correction) else who_text(event, info),
            what_text(event, info),
            _grouped_effects(row, info),
            findings_of(row, info) if row.findings else [],
            _formerly(first, event, info) if first else "",
            list(map(explanation, corrections)),
        )


def without_retellings(told: Iterable[Passage]) -> Iterator[Passage]:
    """Leaves out a correction that was explained under the entry that it corrects, unless it has a story of its own."""
    explained: set[int] = set()
    for passage in told:
        if passage.corrections:
            explained.update(number for number, _text in passage.corrections)
        elif passage.row.entry in explained:
            continue
        yield passage


def effects_of(row: Row, info: CampaignInfo) -> dict[str, list[str]]:
    """By character key, with the party's own under an empty one."""
    # What may be spent is advice for that moment, and no part of the history.
    steps = [step for step in row.steps if step.rule != "may_spend" and is_news(step, row.findings)]
    return effect_texts(row.event, steps, info) if steps else {}


def _grouped_effects(row: Row, info: CampaignInfo) -> list[tuple[str, str, bool]]:
    effects = effects_of(row, info)
    supplies = effects.pop("", None)
    befell: dict[str, list[str]] = {}
    for key, own in effects.items():
        befell.setdefault(_sentence(own), []).append(key)
    grouped = [
        (
            "" if tuple(keys) == row.event.who else names(keys, info),
            text,
            Styled in map(type, effects[keys[0]]),
        )
        for text, keys in befell.items()
    ]
    return [*grouped, ("", _sentence(supplies), False)] if supplies else grouped


def _sentence(effects: list[str]) -> str:
    return "; ".join(effects).replace(" -> ", " → ")


def findings_of(row: Row, info: CampaignInfo) -> list[tuple[bool, str]]:
    return [(found.problem, text) for found, text in finding_lines(row.findings, info) if found.code != "forced"]


def circumstances(party: Status) -> Iterator[str]:
    """Where they are, and what they carry."""
    if party.places:
        yield f"{_('Place')}: {'; '.join(status_details.place_texts(party, ''))}"
    if party.supplies:
        yield f"{_('Supplies')}: {status_details.supplies_text(party)}"


def correction_text(correction: Recorded, info: CampaignInfo) -> str:
    marks = [_("[undone]")] * correction.undone
    return " ".join([*marks, f"{entry_text(correction.event, info)}.", recorded_text(correction)])


def _formerly(first: events.Event, today: events.Event, info: CampaignInfo) -> str:
    text = entry_text(first, info)
    if first.at != today.at:
        return f"{period(first.at, first.end, info)} {text}"
    return "" if text == entry_text(today, info) else text
