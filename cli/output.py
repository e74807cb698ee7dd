"""Lines on the terminal: coloured for people, plain for pipes, and never obeying a user's text."""

import errno
import os
import re
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self, TextIO

import msgspec

# Control characters, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# Anything but the European alphabets and the blocks of a health bar, which take one cell each.
_MAY_BE_WIDE = re.compile("[^\x00-\u04ff\u2500-\u259f]")


class Styled(str):
    """A piece of a line, with a rich style such as `bold red`."""

    __slots__ = ("style",)
    style: str

    def __new__(cls, text: str, style: str) -> Self:
        piece = super().__new__(cls, text)
        piece.style = style
        return piece


Line = str | Sequence[str]


def filled(template: str, **values: object) -> list[str]:
    """Fills a template as `str.format` does, but in pieces, so a value keeps its style and a suggestion its command."""
    from string import Formatter

    pieces = []
    for text, name, _spec, _conversion in Formatter().parse(template):
        value = values[name] if name else ""
        pieces += [text, value if isinstance(value, str) else str(value)]
    return pieces


def harmless(text: str) -> str:
    """The text with its control characters spelled out, so that a terminal does not obey them."""
    return _UNSAFE.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def plain(line: Line) -> str:
    return harmless(line if isinstance(line, str) else "".join(line))


def width(text: str) -> int:
    text = harmless(text)
    if not _MAY_BE_WIDE.search(text):
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def aligned(rows: Sequence[Sequence[str]], *, indent: int = 0, to_the_right: Container[int] = ()) -> list[list[str]]:
    """Rows of cells as lines, two spaces after each column. Each cell keeps its style.

    Rich only measures: importing its tables would add a third to the time that a command takes.
    """
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        line = [" " * indent]
        for column, (cell, columns) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (columns - width(cell))
            line += [gap, cell, "  "] if column in to_the_right else [cell, gap + "  " * bool(columns)]
        lines.append(line)
    return lines


@contextmanager
def unless_closed(stream: TextIO) -> Iterator[None]:
    """Ignores a pipe whose reader has left, as `head` does, so that the exit status still says what was recorded."""
    try:
        yield
        stream.flush()
    except OSError as error:
        # Windows calls a pipe that nobody reads an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    if not lines:
        return
    stream = stream or sys.stdout
    if not stream.isatty():
        with unless_closed(stream):
            stream.writelines(plain(line).rstrip() + "\n" for line in lines)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream, highlight=False, soft_wrap=True)
    for line in lines:
        pieces = [line] if isinstance(line, str) else line
        text = Text.assemble(*((harmless(piece), getattr(piece, "style", "")) for piece in pieces))
        text.rstrip()
        console.print(text)


def warn(lines: Iterable[Line]) -> None:
    say(lines, sys.stderr)


def json_text(report: Any) -> str:
    text = msgspec.json.format(msgspec.json.encode(report), indent=2).decode()
    return _UNSAFE.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)


def say_json(report: Any) -> None:
    with unless_closed(sys.stdout):
        sys.stdout.write(json_text(report) + "\n")
