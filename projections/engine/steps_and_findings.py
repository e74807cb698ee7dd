"""What the fold reports beside the state. Both carry a code and data; the words are made in `cli`."""

from typing import Any, Literal

from msgspec import Struct

# `uses` are those left of the ability that the step names, and `effect` counts the running effects of that name.
Value = Literal[
    "hp", "max_hp", "temp_hp", "form", "hd", "exhaustion", "sleep", "life", "wounds", "uses", "effect", "supplies", ""
]

# The notes that say how a correction has changed who the party was in an entry.
PARTY_CHANGES = ("taken_in", "left_out")


class Step(Struct, gc=False):
    """One change of one value, or with no `value`, something else worth telling.

    `settled` says that the value is now full or clear. `ruling` is the key of the ruling that applied, if any.
    """

    entry: int
    at: int
    who: str
    rule: str
    data: dict[str, Any]
    value: Value = ""
    before: Any = None
    after: Any = None
    settled: bool = False
    ruling: str = ""


class Finding(Struct, omit_defaults=True, gc=False):
    """A problem (an entry that does not count, a claim that fails) or a note.

    `void` says that the entry, or some part that cannot be left out, did nothing for `who`.
    """

    entry: int
    at: int
    order: str
    who: str
    code: str
    data: dict[str, Any] = {}
    problem: bool = True
    void: bool = False
