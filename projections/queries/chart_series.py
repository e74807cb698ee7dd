"""Each character's numbers over game time, thinned to what a chart can show."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Literal, NamedTuple

from msgspec import Struct

from ledger import events
from ledger.game_order import BEGINNING, CLOSING, END, Position
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.engine.state import State
from projections.snapshots.checkpoints import SPACING
from projections.snapshots.history import History

VALUES = ("hp", "max_hp", "hd", "exhaustion")
COLUMNS = 200

MarkKind = Literal["rest", "sleep", "awake", "meal"]
Point = tuple[int, int]

_MARKED: dict[str, MarkKind] = {"sleep": "sleep", "awake": "awake", "meal": "meal"}
_FACTS_AT_ONCE = 256
_SAMPLES = 60


class Mark(NamedTuple):
    """Something that happened, to be marked on a chart.

    `entry` is the first of the `entries` that lie too close together to be drawn apart.
    """

    kind: MarkKind
    start: int
    end: int
    entry: int
    entries: int = 1


class Curve(Struct):
    """One character's numbers. For each of VALUES, (minute, value) points: a value holds until the next point."""

    key: str
    level: int
    points: dict[str, list[Point]]
    marks: list[Mark]


class Curves(Struct):
    """Every character's curve over one window of time.

    `sampled` curves give the values at intervals: they miss the lows between those, and have no marks.
    """

    start: int
    end: int
    characters: dict[str, Curve]
    sampled: bool = False


def curves(
    history: History,
    after: Position = BEGINNING,
    until: Position = END,
    *,
    who: Collection[str] = (),
    most_facts: int | None = None,
) -> Curves:
    """The curves by game time.

    For the facts with after < position <= until. About `most_facts` are folded; a longer window is sampled.
    """
    until = min(until, history.until)
    end = min(until[0], history.now)
    first = next(history.timeline.facts(after, until), None) if after == BEGINNING else None
    start = min(first[1].at if first else max(after[0] + (after[1] == CLOSING), 0), end)
    plotter = _Plotter(history, Curves(start, end, {}), who)
    unfinished = (divergence.start for divergence in history.divergences if divergence.end == END)
    stored_until = min(until, *unfinished, (end, CLOSING))
    if most_facts is not None and _holds_more(history, after, stored_until, most_facts):
        plotter.curves.sampled = True
        for sample in range(_SAMPLES):
            position = min((start + (end - start) * sample // _SAMPLES, CLOSING), stored_until)
            sampled, at = history.checkpoint_before(position)
            plotter.note_state(max(at[0], start), sampled.state)
        after = max(after, stored_until)

    fold, folded_to = history.checkpoint_before(after, tracing=True)
    if after != BEGINNING:
        history.run(fold, folded_to, after)
        fold.steps.clear()
    plotter.note_state(min(max(after[0], start), end), fold.state)
    plotter.follow(fold, history.timeline.facts(after, until))
    return plotter.curves


def _holds_more(history: History, after: Position, until: Position, facts: int) -> bool:
    for _ in range(facts // SPACING + 1):
        found = history.checkpoints.after(after)
        if found is None or found[0] >= until:
            return False
        after = found[0]
    return True


class _Plotter:
    def __init__(self, history: History, curves: Curves, who: Collection[str]) -> None:
        self.curves = curves
        self._history, self._who = history, who
        self._column_minutes = (curves.end - curves.start) // COLUMNS + 1
        self._last_mark: dict[tuple[str, MarkKind], int] = {}

    def note_state(self, minute: int, state: State) -> None:
        for key, character in state.characters.items():
            for value in VALUES:
                self._note(key, value, minute, getattr(character, value))
        self._note_levels(state)

    def follow(self, fold: Fold, facts: Iterable[Fact]) -> None:
        rest_starts = {span.entry: span.start for span in fold.state.ongoing}
        for span in fold.state.ongoing:
            if span.activity == "sleep" or span.activity == "awake":
                for key in span.who:
                    self._mark(key, span.activity, span.start, span.end, span.entry)
        facts = iter(facts)
        while page := list(islice(facts, _FACTS_AT_ONCE)):
            rest_starts |= {number: fact.at for number, fact in page if isinstance(fact, events.Rest | events.Downtime)}
            fold.apply(page)
            void = {(finding.entry, finding.who) for finding in fold.findings if finding.void}
            self._take_steps(fold, rest_starts)
            for number, fact in page:
                if kind := _MARKED.get(fact.kind):
                    for key in fact.who:
                        if (number, key) not in void:
                            self._mark(key, kind, fact.at, fact.end, number)
            rest_starts = {span.entry: span.start for span in fold.state.ongoing}
        fold.advance(self.curves.end)
        self._take_steps(fold, rest_starts)

    def _take_steps(self, fold: Fold, rest_starts: dict[int, int]) -> None:
        for step in fold.steps:
            if step.value in VALUES:
                self._note(step.who, step.value, step.at, step.after)
            elif step.rule == "rested":
                self._mark(step.who, "rest", rest_starts.get(step.entry, step.at), step.at, step.entry)
        self._note_levels(fold.state)
        fold.steps.clear()
        fold.findings.clear()

    def _note_levels(self, state: State) -> None:
        for key, curve in self.curves.characters.items():
            curve.level = max(curve.level, state.characters[key].level)

    def _note(self, key: str, value: str, minute: int, amount: int) -> None:
        curve = self.curves.characters.get(key)
        if curve is None:
            if self._who and key not in self._who:
                return
            points: dict[str, list[Point]] = {value: [] for value in VALUES} | {"exhaustion": [(minute, 0)]}
            curve = self.curves.characters[key] = Curve(key, 0, points, [])
        line = curve.points[value]
        if line and line[-1][1] == amount:
            return
        line.append((minute, amount))
        # A column keeps three points: its lowest, its highest and its last.
        if len(line) > 4 and line[-4][0] // self._column_minutes == minute // self._column_minutes:
            a, b, c = line[-4][1], line[-3][1], line[-2][1]
            del line[-4 if b <= a <= c or c <= a <= b else -3 if a <= b <= c or c <= b <= a else -2]

    def _mark(self, key: str, kind: MarkKind, start: int, end: int, entry: int) -> None:
        curve = self.curves.characters.get(key)
        if curve is None or self.curves.sampled or self._history.hides(entry):
            return
        mark = Mark(kind, max(start, self.curves.start), min(end, self.curves.end), entry)
        index = self._last_mark.get((key, kind))
        if index is not None and mark.start - (last := curve.marks[index]).end < self._column_minutes:
            # Each day of a long rest is told by itself.
            entries = last.entries + (mark.start >= last.end and entry != last.entry)
            curve.marks[index] = last._replace(end=max(last.end, mark.end), entries=entries)
        else:
            self._last_mark[key, kind] = len(curve.marks)
            curve.marks.append(mark)
