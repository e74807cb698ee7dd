"""A line into its words: as a shell would for a script, and as people write at the prompt."""

import re
import shlex

from ledger import limits
from ledger.errors import BadInput
from ledger.name_matching import bounded, caseless, shortened
from projections.secret_words import SECRET_OPTION_NAMES

_NEEDS_CARE = re.compile(r"""['"\\#]""")

# No shell's quoting puts a bare quote straight after a letter, unless another quote follows it.
_APOSTROPHE = r"(?<=[^\W\d_])'(?!\s*['\"])"
_SCRIPT_PIECE = (
    rf"""(?s)(?P<plain>[^\s'"\\]+|{_APOSTROPHE})|\\(?P<escaped>.)|'(?P<single>[^']*)'|"(?P<double>(?:[^"\\]|\\.)*)\""""
)
# A quote opens where a word or a value starts, and closes where one ends.
_OPENS, _CLOSES = r"""(?<![^\s=,'"])""", r"""(?![^\s=,'"])"""
_PROMPT_PIECE = (
    rf"""(?s){_OPENS}'(?P<single>.{{0,{limits.TEXT_CHARACTERS}}}?)'{_CLOSES}"""
    rf"""|{_OPENS}"(?P<double>(?:\\"|[^"])*)"|(?P<plain>[^\s'"]+|'|(?<![\s=,])(?<!^)")"""
)


class Quoted(str):
    """A word whose quotes were taken off. Among other words of a text, they were part of that text."""

    as_typed: str


def split_script_line(line: str) -> list[str]:
    """Splits a line as a POSIX shell does. `#` starts a comment only at the start of a word, and `#12` is an entry."""
    return _split(line, _SCRIPT_PIECE)


def split_typed_line(line: str) -> list[str]:
    """Splits a line of the prompt, the page or a cell, where apostrophes, backslashes and `#` are text."""
    return _split(line, _PROMPT_PIECE)


def quoted(word: str) -> str:
    """Quotes a word so that a POSIX shell, a script and the prompt all read it back."""
    if re.fullmatch(r"[\w+=:,./-]+", word):
        return word
    # Double quotes work in every shell, Windows' too, as long as nothing inside them expands.
    return shlex.quote(word) if re.search(r'["$`\\!%]', word) else f'"{word}"'


def _split(line: str, pattern: str) -> list[str]:
    line = bounded(line, limits.LINE_CHARACTERS).strip()
    if line.startswith("#"):
        return []
    words = _careful_words(line, pattern) if _NEEDS_CARE.search(line) else line.split()
    return words[1:] if words and words[0] == "restledger" else words


def _careful_words(line: str, pattern: str) -> list[str]:
    is_script, piece_at = pattern is _SCRIPT_PIECE, re.compile(pattern).match
    words: list[str] = []
    start = 0
    while start < len(line):
        if line[start].isspace():
            start += 1
            continue
        if is_script and re.match(r"#(?!\d+\b)", line[start : start + 12]):
            _check_comment(line[start:])
            break
        word, end = "", start
        while end < len(line) and not line[end].isspace():
            piece = piece_at(line, end)
            if piece is None:
                raise BadInput("open_quote", "A quote is not closed in: {typed}. Close it.", typed=shortened(line))
            text, end = piece[piece.lastgroup or 0], piece.end()
            word += re.sub(r'\\(["\\])' if is_script else r'\\(")', r"\1", text) if piece["double"] else text
        if not is_script and word != line[start:end]:
            word = Quoted(word)
            word.as_typed = line[start:end]
        words.append(word)
        start = end
    return words


def _check_comment(comment: str) -> None:
    if any(f"--{name}" in caseless(comment) for name in SECRET_OPTION_NAMES):
        raise BadInput(
            "secret_in_comment",
            "The # starts a comment, so the {field.secret} after it would be lost. Put the text in quotes.",
        )
