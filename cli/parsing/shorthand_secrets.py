"""A plain word for "secret" at either end of a typed line, as in `note secret: the mayor lies` or `l bane secretly`."""

from itertools import takewhile

from cli.parsing.command_lookup import command_name
from ledger.name_matching import caseless
from projections.command_syntax.tokenizer import Quoted
from projections.secret_words import SECRET_WORDS

# Unlike "secret", these cannot be the last word of a title.
_ADVERBS = ("secretly", "тайно", "секретно", "скрыто", "втайне")
_WITH_FREE_TEXT = ("note", "scene", "session")
_BEFORE_A_NOUN = ("a", "the", "his", "her", "its", "their", "no")


def with_secret_option(words: list[str], *, nouns_too: bool = True) -> list[str]:
    """The words with the option in place of such a word. A GM who types it must not find the entry published.

    Without `nouns_too`, a last word "secret" is only text.
    """
    free = list(takewhile(lambda word: not word.startswith("-"), words))
    if len(free) < 3:
        return words
    first, last = _plain(free[1]), _plain(free[-1])
    options, has_text = [*words[len(free) :], "--secret"], command_name(free[0]) in _WITH_FREE_TEXT
    if _plain(free[0]) in _ADVERBS:
        return [*free[1:], *options]
    if has_text and (first in _ADVERBS or (first.endswith(":") and first[:-1] in SECRET_WORDS)):
        return [free[0], *free[2:], *options]
    if last in _ADVERBS:
        return [*free[:-1], *options]
    if has_text and nouns_too and last in ("secret", "секрет") and caseless(free[-2]) not in _BEFORE_A_NOUN:
        # It may be part of the text as well, so it stays.
        return [*free, *options]
    return words


def with_secret_text(words: list[str]) -> list[str]:
    """The same for a shell's words, where only a note or a title would publish such a word rather than refuse it."""
    is_said = any(_plain(word).rstrip(":") in SECRET_WORDS for word in words)
    has_text = is_said and command_name(words[0]) in _WITH_FREE_TEXT
    return with_secret_option(words, nouns_too=False) if has_text else words


def _plain(word: str) -> str:
    return "" if isinstance(word, Quoted) else caseless(word).strip("()[].!")
