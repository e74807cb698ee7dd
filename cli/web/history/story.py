"""Reads what History shows from one version of the campaign: the statement, what a search found, and the fixes."""

from typing import NamedTuple

from msgspec.structs import replace

from cli.presentation.audit import AuditRow, audit_rows
from cli.web.history.draft_marks import Mark, marks_of
from cli.web.history.search import Found, search
from cli.web.history.view_state import ViewState
from projections.queries.statement import Statement, StatementRange
from projections.reading import Reading
from projections.recording.draft_trial import TriedDraft

# Each fix is tried before it is offered, which takes time.
_ROWS_WITH_FIXES = 3


class Story(NamedTuple):
    """What is read from one version of the campaign. `state` shows the latest match, if something was searched for."""

    statement: Statement
    wanted: StatementRange
    state: ViewState
    found: list[Found]
    fixes: dict[int, AuditRow]
    marks: dict[int, Mark]
    tried: TriedDraft | None


def read_story(reading: Reading, state: ViewState, tried: TriedDraft | None = None) -> Story:
    """Reads the story from the campaign, or from the campaign with the draft that was `tried`."""
    found = search(reading, state.find) if state.find else []
    if found and not state.show:
        state = replace(state, show=found[0].entry)
    marks = marks_of(tried.result.outcomes) if tried else {}
    wanted = StatementRange(
        opened=(*marks, *state.open, *filter(None, [state.show])),
        # Someone who goes to an earlier row gets today's numbers close under it. A draft may change the latest session.
        opens_latest=bool(tried) or not state.show,
        listed_until=state.listed,
        undone=state.undone,
        struck_out=frozenset([*marks, state.show]),
    )
    statement = reading.statement(wanted)
    # A fix applies to today's ledger, and a player could not use it.
    fixes = {} if reading.players or reading.known_at else _fixes(reading, statement, state.show)
    return Story(statement, wanted, state, found, fixes, marks, tried)


def _fixes(reading: Reading, statement: Statement, shown: int) -> dict[int, AuditRow]:
    problems = set(statement.problems)
    in_sight = [row.entry for session in statement.sessions for row in session.rows if row.entry in problems]
    entries = {*in_sight[:_ROWS_WITH_FIXES], *([shown] if shown in problems or shown in statement.gaps else [])}
    return {row.entry: row for row in audit_rows(reading.issues(entries), statement.info)} if entries else {}
