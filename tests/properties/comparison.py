"""Plays the same lines to the engine and to the naive model, and says where they first part."""

import json

from tests.properties.histories import Author
from tests.properties.naive_lines import spelled
from tests.properties.naive_model import Ledger, Refusal


class Disagreement(AssertionError):
    def __init__(self, topic, detail, lines):
        super().__init__("\n".join([f"{topic}: {detail}", *lines]))
        self.topic, self.detail, self.lines = topic, detail, list(lines)


class Duel:
    def __init__(self, gm, first_line):
        gm(first_line)
        self.gm, self.ledger, self.lines = gm, Ledger(first_line), [first_line]

    def play(self, line):
        """What is bad input is not the model's business; what is refused is."""
        result = self.gm.attempt(line)
        if result.status == 2:
            return
        try:
            ledger, verdict = self.ledger.after(line), "recorded"
        except Refusal as refusal:
            ledger, verdict = None, str(refusal)
        if result.status != (0 if ledger else 1):
            raise Disagreement(f"{line.split()[0]}, {verdict}", result.text, [*self.lines, line])
        if ledger:
            self.ledger = ledger
            self.lines.append(line)

    def compare(self, minute=None):
        at = "" if minute is None else f"--at '{spelled(minute)}'"
        found, wanted = self.gm.json(f"status {at}"), self.ledger.status(minute)
        pairs = [(key, at, found[key], wanted[key]) for key in ("now", "entries", "supplies")]
        for name, sheet in wanted["characters"].items():
            pairs += [(key, f"{name} {at}", found["characters"][name][key], value) for key, value in sheet.items()]
        if minute is None:
            problems = json.loads(self.gm.attempt("audit --json").out)["problems"]
            pairs += [("audit", problems, sorted({(p["entry"], p["who"]) for p in problems}), self.ledger.problems())]
        for topic, where, engine, model in pairs:
            if engine != model:
                raise Disagreement(topic, f"{where}: the engine has {engine}, the model {model}", self.lines)


def duel(gm, seed, length=40, themes=()):
    author = Author(seed, themes=themes)
    first, *joins = author.opening()
    match = Duel(gm, first)
    for line in joins:
        match.play(line)
    for turn in range(1, length + 1):
        match.play(author.line(match.ledger))
        if turn % 5 == 0:
            match.compare()
    for _ in range(3):
        match.compare(author.number(match.ledger.now(), match.ledger.start))
    return match
