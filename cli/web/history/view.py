"""Gathers what History's template shows: the story, its problems, and for the GM the draft and the kept versions."""

from collections.abc import Collection
from typing import Any

from cli.language import _
from cli.presentation.words.units import entry_list
from cli.web.history.cells import Columns
from cli.web.history.sheet_numbers import SheetNumbers
from cli.web.history.story import Story
from cli.web.history.story_lines import DraftOverlay, StoryLines
from cli.web.history.story_rows import StoryRows
from cli.web.history.view_state import COLUMN_VALUES, as_text
from projections.queries.statement import Statement

_MOST_TURNS = 6


def history_view(story: Story, without_draft: Statement | None = None, own: str = "") -> dict[str, Any]:
    """The template's values. A story with a draft is set against `without_draft`. `own` is a player's character."""
    statement, state = story.statement, story.state
    overlay = DraftOverlay()
    if story.tried:
        overlay = DraftOverlay(without_draft, story.marks, {each.subject for each in story.tried.result.problems})
    columns = Columns(_column_keys(statement, state.who), state.value, statement.info, own)
    layout = StoryLines(statement, state, columns, overlay)
    lines = list(layout.lines())
    wasted = _("These hit dice now heal nothing: {entries}.").format(entries=entry_list(layout.wasted_dice))
    return {
        "column_values": COLUMN_VALUES,
        "StoryRows": StoryRows,
        "story": story,
        "state": state,
        "columns": columns,
        "lines": lines,
        "turns": layout.turns[:_MOST_TURNS] + [wasted] * bool(layout.wasted_dice),
        "lifted": next((line for line in lines if state.moving and line.entries == as_text(state.moving)), None),
        "sparklines": columns.sparklines(layout.balances, layout.old_balances) if layout.balances else [],
        "recorded_today": overlay.recorded.today if overlay.recorded else None,
        "sheets": SheetNumbers(state, statement.today, statement.info),
        "next_problem": _next_after(statement.problems, state.show),
        "next_gap": _next_after(statement.gaps, state.show),
    }


def _column_keys(statement: Statement, who: str) -> list[str]:
    """The one character who is asked for; or those who are present, and any others whom the rows name."""
    if asked := [key for key in statement.today if statement.info.name(key) == who]:
        return asked
    named = {key for session in statement.sessions for row in session.rows for key in row.event.who}
    return [key for key in statement.today if key in statement.present or key in named]


def _next_after(entries: Collection[int], shown: int) -> int:
    listed = list(entries)
    return listed[(listed.index(shown) + 1) % len(listed)] if shown in listed else next(iter(listed), 0)
