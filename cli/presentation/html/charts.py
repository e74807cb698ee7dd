"""The geometry of a character's chart.

Heights are in pixels and widths in per cent, so a chart fills any screen while its text keeps its size.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cli.language import N_, _
from cli.presentation.words.units import date, moment, period
from ledger.clock import DAY, HOUR, clock_text
from projections.campaign_info import CampaignInfo
from projections.engine.rules.model import DEADLY_EXHAUSTION
from projections.queries.chart_series import Curve, Curves, Mark, Point
from projections.queries.chart_series import Tick as EntryTick

MARK_NAMES = {"rest": N_("rest"), "sleep": N_("sleep"), "awake": N_("sleep gap"), "meal": N_("meal")}

# Paths are drawn on a grid this wide, and stretched.
GRID = 1000
_LANES = {"hp": (N_("HP"), 84), "hd": (N_("Hit dice"), 34), "exhaustion": (N_("Exhaustion"), 34)}
_LABEL_HEIGHT = 24
_MARK_ROWS = {"rest": 13, "sleep": 13, "awake": 23, "meal": 33}
_AXIS_HEIGHT = 56
# A low chart has no room for labels, and its marks share one row. Its axis hangs below it.
_LOW_LANES = {"hp": (N_("HP"), 36)}
_RIVAL_LANES = {"hp": (N_("HP"), 110)}
_LOW_MARGIN = 5
_LOW_MARK_ROWS = dict.fromkeys(_MARK_ROWS, 6)
_NARROWEST_MARK = 0.4
_MOST_SHADED = 40
_MOST_TICKS = 6
_TICK_MINUTES = (1, 5, 15, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY)


class Lane(NamedTuple):
    """One value's strip of a chart.

    `ceiling` is the path of the maximum, where that can change. `rivals` are those of other accounts.
    """

    value: str
    label: str
    top: int
    height: int
    highest: int
    line: str
    area: str
    ceiling: str
    rivals: list[str]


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


def chart_of(
    curves: Curves,
    key: str,
    info: CampaignInfo,
    *,
    low: bool = False,
    axis: Sequence[EntryTick] | None = None,
    rivals: Sequence[Curves] = (),
) -> Chart:
    """Lays out one character's chart.

    A `low` one shows only HP, so that a whole party fits on a screen, and so does one with `rivals`.
    With an `axis`, the curves go by those entries, and not by time.
    """
    curve, others = curves.characters[key], [each.characters.get(key) for each in rivals]
    # The last entry needs a stretch of its own to show what it did.
    curves = replace(curves, end=max(each.end for each in (curves, *rivals)) + (axis is not None))
    shapes = _LOW_LANES if low else _RIVAL_LANES if rivals else _LANES
    lanes = list(_lanes(curves, curve, others, shapes, _LOW_MARGIN if low else _LABEL_HEIGHT))
    floor = lanes[-1].top + lanes[-1].height
    shaded = sum(mark.entries for mark in curve.marks if mark.kind == "rest") <= _MOST_SHADED
    rows = _LOW_MARK_ROWS if low else _MARK_ROWS
    marks = [_drawn(mark, curves, floor + rows[mark.kind], shaded, info) for mark in curve.marks]
    ticks = list(_ticks(curves, info) if axis is None else _entry_ticks(curves, axis))
    summary = _summary(curves, curve, info) if axis is None else _("HP, entry by entry.")
    height, baseline = (floor + 11, floor + 26) if low else (floor + _AXIS_HEIGHT, floor + _AXIS_HEIGHT - 3)
    return Chart(info.name(key), summary, lanes, marks, ticks, floor, height, baseline)


def _share(minute: int, curves: Curves) -> float:
    return (minute - curves.start) / max(curves.end - curves.start, 1)


def _lanes(
    curves: Curves, curve: Curve, rivals: list[Curve | None], shapes: Mapping[str, tuple[str, int]], margin: int
) -> Iterator[Lane]:
    top = 0
    for value, (label, height) in shapes.items():
        points, maximum = curve.points[value], curve.points["max_hp"] if value == "hp" else []
        at_least = {"hd": curve.level, "exhaustion": DEADLY_EXHAUSTION}.get(value, 1)
        others = [each.points[value] if each else [] for each in rivals]
        highest = max([at_least, 1, *(amount for line in (points, maximum, *others) for _minute, amount in line)])
        line, ceiling, *paths = (_path(each, curves, height, highest) for each in (points, maximum, *others))
        area = line and f"{line}V{height}H{round(_share(points[0][0], curves) * GRID)}Z"
        top += margin
        yield Lane(value, _(label), top, height, highest, line, area, ceiling, paths)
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


def _entry_ticks(curves: Curves, axis: Sequence[EntryTick]) -> Iterator[Tick]:
    for index in range(0, len(axis), len(axis) // (2 * _MOST_TICKS) + 1):
        yield Tick(round(_share(index, curves) * 100, 2), f"#{axis[index].entry}")


def _summary(curves: Curves, curve: Curve, info: CampaignInfo) -> str:
    if curves.sampled or not curve.points["hp"]:
        return _("Values at intervals. Choose a shorter stretch to see every change.")
    minute, lowest = min(curve.points["hp"], key=lambda point: point[1])
    text = _("Lowest HP: {hp}, at {time}. Highest exhaustion: {exhaustion}.")
    worst = max(amount for _minute, amount in curve.points["exhaustion"])
    return text.format(hp=lowest, time=moment(minute, info), exhaustion=worst)
