"""Totals, as a table for `stats`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from cli.language import N_, _, ngettext
from cli.output import Line, Styled, aligned, harmless
from cli.presentation.words.places import place_text
from cli.presentation.words.units import (
    ability_name,
    damage_name,
    duration,
    effect_name,
    period,
    rest_name,
    with_details,
)
from ledger.clock import time_text
from ledger.name_matching import shortened
from projections.queries.stats import Stats

_MOST_LISTED = 15
_COLUMNS = {
    "damage": N_("Damage"),
    "hardest_hit": N_("Worst hit"),
    "healed": N_("Healed"),
    "dropped": N_("Dropped"),
    "deaths": N_("Died"),
    "rests": N_("Rests"),
    "nights_hungry": N_("Nights hungry"),
}


def stats_lines(stats: Stats) -> Iterator[Line]:
    yield Styled(_heading(stats), "bold")
    rows = [["", *map(_, _COLUMNS.values())]]
    for key, tally in stats.characters.items():
        values = asdict(tally) | {"rests": tally.rests.total()}
        rows.append([harmless(stats.info.name(key)), *(str(values[column]) for column in _COLUMNS)])
    yield from _table(rows) if stats.characters else [_("Nobody has joined.")]
    by_type = Counter({damage_name(kind): amount for kind, amount in stats.by_type.items()})
    healing: Counter[str] = Counter()
    for source, hp in stats.healing_by_source.items():
        healing[ability_name(effect_name(source, stats.info))] += hp
    sections = {
        _("Damage by source"): stats.by_source,
        _("Damage by type"): by_type,
        _("Healing by source"): healing,
        _("Effects begun"): Counter({effect_name(name, stats.info): count for name, count in stats.effects.items()}),
        _("Slots and uses spent"): Counter({ability_name(name): count for name, count in stats.uses.items()}),
    }
    for heading, totals in sections.items():
        if any(totals):
            yield from ("", Styled(heading, "bold"))
            yield from _table([[f"  {name}", str(amount)] for name, amount in _ranked(totals)])
    if stats.places:
        stays = sorted(stats.places, key=lambda stay: -stay.minutes)[:_MOST_LISTED]
        where = (place_text(shortened(stay.name), stay.safe, False, {}, (), stats.info) for stay in stays)
        yield from ("", Styled(_("Time in places"), "bold"))
        yield from _table([[f"  {text}", duration(stay.minutes)] for text, stay in zip(where, stays, strict=True)])
    if stats.rests:
        yield from ("", _rests_text(stats))


def stats_json(stats: Stats) -> dict[str, Any]:
    session = stats.session
    return {
        "session": session and session.number,
        "title": session and session.title,
        "from": time_text(stats.start),
        "to": time_text(stats.end),
        "characters": {stats.info.name(key): asdict(tally) for key, tally in stats.characters.items()},
        "damage_by_source": dict(stats.by_source.most_common()),
        "damage_by_type": dict(stats.by_type.most_common()),
        "healing_by_source": dict(stats.healing_by_source.most_common()),
        "effects": dict(stats.effects.most_common()),
        "uses": dict(stats.uses.most_common()),
        "places": list(map(asdict, stats.places)),
        "rests": stats.rests,
        "notes": stats.notes,
    }


def _heading(stats: Stats) -> str:
    title = stats.info.campaign
    if stats.session:
        title = with_details(_("Session {number}").format(number=stats.session.number), [stats.session.title])
    lasted = duration(stats.end - stats.start) if stats.end > stats.start else ""
    return with_details(f"{title}, {period(stats.start, stats.end, stats.info)}", [lasted])


def _table(rows: list[list[str]]) -> list[list[str]]:
    """Aligns rows, with names to the left and numbers to the right."""
    return aligned(rows, to_the_right=range(1, len(rows[0])))


def _ranked(totals: Counter[str]) -> Iterator[tuple[str, int]]:
    named = [(shortened(name), amount) for name, amount in totals.most_common() if name]
    yield from named[:_MOST_LISTED]
    if others := named[_MOST_LISTED:]:
        text = ngettext("({count} other)", "({count} others)", len(others))
        yield text.format(count=len(others)), sum(amount for _name, amount in others)
    if totals[""]:
        yield _("(not given)"), totals[""]


def _rests_text(stats: Stats) -> str:
    counts = ", ".join(f"{rest_name(kind)} {count}" for kind, count in stats.rests.most_common())
    return _("Rests that counted: {rests}").format(rests=counts)
