"""The naive model's effects and spells: a few of each kind, by the 2014 rules."""

from dataclasses import dataclass
from fractions import Fraction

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
    "bless": 1,
    "hex": HOUR,
    "suggestion": 8 * HOUR,
    "protection-from-energy": HOUR,
    "catnap": 10,
    "tiny-hut": 8 * HOUR,
    "magnificent-mansion": 24 * HOUR,
    "regenerate": HOUR,
}
FORMS = ("polymorph", "animal-shapes", "wild-shape")
RAGES = ("rage", "frenzy")
RESISTS = {"rage": PHYSICAL, "frenzy": PHYSICAL, "warding-bond": ("all",), "petrified": ("all",), "reborn": ("poison",)}
INCAPACITATING = ("incapacitated", "paralyzed", "petrified", "stunned", "unconscious", "catnap")
SHELTERS = ("tiny-hut", "magnificent-mansion")
# The average HP of each gain, and the minutes between two.
GAINS = {"ring-of-regeneration": (Fraction(7, 2), 10), "ioun-stone-of-regeneration": (15, HOUR), "regenerate": (10, 1)}

HEALING_SPELLS = {"cure-wounds": 1, "healing-word": 1, "mass-healing-word": 3}
CONCENTRATION_SPELLS = {"bless": 1, "hex": 1, "suggestion": 2, "protection-from-energy": 3, "polymorph": 4}
SPELL_LEVELS = HEALING_SPELLS | CONCENTRATION_SPELLS | {"aid": 2, "catnap": 3, "tiny-hut": 3, "death-ward": 4}
SPELL_LEVELS |= {"warding-bond": 2}
ABJURATIONS = ("aid", "death-ward", "protection-from-energy", "warding-bond")


@dataclass(eq=False)
class Effect:
    """It ends at the minute `until`, or with a `rest` that is short or long, or never.

    `caster` is whoever concentrates on it. `form` is the form that its bonus belongs to. `gains` counts the
    periods of a repeating gain that have gone by, `run` those in a row that healed, and `absorbed` the damage that a
    ward has taken. `bound_to` shares the bearer's damage.
    """

    name: str
    amount: int
    since: int
    until: int | None
    rest: str | None
    bonus: int
    resist: tuple
    spent: bool = False
    caster: str | None = None
    form: object = None
    bound_to: object = None
    gains: int = 0
    run: int = 0
    absorbed: int = 0
    ended: int | None = None

    @property
    def immune(self):
        return ("poison",) if self.name == "heroes-feast" else ()

    vulnerable = ()


def needs_concentration(fact):
    return fact.words[0] in CONCENTRATION_SPELLS or "concentration" in fact.options


def effect_of(fact, level, duration, slot=0):
    name, *amount = fact.words
    amount = int(amount[0]) if amount else 5 * max(slot - 1, 1) * (name == "aid")
    minutes = max(level // 2, 1) * HOUR if name == "wild-shape" else MINUTES.get(name)
    if name == "hex" and slot >= 3:
        minutes = (24 if slot >= 5 else 8) * HOUR
    minutes = None if "until" in fact.options else fact.option("for", duration, minutes)
    rest = fact.option("until", default="long" if name == "arcane-ward" and not minutes else None)
    bonus = {"aid": amount, "heroes-feast": amount, "harm": -amount}.get(name, fact.option("max", int, 0))
    resist = (*RESISTS.get(name, ()), *fact.options.get("resist", ()))
    return Effect(name, amount or abs(bonus), fact.start, minutes and fact.start + minutes, rest, bonus, resist)
