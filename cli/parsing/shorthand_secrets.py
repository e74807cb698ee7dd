"""A plain word for "secret" at either end of a typed line, as in `note secret: the mayor lies` or `l bane secretly`."""

from itertools import takewhile

from cli.parsing.command_lookup import command_name
from ledger.name_matching import caseless
from projections.command_syntax.tokenizer import Quoted
from projections.secret_words import SECRET_WORDS

# Unlike "secret", these cannot be the last word of a title.
_ADVERBS = ("secretly", "тайно", "секретно", "скрыто")
_WITH_FREE_TEXT = ("note", "scene", "session")
_BEFORE_A_NOUN = ("a", "the", "his", "her", "its", "their", "no")


def with_secret_option(words: list[str]) -> list[str]:
    """The words with the option in place of such a word. A GM who types it must not find the entry published."""
    free = list(takewhile(lambda word: not word.startswith("-"), words))
    if len(free) < 3:
        return words
    first, last = (("" if isinstance(word, Quoted) else caseless(word)) for word in (free[1], free[-1]))
    options, has_text = [*words[len(free) :], "--secret"], command_name(free[0]) in _WITH_FREE_TEXT
    if has_text and (first in _ADVERBS or (first.endswith(":") and first[:-1] in SECRET_WORDS)):
        return [free[0], *free[2:], *options]
    if last in _ADVERBS:
        return [*free[:-1], *options]
    if has_text and last == "secret" and caseless(free[-2]) not in _BEFORE_A_NOUN:
        # It may be part of the text as well, so it stays.
        return [*free, *options]
    return words
