"""Keeps what History read last, so that a change to the draft costs one trial and one statement."""

from msgspec.structs import replace

from cli.language import language
from cli.web.history.story import Story, read_story
from cli.web.history.view_state import ViewState
from cli.web.lru_store import LruStore
from projections.campaign import Campaign
from projections.queries.statement import Statement, StatementRange
from projections.reading import Reading
from projections.recording.draft_changes import Draft


class StoryCache:
    """The latest story with a draft, and the latest statement without one. `state` is how History was last shown."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._drafted: LruStore[Story] = LruStore(1)
        self._recorded: dict[str, Statement] = {}
        self.state = ViewState()

    def drafted(self, draft: Draft, state: ViewState) -> Story:
        """The story as the draft would leave it. A trial that rolled dice is not kept: the next must roll anew."""
        return self._drafted.get_or_make(
            (self._campaign.head_hash(), repr(draft), repr(state), language.get()),
            lambda: self._campaign.try_draft(draft, lambda reading, tried: read_story(reading, state, tried)),
            keep=lambda story: story.tried is not None and story.tried.draft == draft,
        )

    def without_draft(self, story: Story, today: Reading) -> Statement:
        """A statement of what is recorded, with every line of this story that is no part of its draft."""
        head, last = today.head_hash(), today.entries()
        statement = self._recorded.get(head)
        if not story.tried:
            statement = story.statement
        elif statement is None or not _lines_of(story.statement, last) <= _lines_of(statement, last):
            statement = today.statement(_same_range(story, last))
        self._recorded = {head: statement}
        return statement


def _lines_of(statement: Statement, last_recorded: int) -> set[tuple[str, int]]:
    """The recorded sessions that it lists and opens, and their recorded rows."""
    lines = {("listed", session.first) for session in statement.sessions}
    lines |= {("opened", session.first) for session in statement.sessions if session.parts}
    lines |= {("row", row.entry) for session in statement.sessions for row in session.rows}
    return {line for line in lines if line[1] <= last_recorded}


def _same_range(story: Story, last_recorded: int) -> StatementRange:
    """The range that gives the same rows of the record. It cannot go by entries that only the draft has."""
    opened = []
    for session in story.statement.sessions:
        if rows := [row.entry for row in session.rows if row.entry <= last_recorded and row.entry not in story.marks]:
            opened.append(rows[len(rows) // 2])
        elif session.parts and session.first <= last_recorded:
            opened.append(session.first)
    return replace(story.wanted, opened=tuple(opened), opens_latest=False)
