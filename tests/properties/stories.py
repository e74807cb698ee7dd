"""Seeded stories, the ways to spoil one, and the commands that put it right again."""

from dataclasses import dataclass
from random import Random

RULES = ("5e-2014", "5e-2024", "e5e", "zhmykh")
JOINS = {
    "Ada": "--hd 6d8 --con 14 --hp 48",
    "Bran": "--hd 5d10 --con 16 --hp 59",
    "Cora": "--hd 7d6 --con 12 --hp 41 --trance",
}
SPANS = ("rest", "wait", "exert", "sleep", "awake", "downtime")


@dataclass(eq=False)
class Line:
    """`dice` are the lines that spend hit dice after it. `entry` is its number in the campaign being mended."""

    text: str
    dice: tuple = ()
    entry: int = 0

    @property
    def kind(self):
        return self.text.split()[0]


class Teller:
    """Invents the lines of a story. It follows the groups and the camp, so that most lines make sense.

    With `casting`, everyone has spell slots and a wand, and the story has spells and features that run with time.
    """

    def __init__(self, seed, casting=False):
        self.random, self.casting = Random(seed), casting
        self.rules = RULES[seed % len(RULES)]
        self.names = list(JOINS)[: self.pick(1, 2, 3, 3)]
        self.splits, self.camps, self.apart = (self.chance(0.5) for _ in range(3))
        self.is_split = self.in_camp = False

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, odds):
        return self.random.random() < odds

    def opening(self):
        joins = [f"join {name} {JOINS[name]}" + " --slots 9/9/9/9/9" * self.casting for name in self.names]
        wands = ["ability party Wand --uses 30 --per dawn --gives 1d6+1"] * self.casting
        return [f"new Test --rules {self.rules}", *joins, *wands]

    def story(self, length):
        lines = [self.line() for _ in range(length)]
        return [*lines, *[Line("wake")] * self.in_camp, *[Line("regroup")] * (self.is_split and self.chance(0.7))]

    def line(self):
        if self.in_camp:
            if self.chance(0.3):
                self.in_camp = False
                return Line("wake" + self.pick("", "", "", " --for 9h"), self.dice("party"))
            return self.pick(self.instant, lambda: Line(self.pick("wait 2h", "wait 3h", "exert 10m --fight")))()
        if self.camps and not self.is_split and self.chance(0.1):
            self.in_camp = True
            return Line("camp")
        if self.splits and len(self.names) > 1 and self.chance(0.12):
            self.is_split = not self.is_split
            return Line("split scouts Ada" if self.is_split else "regroup")
        return self.span() if self.chance(0.45) else self.instant()

    def spell_or_feature(self):
        one, amount = self.pick(*self.names), self.random.randint(1, 14)
        on = f"--on {one if self.is_split else self.pick('party', *self.names)}"
        return Line(
            self.pick(
                f"cast {one} cure-wounds {amount} {on}",
                f"cast {one} aid {on} --slot {self.pick(2, 4)}",
                f"cast {one} hex --slot {self.pick(1, 3, 5)}",
                f"cast {one} protection-from-energy {on} --resist fire",
                f"cast {one} {self.pick('catnap', 'tiny-hut', 'suggestion')} {on}",
                f"effect {one} {self.pick('stunned', 'petrified', 'poisoned')} --for {self.pick('1m', '2h')}",
                f"effect {one} {self.pick('durable', 'heavy-armor-master', 'reborn', f'arcane-ward {amount}')}",
                f"effect {one} ring-of-regeneration --for {self.pick('35m', '2h', '9h')}",
                f"damage {one} {amount} {self.pick('fire', 'slashing')}",
                f"damage {one} {amount} piercing 2 necrotic --drain",
                f"use {one} Wand 2 --heals {amount} {on}",
                f"regain {one} {self.pick('Wand 3', 'slot1 --extra')}",
                f"afflict {one} exhaustion --for {self.pick('1h', '12h')}",
            )
        )

    def instant(self):
        if self.casting and self.chance(0.7):
            return self.spell_or_feature()
        one, amount = self.pick(*self.names), self.random.randint(1, 14)
        return Line(
            self.pick(
                f"damage {one} {amount}",
                f"damage {one} {amount}",
                f"damage party {amount // 2}",
                f"heal {one} {amount}",
                f"effect {one} aid",
                f"effect {one} boon --max 3 --for {self.pick('1h', '3h', '12h')}",
                f"meal {self.pick(one, 'party')}",
                f"save {one} {self.pick('pass', 'fail')}",
                f"scene s{self.random.randrange(10**6)}",
            )
        )

    def who(self):
        if self.is_split:
            return self.pick("party", *["Ada", ",".join(self.names[1:])] * 3)
        return self.pick(*self.names) if self.apart and self.chance(0.35) else "party"

    def span(self, who=None):
        who = who or self.who()
        kinds = ["short", "short", "long", "long", *{"e5e": ["medium"], "zhmykh": ["breather"]}.get(self.rules, [])]
        if self.casting and self.chance(0.1):
            return Line(self.pick(f"rest short {who} --for 10m", f"rest long {who} --unsafe"), self.dice(who))
        if self.chance(0.5):
            terms = self.pick("", "", "", " --when-ready", " --when-ready", " --for 9h")
            return Line(f"rest {self.pick(*kinds)} {who}{terms}", self.dice(who))
        return Line(
            self.pick(
                f"wait {who} {self.pick('20m', '1h', '5h', '14h', '15h')}",
                f"wait {who} {self.pick('22:00', '22:00', '06:30', '13:00')}",
                f"exert {who} {self.pick('10m --fight', '3h', '9h --march')}",
                f"sleep {who} {self.pick('3h', '7h')}",
                f"awake {who} {self.pick('5h', '26h', '50h')}",
                f"downtime {who} {self.pick(1, 3)}d",
            )
        )

    def dice(self, who):
        names = self.names if who == "party" else who.split(",")
        return tuple(f"spend {name} {self.random.randint(1, 6)}" for name in names if self.chance(0.3))


def spoiled(teller, right, mistakes):
    """The story with some mistakes in it, and for each line that is wrong, the right one or None."""
    wrong, retyped = list(right), {}
    for _ in range(mistakes):
        spans = [line for line in wrong if line.kind in SPANS and line in right]
        how = teller.pick("missing", "extra", "other", "misplaced") if spans else "extra"
        if how == "extra":
            wrong.insert(teller.random.randint(0, len(wrong)), teller.span())
            continue
        index = wrong.index(line := teller.pick(*spans))
        del wrong[index]
        if how == "other":
            wrong.insert(index, other := teller.span())
            retyped[other] = line
        elif how == "misplaced":
            wrong.insert(min(max(index + teller.pick(-5, -2, -1, 1, 2, 5), 0), len(wrong)), line)
    return wrong, retyped
