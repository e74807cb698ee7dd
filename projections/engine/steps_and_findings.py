"""What the fold reports beside the state. Both carry a code and data; the words are made in `cli`."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

# The `step_name` of a row in `projections.values`, or `supplies`, or nothing.
# `uses` are those left of the ability that the step names, and `effect` counts the running effects of that name.
ValueName = str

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
    value: ValueName = ""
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

    @property
    def subject(self) -> tuple[int, str, str]:
        """What it is about. Findings from two versions of a history are the same one if their subjects are equal.

        A problem stays the same when only its reason changes, so only a note's code counts.
        """
        about = [] if self.problem else [self.code]
        if "value" in self.data:
            about += [self.data["value"], self.data.get("name", "")]
        about.append(self.data.get("supply", ""))
        return self.entry, self.who, " ".join(filter(None, about))


def only_in(findings: Iterable[Finding], others: Iterable[Finding]) -> list[Finding]:
    """The findings that are about something which none of the others is about."""
    known = {finding.subject for finding in others}
    return [finding for finding in findings if finding.subject not in known]
