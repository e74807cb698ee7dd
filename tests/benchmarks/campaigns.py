"""Seeded campaigns of any length, in which a party of five adventures day after day.

python -m tests.benchmarks.campaigns FILE.campaign RULES ENTRIES
"""

import random
import sys

from cli.lines import parse_line
from ledger.clock import DAY, time_text
from projections.campaign import Campaign
from projections.engine.mechanics.hit_dice import dice_to_spend

PARTY = {
    "Mira": '--class "cleric 8" --con 14',
    "Bran": "--hd 8d10 --con 16 --hp 76",
    "Ilya": "--hd 8d6 --con 12 --hp 42 --trance",
    "Cora": "--hd 5d8+3d6 --con 14 --hp 55",
    "Алёна": "--hd 8d12 --con 16 --hp 85",
}
SOURCES = ["ghouls", "a trap", "bandits", "an owlbear", "cultists"]
TYPES = ["fire", "slashing", "poison", "cold"]


def build(path, rules, entries, seed=1):
    """About one entry in fifty is a correction or is backdated. Each entry keeps its command line."""

    def work(transaction):
        for line in _lines(transaction, rules, random.Random(seed)):
            if transaction.last >= entries:
                return
            transaction.add(parse_line(line))

    campaign = Campaign(path)
    campaign.batch(work, new=True, together=False)
    return campaign


def _lines(transaction, rules, rng):
    yield f"new Benchmark --rules {rules}"
    yield from (f"join {name} {sheet}" for name, sheet in PARTY.items())
    yield "ability Bran Surge --uses 1 --per short"
    for day in range(10**9):
        start = transaction.info.now
        if day % 3 == 0:
            yield f'session "Night {day // 3 + 1}"'
        if day % 5 == 0:
            yield "place wild" if day % 10 else 'place safe --name "The inn" --board'
        yield f"exert {rng.randint(1, 3)}h"
        if day % 4 == 0:
            yield "effect Mira,Bran aid"
        yield f'scene "Ambush {day}"'
        yield "effect Алёна rage"
        yield from _fight(transaction, rng)
        yield "use Bran Surge"
        yield f"use Mira slot{rng.randint(1, 4)}"
        yield "rest short"
        yield from _dice(transaction, rng)
        yield f"wait {rng.randint(1, 4)}h"
        yield from _fight(transaction, rng)
        if rng.random() < 0.3:
            yield f'note "They find a {rng.choice(["map", "key", "letter"])}"'
        if rng.random() < 0.1:
            yield f"afflict {rng.choice(list(PARTY))} exhaustion"
        if rng.random() < 0.1:
            earlier = rng.randint(max(start - 300 * DAY, 8 * 60 + 1), transaction.info.now)
            yield f'heal {rng.choice(list(PARTY))} 2 --at "{time_text(earlier)}"'
        yield "meal"
        yield f"wait {start + 16 * 60 - transaction.info.now}m"
        yield f"rest long --watch {rng.choice(list(PARTY))}=2h" if rng.random() < 0.3 else "rest long"
        yield from _dice(transaction, rng)
        if day % 10 == 9:
            yield "downtime 2d"


def _fight(transaction, rng):
    for _ in range(rng.randint(4, 12)):
        name = rng.choice(list(PARTY))
        character = transaction._writer.state.characters[name]
        if character.hp <= 20:
            yield f"heal {name} {rng.randint(8, 25)}"
        elif rng.random() < 0.05:
            yield f"temp {name} {rng.randint(3, 8)}"
        else:
            details = f' --type {rng.choice(TYPES)} --source "{rng.choice(SOURCES)}"' if rng.random() < 0.4 else ""
            amount = rng.randint(2, 14)
            yield f"damage {name} {amount}{details}"
            if rng.random() < 0.04:
                yield rng.choice(["undo", f"amend {transaction.last} damage {name} {amount - 1}"])


def _dice(transaction, rng):
    for name in PARTY:
        character = transaction._writer.state.characters[name]
        count = min(dice_to_spend(character), (character.max_hp - character.hp) // 10, 2)
        if count:
            yield f"spend {name} " + " ".join(str(rng.randint(1, 6)) for _ in range(count))


if __name__ == "__main__":
    build(sys.argv[1], sys.argv[2], int(sys.argv[3]))
