"""What a mechanic works on: the state, the rules in force, the moment, and somewhere to report."""

from collections.abc import Callable, Iterable
from typing import Any

from projections.engine.rules.formulas import Values
from projections.engine.rules.model import RuleSet
from projections.engine.state import Character, State
from projections.engine.steps_and_findings import Finding, Step, ValueName

FOREVER = 2**61

Timer = Callable[["MechanicContext"], int]


class MechanicContext:
    """The state and the rules at one moment of a fold, with the steps and findings reported so far.

    With `keeps_rules`, entries that adopt rules are passed over, so a history can be tried under others.
    With `tracing`, `changed_values` gets each character's key and value that has a step, and `steps` gets the steps:
    of every entry, or only of the one that is `watched`.
    """

    __slots__ = (
        "alarms",
        "changed_values",
        "entry",
        "findings",
        "horizon",
        "keeps_rules",
        "minute",
        "next_due",
        "order",
        "rules",
        "state",
        "steps",
        "tracing",
        "watched",
    )

    def __init__(
        self, state: State, rules: RuleSet, timers: Iterable[Timer], *, tracing: bool, keeps_rules: bool
    ) -> None:
        self.state = state
        self.rules = rules
        self.keeps_rules = keeps_rules
        self.minute = 0
        self.order = ""
        self.entry = 0
        # Hot paths test this before they build a step's data.
        self.tracing = tracing
        self.watched: int | None = None
        self.changed_values: set[tuple[str, ValueName]] = set()
        self.steps: list[Step] = []
        self.findings: list[Finding] = []
        # No timer is due before its alarm, and none at all before `next_due`. Too early only costs a look.
        self.alarms = dict.fromkeys(timers, 0)
        self.next_due = 0
        # The minute up to which time is passing, with no entry on the way.
        self.horizon = 0

    @property
    def keeps_steps(self) -> bool:
        """Whether the steps of the entry in hand are wanted."""
        return self.tracing and self.watched in (None, self.entry)

    def set_alarm(self, timer: Timer, minute: int) -> None:
        if minute < self.alarms[timer]:
            self.alarms[timer] = minute
            if minute < self.next_due:
                self.next_due = minute

    def reset_alarms(self) -> None:
        """Has every timer look again, after a change that may bear on any of them."""
        for timer in self.alarms:
            self.set_alarm(timer, self.minute)

    def changed(
        self,
        character: Character,
        value: ValueName,
        before: Any,
        after: Any,
        rule: str,
        ruling: str = "",
        /,
        **data: Any,
    ) -> None:
        """Reports a step: one of the character's values has gone from `before` to `after`, by this rule."""
        if not self.tracing:
            return
        self.changed_values.add((character.key, value))
        if self.watched in (None, self.entry):
            full = data["uses"] if value == "uses" else _full_amount(character, value)
            settled = after == full if full else not after
            ruling = ruling if ruling in self.rules.rulings else ""
            self.steps.append(
                Step(self.entry, self.minute, character.key, rule, data, value, before, after, settled, ruling)
            )

    def tell(self, who: str, rule: str, /, **data: Any) -> None:
        """Reports a step that changes no value."""
        if self.keeps_steps:
            self.steps.append(Step(self.entry, self.minute, who, rule, data))

    def reject(self, who: str, code: str, /, **data: Any) -> None:
        """Reports a problem by which the entry does nothing for this character."""
        self.findings.append(Finding(self.entry, self.minute, self.order, who, code, data, void=True))

    def object_to(self, who: str, code: str, /, **data: Any) -> None:
        """Reports a problem with an entry that counts all the same."""
        self.findings.append(Finding(self.entry, self.minute, self.order, who, code, data))

    def remark(self, who: str, code: str, /, **data: Any) -> None:
        """Reports a note, which is no problem."""
        self.findings.append(Finding(self.entry, self.minute, self.order, who, code, data, problem=False))


def _full_amount(character: Character, value: ValueName) -> int:
    """What the value is when it is full; or 0 for one that is at its best when clear."""
    if value == "hp":
        return character.max_hp
    if value == "hd":
        return character.level
    return character.sheet_max_hp if value == "max_hp" else 0


def bodily_values(character: Character) -> tuple[int, int, int, int, int, int, int, float]:
    """The first fields of `Values`, as a plain tuple: rests use it as a key, and need it to be cheap."""
    return (
        character.level,
        character.con,
        character.con_score,
        character.max_hp,
        character.level - character.hd,
        character.exhaustion,
        character.thirst_levels + character.hunger_levels,
        character.hungry_days,
    )


def values_of(character: Character, food: float = 0, water: float = 0) -> Values:
    return Values(*bodily_values(character), food, water)
