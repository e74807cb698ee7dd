"""A program in a real pseudo-terminal, and the screen that a person would see."""

import sys
import time

import pyte

from tests.processes import ON_WINDOWS

if ON_WINDOWS:
    from tests.consoles.windows import PROGRAM, Console
else:
    from tests.consoles.posix import PROGRAM, Console

PATIENCE_SECONDS = 120


class Terminal:
    def __init__(self, *command, rows=30, columns=100, env=None):
        command = command or (sys.executable, *PROGRAM, "play")
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self._screen)
        self._console = Console(command, rows, columns, env)
        self._has_ended = False

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self._console.close()

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self._screen.display).rstrip()

    @property
    def typed(self):
        """The cursor's row, up to the cursor."""
        cursor = self._screen.cursor
        return self._screen.display[cursor.y][: cursor.x]

    @property
    def colours(self):
        return {cell.fg for row in self._screen.buffer.values() for cell in row.values()}

    @property
    def title(self):
        return self._screen.title

    def press(self, keys):
        self._console.send(keys.encode())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, self.text
            assert not self._has_ended, f"It has ended:\n{self.text}"
            shown = self._console.read(0.05)
            self._has_ended = shown is None
            self._stream.feed(shown or b"")

    def shows(self, *texts):
        self.until(lambda: all(text in self.text for text in texts))

    def asks(self, prompt=""):
        self.until(lambda: self.typed == f"{prompt}> ")

    def enter(self, line, then=""):
        """Types a line, and waits for the prompt `then`."""
        if line:
            self.press(line)
            self.until(lambda: self.typed.endswith(f"> {line}"))
        self.press("\r")
        self.asks(then)

    def exit_status(self):
        self.until(lambda: self._has_ended)
        return self._console.exit_status()
