"""One campaign, played line by line. The file is open only while a line runs."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from contextvars import copy_context

from msgspec.structs import replace

from cli.commands.dispatch import after_program_options, explaining, run
from cli.context import DEMO_FILE, Context
from cli.language import _
from cli.lines import command_line
from cli.output import Styled, say, warn
from cli.parsing import terminal_commands
from cli.parsing.invocation import Invocation, Record, parse
from cli.parsing.shorthand import asks_for_guide, full_words
from cli.play.help_text import guide_lines
from ledger.errors import BadInput, LedgerError
from ledger.name_matching import caseless
from projections.campaign import Campaign
from projections.outcome import Outcome
from projections.queries.status import Status
from projections.requests import New, Request

QUIT_WORDS = ("quit", "exit", "выход")
NOT_INSIDE = (terminal_commands.Play, terminal_commands.Serve)


def is_quit(line: str) -> bool:
    return caseless(line) in QUIT_WORDS


class PlaySession:
    """Runs the prompt's lines on one campaign, and keeps its latest status.

    `status` is None while the campaign does not exist or cannot be read; `read_error` then says why.
    """

    def __init__(self, context: Context) -> None:
        self._chosen = context.chosen
        self._stamp: Hashable = None
        self.campaign: Campaign | None = None
        self.status: Status | None = None
        self.read_error: LedgerError | None = None
        # What the last line recorded, if it was one request.
        self.outcome: Outcome | None = None
        self.refresh()
        if self.read_error and self.read_error.code not in ("no_campaign", "no_campaign_here"):
            raise self.read_error

    def refresh(self) -> None:
        try:
            # Once found, the campaign stays the same, whatever else appears in the folder.
            self.campaign = self.campaign or Context(self._chosen).campaign
            self._stamp = self._current_stamp()
            self.status, self.read_error = self.campaign.status(), None
        except LedgerError as error:
            self.status, self.read_error = None, error

    def refresh_if_changed(self) -> bool:
        """Notices what another terminal or the page has recorded, without opening a file that is as it was."""
        if self.status and self._current_stamp() == self._stamp:
            return False
        before = self.status
        self.refresh()
        return self.status != before

    def words_of(self, line: str) -> list[str]:
        """The full command that a line stands for."""
        return full_words(line, self.status)

    def play(self, line: str, approved: Callable[[Invocation], bool] = lambda _invocation: True) -> None:
        def work(context: Context) -> None:
            self.refresh_if_changed()
            words = self.words_of(line)
            if asks_for_guide(words):
                say(guide_lines(self.status))
            elif words and (own := after_program_options(words, context)) is not None:
                self._run(parse(own, line.strip()), context, approved)

        self.attempt(work)

    def record(self, request: Request, approved: Callable[[Invocation], bool]) -> None:
        """Records the request that the answer to a question stands for."""
        asked = Record(replace(request, typed=command_line(request)))
        self.attempt(lambda context: self._run(asked, context, approved))

    def attempt(self, work: Callable[[Context], object]) -> None:
        """Runs `work` and explains any failure, so the prompt stays open. A line's -c or --lang is for it alone."""
        context, self.outcome = Context(self.campaign or self._chosen, prefix=""), None
        try:
            copy_context().run(explaining, lambda: work(context), context)
        except Exception as error:
            text = _(
                "Something went wrong inside restledger ({fault}). Type log to see whether that line was recorded."
            )
            warn([Styled(text.format(fault=repr(error)), "red")])

    def _run(self, invocation: Invocation, context: Context, approved: Callable[[Invocation], bool]) -> None:
        if isinstance(invocation, NOT_INSIDE):
            raise BadInput(
                "inside_play",
                "{command} cannot run inside the prompt. Run it in another terminal.",
                command=invocation.command,
            )
        if isinstance(invocation, Record) and isinstance(invocation.request, New):
            self._leave_demo()
            context = Context(self._chosen, prefix="")
        if approved(invocation):
            try:
                run(invocation, context)
            finally:
                self.outcome = context.outcome
                self.refresh()

    def _leave_demo(self) -> None:
        if self.campaign and self.campaign.exists():
            if self._chosen or self.campaign.path.name != DEMO_FILE:
                raise BadInput(
                    "new_inside_play",
                    "This prompt is playing {path}. To start another campaign, quit first.",
                    path=self.campaign,
                )
            self.campaign = None

    def _current_stamp(self) -> Hashable:
        with suppress(LedgerError):
            return self.campaign.stamp() if self.campaign else None
        return None
