"""Types a story rightly and wrongly, mends the wrong one, and gives both for comparison."""

import json
import shutil
from difflib import SequenceMatcher
from pathlib import Path

from projections.campaign import Campaign
from tests.properties.stories import SPANS, Teller, spoiled


class Skipped(Exception):
    """The seed gives nothing to compare."""


class Table:
    """One campaign, with all that has been typed into it."""

    def __init__(self, gm, path, opening):
        self.gm, self.path, self.typed = gm, path, []
        for line in opening:
            assert self.type(line)

    def type(self, line):
        """Returns the entry's number, or 0 if it is refused."""
        result = self.gm.attempt(f"-c {self.path} {line} --json")
        assert result.status in (0, 1, 2), result.text
        self.refusal = result.err
        if result.status:
            return 0
        entry = self.last = json.loads(result.out)["entry"]
        self.typed.append(f"{line}    # {entry}")
        return entry

    def play(self, lines):
        """Returns those that were recorded, each with only the hit dice that were."""
        played = []
        for line in lines:
            if entry := self.type(line.text):
                line.entry, line.dice = entry, tuple(each for each in line.dice if self.type(each))
                played.append(line)
        return played

    def status(self):
        return {key: value for key, value in self.gm.json(f"-c {self.path} status").items() if key != "entries"}

    def copy(self, path):
        shutil.copy(self.path, path)
        table = Table(self.gm, path, [])
        table.typed = list(self.typed)
        return table

    def events(self, known_at=None):
        return [row.event for row in Campaign(self.path).seen(known_at=known_at).log().rows]

    def times(self):
        return sorted((event.at, event.end, event.kind) for event in self.events())

    def has_overtaken_wait(self):
        return any(event.kind == "wait" and not event.minutes for event in self.events())


def tell(gm, seed, mend, casting=False):
    """The right campaign and the mended one. Play goes on in both after the correction."""
    teller = Teller(seed, casting)
    right = Table(gm, f"right-{seed}.campaign", teller.opening())
    story = right.play(teller.story(teller.pick(6, 12, 25, 45)))
    told = story[: max(len(story) - teller.pick(0, 0, 3), 0)]
    if any(line.kind == "wake" for line in story[len(told) :]):
        told = story
    dice = {line: line.dice for line in story}
    lines, retyped = spoiled(teller, told, teller.pick(1, 1, 2, 3))
    mended = Table(gm, f"mended-{seed}.campaign", teller.opening())
    wrong = mended.play(lines)
    spent = {line: line.dice for line in wrong}
    # A camp that was refused may have left its wake to end another.
    if any(line.kind in ("wake", "camp") and line not in wrong for line in told):
        raise Skipped
    for line in story:
        line.dice = dice[line]
    mend(teller, mended, told, wrong, retyped, spent)
    if mended.play(story[len(told) :]) != story[len(told) :]:
        mended.typed.append(f"# refused: {mended.refusal}")
    # A wait for an hour that has just passed takes no time after a correction, and nearly a day when it is typed.
    if mended.has_overtaken_wait():
        raise Skipped
    return right, mended


def by_commands(teller, table, right, wrong, retyped, spent):
    """Extra lines go first. Then the story is put right from its start, so that each step is one that can be typed."""
    for line in wrong:
        kept = line.dice if line in right else ()
        for number, dice in enumerate(spent[line], line.entry + 1):
            if dice not in kept:
                _must(table, f"undo {number} --yes")
        if line not in right and line not in retyped:
            _must(table, f"undo {line.entry} --yes")
    for line, meant in retyped.items():
        meant.entry = line.entry
    typed = [retyped.get(line, line) for line in wrong if line in right or line in retyped]
    blocks = SequenceMatcher(None, typed, right, autojunk=False).get_matching_blocks()
    in_place = {line for start, _, size in blocks for line in typed[start : start + size]}
    previous = len(teller.opening())
    for line, following in zip(right, [*right[1:], None], strict=False):
        place = f"--after {previous}"
        if following in in_place and line.kind in SPANS and teller.chance(0.5):
            place = f"--before {following.entry}"
        if line not in typed:
            line.entry = _must(table, f"{line.text} {place} --yes")
        elif line not in in_place:
            if line.kind in ("wake", "camp"):
                raise Skipped
            _must(table, f"move {line.entry} {place} --yes")
        if line in typed and line in retyped.values():
            _must(table, f"amend {line.entry} {line.text} --yes")
        previous = line.entry
    for line in right:
        for dice in line.dice:
            if dice not in spent.get(line, ()):
                _must(table, f"{dice} --rest {line.entry} --yes")


def by_edit(teller, table, right, wrong, retyped, spent):
    """The right story is given as text, with the number of each line that is there already."""
    numbers = {retyped.get(line, line): line.entry for line in wrong}
    text = [f"{number}: {line}" for number, line in enumerate(teller.opening(), 1)]
    for line in right:
        text.append(f"{numbers[line]}: {line.text}" if line in numbers else line.text)
        entries = {dice: number for number, dice in enumerate(spent.get(line, ()), numbers.get(line, 0) + 1)}
        text += (f"{entries[dice]}: {dice}" if dice in entries else dice for dice in line.dice)
    Path("story.txt").write_text("\n".join(text))
    result = table.gm.attempt(f"-c {table.path} edit 1..{table.last} --from story.txt --yes")
    table.typed += ["# edited to:", *text]
    if result.status:
        raise _failure(table, result.err)


def _must(table, line):
    if entry := table.type(line):
        return entry
    raise _failure(table, f"{line}\n{table.refusal}")


def _failure(table, refusal):
    """The rules may forbid an entry half way there, or after a wait that has been overtaken."""
    if any(words in refusal for words in ("Not recorded", "24 hours", "Nobody is present")):
        return Skipped()
    return AssertionError("\n".join([*table.typed, refusal]))
