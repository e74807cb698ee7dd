"""What earlier imports of games have recorded, as their entries' origins tell it.

An origin is a list of words: the digests of the messages that the entry stands for, and `KEY=DIGEST` for what the
import then believed of a character. Only a belief that changes is written again, so the GM's own changes stand.
"""

from collections import Counter
from collections.abc import Iterable
from hashlib import blake2s

from projections.recording.importer_lookups import Marked

PREFIX = "game"
_WHILE_FOLLOWING = "game-live"
# Marks the origins written since rests in most languages, and midi-qol 14's cards, could be read.
_SECOND_READER = "reader=2"


def digest(*parts: object) -> str:
    return blake2s(" ".join(map(str, parts)).encode(errors="replace"), digest_size=7).hexdigest()


def is_by_first_reader(entry: Marked) -> bool:
    """Whether it was imported by a release that passed over some of the messages that are read today."""
    return _SECOND_READER not in entry.origin.split()


class Memory:
    """An entry that was undone stays known, so it does not come back. An import undone whole is forgotten.

    With `is_live`, nothing is: what the GM takes back in the middle of a game must not return a second later.
    """

    def __init__(self, entries: list[Marked], *, is_live: bool) -> None:
        self._mark = _WHILE_FOLLOWING if is_live else PREFIX
        self._entries: dict[str, Marked] = {}
        self._beliefs: dict[str, str] = {}
        self._unwritten: list[str] = []
        self._forgotten: set[str] = set()
        standing = {entry.batch for entry in entries if not entry.undone}
        sizes = Counter(entry.batch for entry in entries)
        for entry in entries:
            mark, *words = entry.origin.split()
            is_one_correction = bool(standing) and (sizes[entry.batch] == 1 or mark == _WHILE_FOLLOWING)
            if is_live or is_one_correction or entry.batch in standing:
                for key, is_belief, value in (word.partition("=") for word in words):
                    if is_belief:
                        self._beliefs[key] = value
                    else:
                        self._entries[key] = entry
            else:
                self._forgotten.update(words)

    def entry_of(self, ids: Iterable[str]) -> Marked | None:
        """The entry for any of these messages, if there is one. One that stands comes first."""
        found = (self._entries[key] for key in map(digest, ids) if key in self._entries)
        return min(found, key=lambda entry: entry.undone, default=None)

    def was_taken_back(self, ids: Iterable[str]) -> bool:
        """Whether any of these messages was in an import that was undone whole."""
        return not self._forgotten.isdisjoint(map(digest, ids))

    def belief(self, *subject: object) -> str | None:
        return self._beliefs.get(digest(*subject))

    def believe(self, value: object, *subject: object) -> bool:
        """Says whether this is news. If so, it is kept with the next entry."""
        key, believed = digest(*subject), digest(value)
        if self._beliefs.get(key) == believed:
            return False
        self._beliefs[key] = believed
        self._unwritten.append(f"{key}={believed}")
        return True

    def origin(self, ids: Iterable[str]) -> str:
        words, self._unwritten = [self._mark, _SECOND_READER, *map(digest, ids), *self._unwritten], []
        return " ".join(words)
