"""The naive model's effects: a few of each kind, as the SRD 5.1 words them."""

from dataclasses import dataclass

HOUR = 60
PHYSICAL = ("bludgeoning", "piercing", "slashing")
MINUTES = {
    "aid": 8 * HOUR,
    "heroes-feast": 24 * HOUR,
    "harm": HOUR,
    "false-life": HOUR,
    "polymorph": HOUR,
    "animal-shapes": 24 * HOUR,
    "rage": 1,
    "frenzy": 1,
    "death-ward": 8 * HOUR,
    "warding-bond": HOUR,
    "chill-touch": 1,
}
FORMS = ("polymorph", "animal-shapes", "wild-shape")
RAGES = ("rage", "frenzy")
RESISTS = {"rage": PHYSICAL, "frenzy": PHYSICAL, "warding-bond": ("all",)}


@dataclass(eq=False)
class Effect:
    """It ends at the minute `until`, or with a `rest` that is short or long, or never."""

    name: str
    amount: int
    until: int | None
    rest: str | None
    bonus: int
    resist: tuple
    spent: bool = False

    @property
    def immune(self):
        return ("poison",) if self.name == "heroes-feast" else ()

    vulnerable = ()


def effect_of(fact, level, duration):
    name, *amount = fact.words
    amount = int(amount[0]) if amount else 5 * (name == "aid")
    minutes = max(level // 2, 1) * HOUR if name == "wild-shape" else MINUTES.get(name)
    minutes = None if "until" in fact.options else fact.option("for", duration, minutes)
    bonus = {"aid": amount, "heroes-feast": amount, "harm": -amount}.get(name, fact.option("max", int, 0))
    resist = (*RESISTS.get(name, ()), *fact.options.get("resist", ()))
    return Effect(name, amount or abs(bonus), minutes and fact.start + minutes, fact.option("until"), bonus, resist)
