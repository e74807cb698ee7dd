"""Plain words for "secret" at either end of a typed line, as in `note secret: the mayor lies` or `l bane secretly`."""

from itertools import takewhile

from cli.parsing.command_lookup import command_name
from ledger.name_matching import caseless
from projections.command_syntax.tokenizer import Quoted
from projections.secret_words import GM_ONLY_PHRASES, SECRET_WORDS

# Unlike "secret", these cannot be the end of a title.
_MARKS = (
    *("secretly", "in secret", "don't tell the players", "do not tell the players", "hidden from the players"),
    *("тайно", "секретно", "скрыто", "втайне", "по секрету", "это тайна", "втайне от игроков", "тайно от игроков"),
    *("игрокам не говорить", "игрокам не показывать", "не говорить игрокам", "не показывать игрокам"),
    *GM_ONLY_PHRASES,
)
_WITH_FREE_TEXT = ("note", "scene", "session")
_BEFORE_A_NOUN = ("a", "the", "his", "her", "its", "their", "no")


def with_secret_option(words: list[str], *, nouns_too: bool = True) -> list[str]:
    """The words with the option in place of such words. A GM who types them must not find the entry published.

    Without `nouns_too`, a last word "secret" is only text.
    """
    free = list(takewhile(lambda word: not word.startswith("-"), words))
    if len(free) < 3:
        return words
    options, has_text = [*words[len(free) :], "--secret"], command_name(free[0]) in _WITH_FREE_TEXT
    if count := _length_of_mark(free[:-2]):
        return [*free[count:], *options]
    if has_text and (count := _length_of_mark(free[1:-1])):
        return [free[0], *free[1 + count :], *options]
    if has_text and free[1].endswith(":") and _plain(free[1]) in SECRET_WORDS:
        return [free[0], *free[2:], *options]
    if count := _length_of_mark(free[2:], at_end=True):
        *kept, last = free[:-count]
        return [*kept, last if isinstance(last, Quoted) else last.removesuffix(","), *options]
    if has_text and nouns_too and _plain(free[-1]) in ("secret", "секрет") and caseless(free[-2]) not in _BEFORE_A_NOUN:
        # It may be part of the text as well, so it stays.
        return [*free, *options]
    return words


def with_secret_text(words: list[str]) -> list[str]:
    """The same for a shell's words, where only a note or a title would publish such a word rather than refuse it."""
    text = " ".join(map(_plain, words))
    has_text = any(each in text for each in (*SECRET_WORDS, *_MARKS)) and command_name(words[0]) in _WITH_FREE_TEXT
    return with_secret_option(words, nouns_too=False) if has_text else words


def _length_of_mark(words: list[str], *, at_end: bool = False) -> int:
    """How many of the first words, or of the last, mark an entry as secret."""
    plain, marks = list(map(_plain, words)), (mark.split() for mark in _MARKS)
    found = (mark for mark in marks if mark == (plain[-len(mark) :] if at_end else plain[: len(mark)]))
    return max(map(len, found), default=0)


def _plain(word: str) -> str:
    return "" if isinstance(word, Quoted) else caseless(word).replace("’", "'").strip("()[].!:,")
