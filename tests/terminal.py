"""A program in a real pseudo-terminal, and the screen that a person would see."""

import sys
import time

import pexpect
import pyte

PATIENCE_SECONDS = 30


class Terminal:
    def __init__(self, *command, rows=30, columns=100, env=None):
        command = command or (sys.executable, "-m", "cli", "play")
        self._screen = pyte.Screen(columns, rows)
        self._stream = pyte.Stream(self._screen)
        self.child = pexpect.spawn(command[0], list(command[1:]), dimensions=(rows, columns), encoding="utf-8", env=env)
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self._screen.display).rstrip()

    @property
    def typed(self):
        """The cursor's row, up to the cursor."""
        cursor = self._screen.cursor
        return self._screen.display[cursor.y][: cursor.x]

    def press(self, keys):
        self.child.send(keys)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, self.text
            try:
                self._stream.feed(self.child.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                raise AssertionError(f"It has ended:\n{self.text}") from None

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
        self.child.expect(pexpect.EOF, timeout=PATIENCE_SECONDS)
        return self.child.wait()
