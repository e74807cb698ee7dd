"""One campaign, played line by line. The file is open only while a line runs."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context

from cli.context import DEMO_FILE, Context
from cli.language import _
from cli.lines import split_line
from cli.main import execute
from cli.output import Styled, say, warn
from cli.parsing.catalogue import command_name
from cli.parsing.terse import expanded
from cli.play.guide import guide_lines
from cli.presentation.errors import error_lines
from ledger.errors import BadInput, LedgerError
from ledger.text import caseless
from projections.campaign import Campaign
from projections.queries.status import Status

QUIT_WORDS = ("quit", "exit", "выход")
HELP_WORDS = ("help", "?", "помощь", "справка")
NOT_INSIDE = ("play", "serve")

_LEADING_OPTIONS = ("-c", "--campaign", "--lang")


def is_quit(line: str) -> bool:
    return caseless(line) in QUIT_WORDS


class PlaySession:
    """`status` is None while the campaign does not exist or cannot be read; `trouble` then says why."""

    def __init__(self, table: Context) -> None:
        self._chosen = table.chosen
        self._stamp: Hashable = None
        self.campaign: Campaign | None = None
        self.status: Status | None = None
        self.trouble: LedgerError | None = None
        self.look()
        if self.trouble and self.trouble.code not in ("no_campaign", "no_campaign_here"):
            raise self.trouble

    def look(self) -> None:
        try:
            # Once found, the campaign stays the same, whatever else appears in the folder.
            self.campaign = self.campaign or Context(self._chosen).campaign
            self._stamp = self._current_stamp()
            self.status, self.trouble = self.campaign.status(), None
        except LedgerError as error:
            self.status, self.trouble = None, error

    def look_if_changed(self) -> bool:
        """Notices what another terminal or the page has recorded, without opening a file that is as it was."""
        if self.status and self._current_stamp() == self._stamp:
            return False
        before = self.status
        self.look()
        return self.status != before

    def words_of(self, line: str) -> list[str]:
        """The full command that a line stands for."""
        words = split_line(line)
        if len(words) > 1 and caseless(words[0]) in HELP_WORDS:
            return [*(expanded(words[1:], self.status) if self.status else words[1:])[:2], "--help"]
        return expanded(words, self.status) if self.status and not _is_help(words) else words

    def play(self, line: str, approved: Callable[[list[str]], bool] = lambda words: True) -> None:
        with self.surviving():
            self.look_if_changed()
            words = self.words_of(line)
            if _is_help(words):
                say(guide_lines(self.status))
            elif words and approved(words):
                self.run(words)

    def run(self, words: list[str]) -> None:
        command = _command_in(words)
        if command in NOT_INSIDE:
            raise BadInput(
                "inside_play", "{command} cannot run inside the prompt. Run it in another terminal.", command=command
            )
        if command == "new" and self.campaign and self.campaign.exists():
            if self._chosen or self.campaign.path.name != DEMO_FILE:
                raise BadInput(
                    "new_inside_play",
                    "This prompt is playing {path}. To start another campaign, quit first.",
                    path=self.campaign,
                )
            self.campaign = None
        try:
            # A line's own -c or --lang holds for that line only.
            copy_context().run(execute, words, self._table())
        finally:
            self.look()

    @contextmanager
    def surviving(self) -> Iterator[None]:
        try:
            yield
        except LedgerError as error:
            warn(error_lines(error, self._table()))
        except EOFError:
            raise
        except Exception as error:
            text = _("That line met a fault in restledger ({fault}). See with log whether it was recorded.")
            warn([Styled(text.format(fault=repr(error)), "red")])

    def _table(self) -> Context:
        return Context(self.campaign or self._chosen, prefix="")

    def _current_stamp(self) -> Hashable:
        with suppress(LedgerError):
            return self.campaign.store.stamp() if self.campaign else None
        return None


def _is_help(words: list[str]) -> bool:
    return len(words) == 1 and caseless(words[0]) in HELP_WORDS


def _command_in(words: list[str]) -> str | None:
    """The command that would run; None if only its help is asked for."""
    if words[-1] in ("--help", "-h", "--справка") and "--" not in words:
        return None
    for before, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and before not in _LEADING_OPTIONS:
            return command_name(word)
    return None
