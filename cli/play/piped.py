"""Playing lines that come from a pipe or a file, where there is nobody to ask."""

from typing import BinaryIO

from cli.play.session import PlaySession, is_quit
from ledger import limits

# No line within the limit is longer in UTF-8.
_LINE_BYTES = limits.LINE_CHARACTERS * 4 + 8


def play_piped(session: PlaySession, source: BinaryIO) -> None:
    while raw := source.readline(_LINE_BYTES):
        # Bytes that are not UTF-8 are refused with their line, as they are in a command's arguments.
        line = raw.decode("utf-8-sig", "surrogateescape")
        if is_quit(line):
            return
        # The tail of an overlong line must not run as a command of its own.
        while len(raw) == _LINE_BYTES and not raw.endswith(b"\n"):
            raw = source.readline(_LINE_BYTES)
        session.play(line)
