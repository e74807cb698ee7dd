"""Tab at the prompt."""

import re
from collections.abc import Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from cli.parsing.command_lookup import command_at, command_name
from cli.parsing.completion import (
    Candidate,
    Completions,
    completions_for,
    feature_candidates,
    in_one_alphabet,
    names,
    starting_with,
)
from cli.parsing.shorthand_hits import CRIT_WORDS
from cli.play.session import NOT_INSIDE, PlaySession
from ledger.errors import LedgerError
from projections.command_syntax.tokenizer import quoted
from projections.engine.damage_types import DAMAGE_TYPES

# The word at the cursor, whose quote may still be open.
_WORD = re.compile(r"""(?:(?<![^\s=,])(?:'[^']*'?|"[^"]*"?)|\S)+""")
_LAST_OF_TWO_AMOUNTS = re.compile(r"(\s\d\S*\s.*\s)\d\S*\s+$")


class LineCompleter(Completer):
    def __init__(self, session: PlaySession) -> None:
        self._session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text = document.current_line_before_cursor
        begun = next((word[0] for word in _WORD.finditer(text) if word.end() == len(text)), "")
        partial = re.sub(r"""(?<![^=,])(['"])(.*?)(?:\1|$)""", r"\2", begun)
        candidates, files = self._completions(text.removesuffix(begun), partial)
        if files:
            paths = PathCompleter().get_completions(Document(partial), complete_event)
            ends = ((path.text, "/" * path.display_text.endswith("/")) for path in paths)
            candidates += [Candidate(partial + end + slash) for end, slash in ends]
        for word, about in candidates:
            yield Completion(quoted(word), -len(begun), word, about)

    def _completions(self, before: str, partial: str) -> Completions:
        status = self._session.status
        if not before.strip():
            commands = [
                c
                for c in completions_for([], partial, lambda: status).candidates
                if command_at([c.word])[0] not in NOT_INSIDE
            ]
            own = in_one_alphabet(partial, map(Candidate, ("help", "quit", "помощь", "выход")))
            return Completions(names(partial, status) + commands + own)
        with suppress(LedgerError):
            is_terse = not command_name(before.split()[0]) and " --" not in before and not partial.startswith("-")
            # A further amount is no whole line until its type follows.
            words = self._session.words_of(_LAST_OF_TWO_AMOUNTS.sub(r"\1", before) if is_terse else before)
            if status and is_terse and words[:1] == ["damage"] and len(words) > 2:
                standard = in_one_alphabet(partial, map(Candidate, (*CRIT_WORDS, *DAMAGE_TYPES)))
                return Completions(standard + starting_with(partial, map(Candidate, status.own_types)))
            found = completions_for(words, partial, lambda: status, lambda: self._session.campaign if status else None)
            if status and is_terse and words[:1] == ["status"] and len(words) == 2:
                found.candidates.extend(feature_candidates(words[1], partial, status))
            return found
        return Completions([])
