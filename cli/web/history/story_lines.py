"""A statement as the lines of History's table: folded or unfolded, and beside the record where a draft differs."""

from collections.abc import Collection, Iterator
from typing import Literal

from msgspec import Struct

from cli.language import _, ngettext
from cli.presentation.scenes import detailed_title, real_date_text, session_title
from cli.presentation.words.entries import entry_text, what_text, who_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import date
from cli.web.forms.request_form import has_form
from cli.web.history.cells import Columns
from cli.web.history.draft_marks import Mark
from cli.web.history.view_state import ViewState, as_text
from ledger import events
from ledger.clock import DAY, clock_text
from projections.queries.running_balances import BalanceRow, Balances
from projections.queries.statement import Part, Statement, StatementSession


class StoryLine(Struct, kw_only=True):
    """One line of the table. A `more` line only leads to what is left out.

    `entry` is the one that it shows or is headed by, and `entries` those that are struck out or moved with it.
    `after` is the entry after which its "+" adds. `cells` is HTML, and `findings` are (CSS class, text).
    """

    kind: Literal["session", "part", "row", "more"]
    id: str
    text: str
    look: str = ""
    who: str = ""
    detail: str = ""
    day: str = ""
    time: str = ""
    old_time: str = ""
    old_text: str = ""
    cells: str = ""
    link: str = ""
    is_open: bool = False
    entry: int = 0
    entries: str = ""
    after: int = 0
    # For a session: the words that name it.
    reference: str = ""
    problems: int = 0
    mark: Mark | None = None
    undone: bool = False
    secret: bool = False
    is_corrected: bool = False
    can_change: bool = False
    can_move: bool = False
    can_restore: bool = False
    findings: list[tuple[str, str]] = []
    # For a rest that the draft has added or moved: its entry, and who is asked for hit dice.
    asks_dice: tuple[int, list[str]] | None = None


class DraftOverlay(Struct):
    """What a draft has changed. `recorded` is the statement without it, and `new_problems` are by their subjects."""

    recorded: Statement | None = None
    marks: dict[int, Mark] = {}
    new_problems: Collection[tuple[int, str, str]] = ()


class StoryLines:
    """Lays out a statement. Afterwards `balances` and `old_balances` have those of every row, folded or not.

    What today's numbers may not show of a draft is then in `turns` and `wasted_dice`.
    """

    def __init__(self, statement: Statement, state: ViewState, columns: Columns, overlay: DraftOverlay) -> None:
        self._statement, self._state, self._columns, self._overlay = statement, state, columns, overlay
        self._info = statement.info
        recorded = overlay.recorded.sessions if overlay.recorded else []
        self._old_sessions = {session.first: session for session in recorded}
        self._old_rows = {row.entry: row for session in recorded for row in session.rows}
        self._opening = {*state.open, state.show, *overlay.marks, *(entry for entry, _, _ in overlay.new_problems)}
        self._day = -1
        # By entry: the balances on the row above, and those that the record has at this place.
        self._before: dict[int, Balances] = {}
        self._old: dict[int, Balances] = {}
        self.balances: list[Balances] = []
        self.old_balances: list[Balances] = []
        self.turns: list[str] = []
        self.wasted_dice: list[int] = []
        self._old_before = {
            row.entry: before
            for session in recorded
            for before, row in zip([session.opening, *(r.balances for r in session.rows)], session.rows, strict=False)
        }
        self._undone = {row.entry for session in statement.sessions for row in session.rows if row.undone}
        self._opening |= self._undone

    def lines(self) -> Iterator[StoryLine]:
        for session in self._statement.sessions:
            if count := session.unlisted:
                text = ngettext("{count} earlier session…", "{count} earlier sessions…", count)
                link = self._state.link(listed=session.session.number - 1)
                yield StoryLine(kind="more", id=f"more-{session.first}", text=text.format(count=count), link=link)
            if session.parts and session.first not in self._state.shut:
                yield from self._open_session(session)
            else:
                yield self._folded_session(session)

    def _session_line(self, session: StatementSession) -> StoryLine:
        self._day = -1
        title = session_title(session.session.number, session.session.title)
        line = StoryLine(kind="session", id=f"session-{session.first}", text=title, problems=session.problems)
        line.detail = real_date_text(session.played_on)
        return line

    def _folded_session(self, session: StatementSession) -> StoryLine:
        line, old = self._session_line(session), self._old_sessions.get(session.first)
        line.link = self._state.unfolding(session.first)
        line.cells = self._columns.cells(session.closing, {}, old.closing if old else None, session.next_first or 0)
        return line

    def _open_session(self, session: StatementSession) -> Iterator[StoryLine]:
        self._follow(session)
        line, parts, rows = self._session_line(session), session.parts, session.rows
        line.is_open, line.link = True, self._state.folding(session.first, {session.first, *(r.entry for r in rows)})
        line.reference = f"session {session.session.number}"
        if isinstance(rows[0].event, events.Session) and not rows[0].undone:
            line.entry = line.after = rows[0].entry
            line.entries, line.can_move, parts = str(line.entry), True, parts[1:]
            line.secret, line.mark = rows[0].event.secret, self._overlay.marks.get(line.entry)
        yield line
        if session.earlier:
            link = self._state.going_to(session.earlier)
            yield StoryLine(kind="more", id=f"earlier-{session.first}", text=_("Earlier in this session"), link=link)
        for part in parts:
            yield from self._part_lines(part, session)
        if session.later:
            link = self._state.going_to(session.later)
            yield StoryLine(kind="more", id=f"later-{session.first}", text=_("Later in this session"), link=link)

    def _follow(self, session: StatementSession) -> None:
        """Notes each row's neighbours. A new or moved one is set against what the record has just above it."""
        recorded = self._old_sessions.get(session.first)
        before, carried = session.opening, recorded.opening if recorded else {}
        for row in session.rows:
            old, mark = self._old_rows.get(row.entry), self._overlay.marks.get(row.entry)
            if mark != "moved":
                carried = old.balances if old else carried if mark else {}
            self._before[row.entry], before = before, row.balances
            self._old[row.entry] = carried
            self.balances.append(row.balances)
            self.old_balances.append(carried or row.balances)
            if recorded and (old or mark):
                self._note_turns(row, old)

    def _note_turns(self, row: BalanceRow, old: BalanceRow | None) -> None:
        before, old_before = self._before[row.entry], self._old_before.get(row.entry, {})
        for key in row.event.who:
            falls, fell = _falls(key, before, row), old is not None and _falls(key, old_before, old)
            is_wasted = isinstance(row.event, events.Spend) and not row.undone and _gain(key, before, row) == 0
            if falls != fell:
                text = _("{name} now drops to 0 HP at #{entry}.") if falls else _("{name} no longer drops at #{entry}.")
                self.turns.append(text.format(name=self._info.name(key), entry=row.entry))
            elif is_wasted and (old is None or _gain(key, old_before, old) != 0):
                self.wasted_dice.append(row.entry)

    def _part_lines(self, part: Part, session: StatementSession) -> Iterator[StoryLine]:
        rows = [row for row in part.rows if self._concerns_columns(row)]
        if part.episode is None or len(part.rows) == 1:
            for row in rows:
                line = self._row_line(row, part)
                line.asks_dice = self._dice_asked(part)
                yield line
            return
        if not rows:
            return
        first, last = part.rows[0], next(row for row in reversed(part.rows) if not row.undone)
        inside = {row.entry for row in part.rows}
        line = StoryLine(kind="part", id=f"part-{first.entry}", text=detailed_title(part.episode, self._info))
        line.look, line.entries, line.can_move = part.episode.kind, as_text(part.entries), True
        line.secret = first.event.secret and not isinstance(first.event, events.Damage)
        line.problems = sum(any(f.problem and f.code != "unexplained" for f in row.findings) for row in part.rows)
        line.is_open = first.entry not in self._state.shut and bool(self._state.who or inside & self._opening)
        self._set_time(line, first)
        if not line.is_open:
            line.link, line.after = self._state.unfolding(first.entry), last.entry
            line.detail = ngettext("{count} entry", "{count} entries", len(part.rows)).format(count=len(part.rows))
            fallen = {key for row in part.rows for key in row.event.who if _falls(key, self._before[row.entry], row)}
            line.cells = self._columns.cells(
                last.balances, self._before[first.entry], self._old[last.entry], last.entry, fallen
            )
            yield line
            return
        line.link = self._state.folding(first.entry, inside, session=session.first)
        if isinstance(first.event, events.Scene) and not first.undone:
            line.entry = line.after = first.entry
            line.can_change, line.mark = True, self._overlay.marks.get(first.entry)
            rows = [row for row in rows if row is not first]
        yield line
        for row in rows:
            inner = self._row_line(row, part)
            inner.look += " inner"
            if part.episode.kind == "rest" and row is not last:
                # Nothing fits between a rest and its hit dice.
                inner.after = inner.after if isinstance(row.event, events.Camp) else 0
            inner.asks_dice = self._dice_asked(part) if row is rows[-1] else None
            yield inner

    def _row_line(self, row: BalanceRow, part: Part) -> StoryLine:
        event, info, number = row.event, self._info, row.entry
        line = StoryLine(kind="row", id=f"e{number}", text=what_text(event, info), who=who_text(event, info))
        line.entry, line.look, line.detail, line.secret = number, event.kind, event.note, event.secret
        line.undone, line.is_corrected, line.mark = row.undone, row.is_corrected, self._overlay.marks.get(number)
        self._set_time(line, row)
        at = None if row.undone else number
        line.cells = self._columns.cells(row.balances, self._before[number], self._old[number], at)
        if line.mark == "changed" and (old := self._old_rows.get(number)):
            line.old_text = entry_text(old.event, info)
        line.can_restore = row.undone and getattr(event, "rest", None) not in self._undone
        if not row.undone:
            is_of_a_night = isinstance(event, events.Camp) or bool(getattr(event, "camp", None))
            line.entries = "" if number == 1 else as_text(part.entries if is_of_a_night else [number])
            line.after, line.can_change = number, has_form(event) and not (is_of_a_night and event.kind == "camp")
            line.can_move = number > 1 and not isinstance(event, events.Spend)
        line.findings = list(self._findings(row)) if row.findings else []
        return line

    def _findings(self, row: BalanceRow) -> Iterator[tuple[str, str]]:
        for finding, text in finding_lines(row.findings, self._info):
            if finding.subject in self._overlay.new_problems:
                yield "problem", _("With this draft: {problem}").format(problem=text)
            elif finding.code != "forced":
                yield "problem" if finding.problem and finding.code != "unexplained" else "remark", text

    def _set_time(self, line: StoryLine, row: BalanceRow) -> None:
        at = row.event.at
        if at // DAY != self._day:
            self._day, line.day = at // DAY, date(at, self._info)
        line.time = clock_text(at)
        if (old := self._old_rows.get(row.entry)) and (was := old.event.at) != at:
            line.old_time = clock_text(was) if was // DAY == at // DAY else f"{date(was, self._info)} {clock_text(was)}"

    def _concerns_columns(self, row: BalanceRow) -> bool:
        """Whether a row is listed. With one character's column, only what names or changes them is."""
        before = self._before[row.entry]
        return not self._state.who or any(
            key in row.event.who or row.balances.get(key) != before.get(key) for key in self._columns.keys
        )

    def _dice_asked(self, part: Part) -> tuple[int, list[str]] | None:
        """The rest that the draft has put here, with those who are still hurt and have hit dice."""
        marks, balances = self._overlay.marks, part.rows[-1].balances
        for row in part.rows:
            if isinstance(row.event, events.Rest) and marks.get(row.entry) in ("added", "moved", "changed"):
                resting = (key for key in row.event.who if key in balances)
                hurt = [key for key in resting if balances[key].hd and balances[key].hp < balances[key].max_hp]
                return (row.entry, list(map(self._info.name, hurt))) if hurt else None
        return None


def _falls(key: str, before: Balances, row: BalanceRow) -> bool:
    return key in before and before[key].hp > 0 and row.balances[key].hp == 0


def _gain(key: str, before: Balances, row: BalanceRow) -> int | None:
    if key not in before:
        return None
    return row.balances[key].hp + row.balances[key].form_hp - before[key].hp - before[key].form_hp
