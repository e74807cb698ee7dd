"""Seeded histories with one planted mistake, and players' sheets that show what really happened.

Nothing here looks at how `reconcile` searches or ranks. The kind of mistake and the rules follow from the seed, and
its place is drawn evenly from all that could hold it. A draw is kept if no command is refused and some sheet differs.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from random import Random

from cli.lines import parse_line
from ledger.clock import DAY
from ledger.errors import Refused
from projections.campaign import Campaign
from projections.engine.mechanics.hit_dice import dice_to_spend
from projections.engine.rules.loading import BUNDLED
from tests.benchmarks.campaigns import PARTY, SOURCES

SHEETS = [("hp",), ("hp", "hd"), ("hp", "hd", "exhaustion")]
FEWEST_ENTRIES, MOST_ENTRIES = 20, 200
_DRAWS_FOR_A_HISTORY = 8


@dataclass(frozen=True)
class Line:
    command: str
    who: tuple[str, ...] = ()
    amount: int | str = ""
    options: str = ""
    half: tuple[str, ...] = ()

    def __str__(self):
        half = f"--half {','.join(self.half)}" if self.half else ""
        return " ".join(filter(None, [self.command, ",".join(self.who), str(self.amount), self.options, half]))


@dataclass
class Planted:
    """`campaign` ends in the `claim`. `truth` is the `story` of what really happened.

    `other_claims` are the lines that would record the sheets of the rest of the party, which may hold or fail.
    """

    campaign: Campaign
    claim: int
    kind: str
    rules: str
    sheet: tuple[str, ...]
    truth: dict = field(repr=False)
    other_claims: list[str]


def story(history):
    """What befell each character, in order. Two ledgers with one story differ only in their numbers and clocks."""
    told = {}
    for _, event in history.timeline.facts():
        if event.kind not in ("wait", "claim"):
            unread = {"at", "order", "who", "party", "half", "rest" if event.kind == "spend" else ""}
            facts = {name: getattr(event, name) for name in event.__struct_fields__ if name not in unread}
            if event.kind == "spend":
                # Only the rolls were typed. A die's size is the largest left, which the mistake may have changed.
                facts["dice"] = [roll for _faces, roll in event.dice]
            # What was typed for the party is also for someone whom the mistake had killed by then.
            party = getattr(event, "party", ())
            for key in {*event.who, *(key for key in told if party and key not in party)}:
                told.setdefault(key, []).append((event.kind, facts, key in getattr(event, "half", ())))
    return told


def _entered_twice(lines, index, rng, names):
    if lines[index].command in ("damage", "heal", "temp", "spend", "afflict"):
        # Mostly at once, and sometimes after a look away.
        again = index + rng.choice([1, 1, 2, 3, 4])
        return [*lines[:again], lines[index], *lines[again:]], lines
    return None


def _wrong_character(lines, index, rng, names):
    line = lines[index]
    if line.command in ("damage", "heal", "temp", "afflict") and len(line.who) == 1:
        wrong = (rng.choice([name for name in names if name not in line.who]),)
        return _with(lines, index, replace(line, who=wrong, half=wrong if line.half else ())), lines
    return None


def _not_halved(lines, index, rng, names):
    if half := lines[index].half:
        forgotten = rng.choice(half)
        return _with(lines, index, replace(lines[index], half=tuple(n for n in half if n != forgotten))), lines
    return None


def _wrong_order(lines, index, rng, names):
    """An entry is typed one or two places late."""
    late = index + rng.choice([2, 2, 3])
    if lines[index].command in ("damage", "heal", "temp") and late <= len(lines):
        return [*lines[:index], *lines[index + 1 : late], lines[index], *lines[late:]], lines
    return None


def _rest_never_taken(lines, index, rng, names):
    if not lines[index].command.startswith("rest"):
        return None
    end = next((i for i in range(index + 1, len(lines)) if lines[i].command != "spend"), len(lines))
    passed = Line("wait", amount="1h" if lines[index].command == "rest short" else "8h")
    return lines, [*lines[:index], passed, *lines[end:]]


def _transposed_digits(lines, index, rng, names):
    line = lines[index]
    if line.command in ("damage", "heal", "temp") and line.amount >= 10:
        return _with(lines, index, replace(line, amount=int(str(line.amount)[::-1]))), lines
    return None


def _never_entered(command, lines, index, rng, names):
    return ([*lines[:index], *lines[index + 1 :]], lines) if lines[index].command == command else None


def _with(lines, index, line):
    return [*lines[:index], line, *lines[index + 1 :]]


# Each gives the lines as typed and as they happened, or None if the mistake cannot be made at that line.
KINDS = {
    "entered twice": _entered_twice,
    "wrong character": _wrong_character,
    "not halved": _not_halved,
    "wrong order": _wrong_order,
    "rest never taken": _rest_never_taken,
    "transposed digits": _transposed_digits,
    "missing hit": partial(_never_entered, "damage"),
    "missing healing": partial(_never_entered, "heal"),
}
MIXES = list(product(BUNDLED, KINDS))


def planted(path, seed):
    """Any `len(MIXES)` seeds in a row hold every kind of mistake under every rule set."""
    rng = Random(seed)
    rules, kind = MIXES[seed % len(MIXES)]
    sheet = rng.choice(SHEETS)
    campaign = Campaign(path)
    while True:
        names = rng.sample(list(PARTY), rng.randint(3, 5))
        opening = [f"new Planted --rules {rules}", *(f"join {name} {PARTY[name]}" for name in names)]
        lines, played = _played(campaign, opening, names, rng)
        draws = [draw for index in range(len(lines)) if (draw := KINDS[kind](lines, index, rng, names))]
        for typed, happened in rng.sample(draws, min(len(draws), _DRAWS_FOR_A_HISTORY)):
            try:
                ledger, truth = (
                    played if each is lines else _ending(campaign, [*opening, *each]) for each in (typed, happened)
                )
            except Refused:
                continue
            claims = [_claims(ending[0], sheet) for ending in (ledger, truth)]
            if differing := sorted(claims[1] - claims[0]):
                claim = rng.choice(differing)
                entries = campaign.run(parse_line(str(line)) for line in [*opening, *typed, claim])
                return Planted(campaign, entries[-1], kind, rules, sheet, truth[1], sorted(claims[1] - {claim}))


def _claims(characters, sheet):
    return {
        f"claim {name} " + " ".join(f"{value}={getattr(character, value)}" for value in sheet)
        for name, character in characters.items()
    }


def _ending(campaign, lines):
    return _tried(campaign, lambda _transaction: lines)


def _tried(campaign, lines_for):
    def work(transaction):
        for line in lines_for(transaction):
            transaction.add(parse_line(str(line)))
        return transaction._writer.state.characters, story(transaction._writer.so_far())

    return campaign.batch(work, new=True, dry_run=True)


def _played(campaign, opening, names, rng):
    length, lines = rng.randint(FEWEST_ENTRIES, MOST_ENTRIES), []

    def lines_for(transaction):
        yield from opening
        days = _days(transaction, names, rng)
        while len(lines) < length:
            lines.append(next(days))
            yield lines[-1]

    return lines, _tried(campaign, lines_for)


def _days(transaction, names, rng):
    while True:
        dawn = transaction.info.now
        for short_rests_left in reversed(range(rng.randint(1, 3))):
            # Rests keep the same hours each day, and so stay within any rolling limit.
            yield Line("exert", amount="3h")
            yield from _fight(transaction, names, rng)
            if short_rests_left:
                yield Line("rest short")
                yield from _hit_dice(transaction, rng)
        if rng.random() < 0.2:
            yield Line("afflict", (rng.choice(names),), options="exhaustion")
        yield Line("wait", amount=f"{dawn + DAY - 8 * 60 - transaction.info.now}m")
        yield Line("rest long")
        yield from _hit_dice(transaction, rng)


def _fight(transaction, names, rng):
    characters = transaction._writer.state.characters
    for _ in range(rng.randint(4, 14)):
        standing = [name for name in names if characters[name].hp]
        hurt = min(names, key=lambda name: characters[name].hp / characters[name].max_hp)
        luck = rng.random()
        if len(standing) < len(names) or luck < 0.2:
            yield Line("heal", (rng.choice([hurt, rng.choice(names)]) if characters[hurt].hp else hurt,), _roll(rng, 4))
        elif luck < 0.25:
            yield Line("temp", (rng.choice(names),), _roll(rng, 2))
        elif luck < 0.37:
            caught = tuple(rng.sample(names, rng.randint(1, len(names))))
            saved = tuple(name for name in caught if rng.random() < 0.5)
            yield Line("damage", caught, _roll(rng, 4), "--type fire", saved)
        else:
            source = f'--source "{rng.choice(SOURCES)}"' if rng.random() < 0.2 else ""
            yield Line("damage", (rng.choice(names),), _roll(rng, 3), source)
    yield from (Line("heal", (name,), _roll(rng, 4)) for name in names if not characters[name].hp)


def _roll(rng, most_dice):
    return sum(rng.randint(1, 8) for _ in range(rng.randint(1, most_dice))) + rng.randint(0, 4)


def _hit_dice(transaction, rng):
    for name, character in transaction._writer.state.characters.items():
        if count := min(dice_to_spend(character), (character.max_hp - character.hp) // 8, 3):
            yield Line("spend", (name,), options=" ".join(str(rng.randint(1, 6)) for _ in range(count)))
