"""The naive model's own reader of command lines. It trusts them to be well formed."""

import re
import shlex
from dataclasses import dataclass, field

from tests.properties.naive_character import DAY, HOUR

FLAGS = {"trance", "crit", "replace", "lasting", "unsafe", "when-ready", "fight", "spell", "meanwhile", "yes", "all"}
FLAGS |= {"safe", "board", "companion", "free", "march", "no-rest", "keep-times", "drain", "extra", "concentration"}
SPANS = {"rest", "sleep", "awake", "exert", "wait", "downtime"}
WHO_COMES_FIRST = {"damage", "heal", "temp", "deathsave", "stabilize", "revive", "afflict", "cure", "ability", "use"}
WHO_COMES_FIRST |= {"join", "leave", "sheet", "set", "spend", "save", "claim", "effect", "end", "regain", "cast"}
ROUTINE = SPANS | {"meal", "place"}
FOR_NOBODY = {"note", "stock", "regroup"}


@dataclass
class Fact:
    """A typed line; the ledger then fills in where it stands and whom it names.

    `party` says that it is routine for whoever the party is then, less those in `left_out`. Hit dice that are
    rolled once an item has been mentioned come after the order in `follows`. The `actor` of a spell or a use acts
    on the `targets`, and `who` holds them all.
    """

    kind: str
    who: list | None
    words: list
    options: dict
    number: int = 0
    start: int = 0
    length: int = 0
    order: float = 0
    rest: int = 0
    follows: float | None = None
    dice: list = field(default_factory=list)
    party: bool = False
    left_out: tuple = ()
    actor: str = ""
    targets: list = field(default_factory=list)

    @property
    def end(self):
        return self.start + self.length

    def option(self, name, read=str, default=None):
        return read(self.options[name][-1]) if name in self.options else default

    def marks(self, option, name):
        return any(listed == "party" or name in listed.split(",") for listed in self.options.get(option, ()))


def parse(line):
    kind, *tail = shlex.split(line)
    words, options = [], {}
    while tail:
        word = tail.pop(0)
        if word.startswith("--"):
            options.setdefault(word[2:], []).append(True if word[2:] in FLAGS else tail.pop(0))
        else:
            words.append(word)
    who = "party"
    if kind in WHO_COMES_FIRST or (kind == "meal" and words):
        who = words.pop(0)
    elif kind in SPANS | {"place", "split"} and len(words) == 2:
        who = words.pop(1 if kind in ("rest", "place", "split") else 0)
    named = [] if kind in FOR_NOBODY else None if who == "party" else who.split(",")
    kind = "unrested" if kind == "spend" and "no-rest" in options else kind
    fact = Fact(kind, named, words, options, party=named is None and kind in ROUTINE)
    if kind == "cast" or "on" in options:
        fact.actor, fact.targets = who, fact.option("on", default=who).split(",")
        fact.who = None if fact.targets == ["party"] else list(dict.fromkeys([who, *fact.targets]))
    return fact


def duration(text):
    return sum(int(count) * {"d": DAY, "h": HOUR, "m": 1}[unit] for count, unit in re.findall(r"(\d+)([dhm])", text))


def moment(text, now):
    day, hours, minutes = re.fullmatch(r"(?:day (\d+) )?(\d+):(\d+)", text).groups()
    of_day = int(hours) * HOUR + int(minutes)
    return (int(day) - 1) * DAY + of_day if day else now - (now - of_day) % DAY


def spelled(minute):
    return f"day {minute // DAY + 1} {minute % DAY // HOUR:02}:{minute % HOUR:02}"


def pools(text):
    return {int(size): int(count) for count, size in re.findall(r"(\d+)d(\d+)", text)}
