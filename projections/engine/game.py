"""What a mechanic works on: the state, the rules in force, the moment, and somewhere to report."""

from typing import Any

from projections.engine.rules.formulas import Values
from projections.engine.rules.model import RuleSet
from projections.engine.state import Character, State
from projections.engine.trace import Finding, Step, Value

FOREVER = 2**61


class Game:
    __slots__ = (
        *("state", "rules", "minute", "order", "entry"),
        *("tracing", "steps", "findings", "next_due", "next_alarm"),
    )

    def __init__(self, state: State, rules: RuleSet, *, tracing: bool = False) -> None:
        self.state = state
        self.rules = rules
        self.minute = 0
        self.order = ""
        self.entry = 0
        # Hot paths test this before they build a step's data.
        self.tracing = tracing
        self.steps: list[Step] = []
        self.findings: list[Finding] = []
        # Nothing happens by itself before `next_due`, and no character's clock rings before `next_alarm`.
        # Either may be too early, which only costs a look.
        self.next_due = 0
        self.next_alarm = 0

    def set_alarm(self, minute: int) -> None:
        if minute < self.next_alarm:
            self.next_alarm = minute
            self.next_due = min(minute, self.next_due)

    def changed(
        self,
        character: Character,
        value: Value,
        before: Any,
        after: Any,
        rule: str,
        ruling: str = "",
        /,
        **data: Any,
    ) -> None:
        if self.tracing:
            best = _best(character, value)
            ruling = ruling if ruling in self.rules.rulings else ""
            step = Step(
                self.entry,
                self.minute,
                character.key,
                rule,
                data,
                value,
                before,
                after,
                after == best,
                ruling,
            )
            self.steps.append(step)

    def tell(self, who: str, rule: str, /, **data: Any) -> None:
        if self.tracing:
            self.steps.append(Step(self.entry, self.minute, who, rule, data))

    def reject(self, who: str, code: str, /, **data: Any) -> None:
        self.findings.append(Finding(self.entry, self.minute, self.order, who, code, data, void=True))

    def object_to(self, who: str, code: str, /, **data: Any) -> None:
        self.findings.append(Finding(self.entry, self.minute, self.order, who, code, data))

    def remark(self, who: str, code: str, /, **data: Any) -> None:
        self.findings.append(Finding(self.entry, self.minute, self.order, who, code, data, problem=False))


def _best(character: Character, value: Value) -> int:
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
