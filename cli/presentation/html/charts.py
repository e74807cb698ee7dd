"""The geometry of a character's chart.

Heights are in pixels and widths in per cent, so a chart fills any screen while its text keeps its size.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cli.language import N_, _
from cli.presentation.words.units import date, moment, period
from ledger.clock import DAY, HOUR, clock_text
from projections.campaign_info import CampaignInfo
from projections.engine.rules.model import DEADLY_EXHAUSTION
from projections.queries.chart_series import Curve, Curves, Mark, Point

MARK_NAMES = {"rest": N_("rest"), "sleep": N_("sleep"), "awake": N_("sleep gap"), "meal": N_("meal")}

# Paths are drawn on a grid this wide, and stretched.
GRID = 1000
_LANES = {"hp": (N_("HP"), 84), "hd": (N_("Hit dice"), 34), "exhaustion": (N_("Exhaustion"), 34)}
_LABEL_HEIGHT = 24
_MARK_ROWS = {"rest": 13, "sleep": 13, "awake": 23, "meal": 33}
_AXIS_HEIGHT = 56
_NARROWEST_MARK = 0.4
_MOST_SHADED = 40
_MOST_TICKS = 6
_TICK_MINUTES = (1, 5, 15, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY)


class Lane(NamedTuple):
    """One value's strip of a chart. `ceiling` is the path of the maximum, where that can change."""

    value: str
    label: str
    top: int
    height: int
    highest: int
    line: str
    area: str
    ceiling: str


class DrawnMark(NamedTuple):
    """A mark for an entry, at its place in a chart."""

    kind: str
    left: float
    right: float
    y: int
    entry: int
    title: str
    shaded: bool


class Tick(NamedTuple):
    """A label on the horizontal axis."""

    x: float
    label: str


class Chart(NamedTuple):
    """One character's chart.

    `summary` says in words what the picture shows. The last lane ends at `floor`; the ticks stand at `axis`.
    """

    name: str
    summary: str
    lanes: list[Lane]
    marks: list[DrawnMark]
    ticks: list[Tick]
    floor: int
    height: int
    axis: int
    grid: int = GRID


def chart_of(curves: Curves, key: str, info: CampaignInfo) -> Chart:
    """Lays out one character's chart."""
    curve = curves.characters[key]
    lanes = list(_lanes(curves, curve))
    floor = lanes[-1].top + lanes[-1].height
    shaded = sum(mark.entries for mark in curve.marks if mark.kind == "rest") <= _MOST_SHADED
    marks = [_drawn(mark, curves, floor + _MARK_ROWS[mark.kind], shaded, info) for mark in curve.marks]
    ticks, height = list(_ticks(curves, info)), floor + _AXIS_HEIGHT
    return Chart(info.name(key), _summary(curves, curve, info), lanes, marks, ticks, floor, height, height - 3)


def _share(minute: int, curves: Curves) -> float:
    return (minute - curves.start) / max(curves.end - curves.start, 1)


def _lanes(curves: Curves, curve: Curve) -> Iterator[Lane]:
    top = 0
    for value, (label, height) in _LANES.items():
        points, maximum = curve.points[value], curve.points["max_hp"] if value == "hp" else []
        at_least = {"hd": curve.level, "exhaustion": DEADLY_EXHAUSTION}.get(value, 1)
        highest = max([at_least, 1, *(amount for _minute, amount in (*points, *maximum))])
        line, ceiling = (_path(each, curves, height, highest) for each in (points, maximum))
        area = line and f"{line}V{height}H{round(_share(points[0][0], curves) * GRID)}Z"
        top += _LABEL_HEIGHT
        yield Lane(value, _(label), top, height, highest, line, area, ceiling)
        top += height


def _path(points: list[Point], curves: Curves, height: int, highest: int) -> str:
    places = [(round(_share(at, curves) * GRID), round(height - amount * height / highest, 1)) for at, amount in points]
    if not places:
        return ""
    return "M{} {:g}".format(*places[0]) + "".join(f"H{x}V{y:g}" for x, y in places[1:]) + f"H{GRID}"


def _drawn(mark: Mark, curves: Curves, y: int, shaded: bool, info: CampaignInfo) -> DrawnMark:
    left = min(round(_share(mark.start, curves) * 100, 2), 100 - _NARROWEST_MARK)
    right = round(max(_share(mark.end, curves) * 100, left + _NARROWEST_MARK), 2)
    which = f"#{mark.entry}" if mark.entries == 1 else f"x{mark.entries}"
    title = f"{_(MARK_NAMES[mark.kind])} {which}: {period(mark.start, mark.end, info)}"
    return DrawnMark(mark.kind, left, right, y, mark.entry, title, shaded and mark.kind == "rest")


def _ticks(curves: Curves, info: CampaignInfo) -> Iterator[Tick]:
    least = (curves.end - curves.start) / _MOST_TICKS
    round_days = (days * 10**power * DAY for power in range(7) for days in (5, 10, 20))
    spacing = next(minutes for minutes in (*_TICK_MINUTES, *round_days) if minutes >= least)
    # Round day numbers, as in day 10 and day 20, begin one day before a round number of days has passed.
    shift = DAY if spacing > 2 * DAY else 0
    for minute in range(-(-(curves.start + shift) // spacing) * spacing - shift, curves.end + 1, spacing):
        label = clock_text(minute) if minute % DAY else date(minute, info)
        yield Tick(round(_share(minute, curves) * 100, 2), label)


def _summary(curves: Curves, curve: Curve, info: CampaignInfo) -> str:
    if curves.sampled or not curve.points["hp"]:
        return _("Values at intervals. Choose a shorter stretch to see every change.")
    minute, lowest = min(curve.points["hp"], key=lambda point: point[1])
    text = _("Lowest HP: {hp}, at {time}. Highest exhaustion: {exhaustion}.")
    worst = max(amount for _minute, amount in curve.points["exhaustion"])
    return text.format(hp=lowest, time=moment(minute, info), exhaustion=worst)
