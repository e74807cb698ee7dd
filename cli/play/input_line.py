"""The input line, with the party above it. Only what was typed stays in the scrollback."""

import asyncio
from contextlib import suppress
from textwrap import wrap

from prompt_toolkit import PromptSession
from prompt_toolkit.filters import has_completions, is_done
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Window
from prompt_toolkit.layout.processors import AfterInput
from prompt_toolkit.output import create_output
from prompt_toolkit.output.vt100 import Vt100_Output

from cli.language import is_russian
from cli.lines import shown_line
from cli.output import Line, Styled, harmless, plain
from cli.parsing.command_lookup import command_at
from cli.parsing.invocation import parse
from cli.play.completer import LineCompleter
from cli.play.line_history import PrivateHistory
from cli.play.party_view import party_view
from cli.play.session import PlaySession
from cli.presentation.errors import reason_lines, remedies_of
from ledger.errors import BadInput, LedgerError
from projections.command_syntax.tokenizer import split_typed_line

WATCH_SECONDS = 0.3
_MENU_ROWS = 6
_STYLES = {"bold": "bold", "dim": "ansibrightblack"} | {
    name: f"ansi{name}" for name in ("red", "yellow", "green", "cyan")
}


class InputLine:
    def __init__(self, session: PlaySession) -> None:
        self._session = session
        self._history = PrivateHistory(session.campaign.path if session.campaign and session.status else None)
        self._prompt = ""
        self._above: list[Line] = []
        self._drawn: tuple[object, StyleAndTextTuples] = (None, [])
        output = create_output()
        if isinstance(output, Vt100_Output):
            # Nothing here needs the cursor's row, and to ask for it costs a round trip on every line.
            output.enable_cpr = False
        self._prompter: PromptSession[str] = PromptSession(
            lambda: [("bold", harmless(self._prompt) + "> ")],
            input_processors=[AfterInput(self._meaning)],
            history=self._history,
            completer=LineCompleter(session),
            complete_while_typing=False,
            reserve_space_for_menu=_MENU_ROWS,
            output=output,
        )
        # As part of the prompt's message, the party would be split into characters at every redraw.
        party = Window(FormattedTextControl(self._heading), dont_extend_height=True)
        layout = self._prompter.layout
        layout.container = HSplit([ConditionalContainer(party, ~is_done), layout.container])

    def read(self, prompt: str = "", above: list[Line] | None = None) -> str:
        """Reads a line. Raises KeyboardInterrupt for Ctrl-C, and EOFError for Ctrl-D."""
        self._prompt, self._above = prompt, above or []
        return self._prompter.prompt(pre_run=self._start_watching)

    def remember(self, line: str) -> None:
        if self._session.campaign and self._session.status:
            self._history.campaign = self._session.campaign.path
        self._history.remember(line)

    def _start_watching(self) -> None:
        self._prompter.app.create_background_task(self._watch())

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if self._session.refresh_if_changed():
                self._prompter.app.invalidate()

    def _heading(self) -> StyleAndTextTuples:
        """The party and the question. This runs several times for each key, so it lays them out only on a change."""
        rows, columns = self._prompter.app.output.get_size()
        inputs = (self._session.status, self._session.read_error, self._above, rows, columns)
        if inputs != self._drawn[0]:
            party_rows = rows // 3 + 1 if rows > 18 else max(rows // 3, 1)
            lines = [*self._party(columns - 1, party_rows), *_wrapped(self._above, columns - 1)]
            self._drawn = inputs, [fragment for line in lines for fragment in _fragments(line)][:-1]
        return self._drawn[1]

    def _party(self, columns: int, rows: int) -> list[Line]:
        if self._session.status:
            return party_view(self._session.status, columns, rows)
        read_error = self._session.read_error
        if read_error is None:
            return []
        lines: list[Line] = [Styled(reason, "yellow") for reason in reason_lines(read_error)]
        lines += ([remedy.label, " ", shown_line(remedy.command)] for remedy in remedies_of(read_error, None))
        return _wrapped(lines, columns)

    def _meaning(self) -> StyleAndTextTuples:
        """What a terse line stands for, shown before Enter is pressed."""
        line = self._prompter.default_buffer.text
        with suppress(LedgerError):
            if not (self._prompt or self._prompter.app.is_done or has_completions()):
                words = self._session.words_of(line)
                if words != split_typed_line(line):
                    return [(_STYLES["dim"], "    → " + harmless(_full_command(words)))]
        return []


def _full_command(words: list[str]) -> str:
    """The words in the GM's language. Of a command that is not yet whole, only the name can be translated."""
    if not is_russian():
        return " ".join(words)
    with suppress(BadInput):
        return shown_line(parse(words))
    kind, rest = command_at(words)
    return " ".join([kind.about.russian, *rest])


def _wrapped(lines: list[Line], columns: int) -> list[Line]:
    return [
        Styled(part, getattr(line, "style", ""))
        for line in lines
        for part in wrap(plain(line), max(columns, 1), break_on_hyphens=False)
    ]


def _fragments(line: Line) -> StyleAndTextTuples:
    fragments: StyleAndTextTuples = [
        (" ".join(_STYLES[word] for word in getattr(piece, "style", "").split()), harmless(piece))
        for piece in ([line] if isinstance(line, str) else line)
    ]
    return [*fragments, ("", "\n")]
