"""Prints the ratios that docs/speed.md holds: python -m tests.benchmarks --help"""

import argparse
import json
import platform
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.benchmarks.timing import ENVIRONMENT, FLOOR, once, ratio, restledger, side_by_side, table

HERE = Path(__file__).parent
BULK = 100_000


class Bench:
    def __init__(self, folder, arguments):
        self.folder, self.sizes, self.rule_sets, self.rounds = (
            folder,
            arguments.sizes,
            arguments.rules,
            arguments.rounds,
        )
        self.bulk_sizes = [size for size in self.sizes if size >= 10_000]

    def helper(self, module, *words):
        command = [sys.executable, "-m", f"tests.benchmarks.{module}", *map(str, words)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT).stdout

    def campaign(self, rules, size):
        """A fresh copy each time, so that no row inherits another's entries."""
        built = self.folder / f"{rules}-{size}.campaign"
        if not built.exists():
            self.helper("campaigns", built, rules, size)
        once(restledger(built, "status"))
        return shutil.copy(built, self.folder / f"copy-{built.name}")

    def ask(self, campaign, line):
        return json.loads(subprocess.run(restledger(campaign, f"{line} --json"), capture_output=True).stdout)

    def textbook(self, size):
        command = [sys.executable, str(HERE / "textbook.py"), str(self.folder / f"textbook-{size}.db")]
        if not Path(command[-1]).exists():
            once([*command, str(size)])
        return command

    def scratch(self, name):
        path = self.folder / f"scratch-{name}"
        path.unlink(missing_ok=True)
        return path


def everyday_lines(bench, campaign, size):
    """Each recording line is undone by the next, so that every round meets the same campaign."""
    middle = bench.ask(campaign, f"show {size // 2}")["at"]
    early = bench.ask(campaign, 'log --kind damage --to "day 1 23:59"')[0]["entry"]
    recent = bench.ask(campaign, "log --kind damage --limit 1")[0]
    return [
        ("status", "status"),
        ("status --at", f'status --at "{middle}"'),
        ("status --known-at (20 back)", f"status --known-at {size - 20}"),
        ("log", "log"),
        ("log WHO", "log Mira"),
        ("show", f"show {size // 2}"),
        ("why", "why Mira hp"),
        ("why exhaustion", "why Bran exhaustion"),
        ("diff", f"diff --since {size - 20}"),
        ("plan", "plan"),
        ("recap", "recap"),
        ("status --before a fight", 'status --before "last fight"'),
        ("damage", "damage Mira 1"),
        ("undo", "undo"),
        ("damage with dice", "damage Mira 1d2"),
        (None, "undo"),
        ("effect", "effect Mira aid"),
        (None, "undo"),
        ("cast", "cast Mira cure-wounds 5 --on Bran"),
        (None, "undo"),
        ("rest", "rest long --when-ready"),
        (None, "undo"),
        ("backdated entry", f'heal Mira 1 --at "{middle}"'),
        (None, "undo"),
        ("amend", f"amend {recent['entry']} damage {recent['who'][0]} 1"),
        (None, "undo"),
        ("move", f"move {recent['entry']} --earlier 1m"),
        (None, "undo"),
        ("undo near the start", f"undo {early}"),
        (None, "redo"),
    ]


def everyday(bench):
    for rules in bench.rule_sets:
        commands = [("floor", FLOOR)]
        for size in bench.sizes:
            campaign = bench.campaign(rules, size)
            lines = everyday_lines(bench, campaign, size)
            commands += [(name and (name, size), restledger(campaign, line)) for name, line in lines]
        seconds = {name: cost.seconds for name, cost in side_by_side(commands, bench.rounds).items()}
        smallest, *larger = bench.sizes
        rows = [
            [
                name,
                *(
                    ratio(seconds[name, size] / seconds["floor"], 0.6 if name == "status" else 1.15)
                    for size in bench.sizes
                ),
                ratio(max((seconds[name, size] / seconds[name, smallest] for size in larger), default=1), 1.25),
            ]
            for name, _ in lines
            if name
        ]
        title = f"Everyday commands under {rules}, times the floor ({seconds['floor'] * 1000:.0f} ms)"
        table(title, ["command", *(f"{size:,}" for size in bench.sizes), "worst growth"], rows)
        early = max(seconds["undo near the start", size] / seconds["damage", size] for size in bench.sizes)
        print(f"\nAn undo near the start takes at most {ratio(early, 2)} times a damage.")


def disputes(bench):
    rows = []
    for size in bench.sizes[1:]:
        campaign = bench.campaign(bench.rule_sets[0], size)
        held = bench.ask(campaign, f"status --known-at {size - 200}")
        hits = [row["entry"] for row in bench.ask(campaign, f'log --kind damage --from "{held["now"]}"')]
        now = bench.ask(campaign, "status")["characters"]["Mira"]["hp"]
        when = bench.ask(campaign, "status --at " + json.dumps(held["now"]))["characters"]["Mira"]["hp"]
        once(restledger(campaign, f'claim Mira hp={when} --at "{held["now"]}"'))
        once(restledger(campaign, f"claim Mira hp={abs(now - 7)}"))
        lines = {
            "reconcile": f"reconcile {size + 2}",
            "compare --if": f'compare --if "undo {hits[0]}"',
            "some time between": f"damage Mira 1 --after {hits[0]} --before {hits[-1]} --dry-run",
        }
        commands = [("floor", FLOOR), *((name, restledger(campaign, line)) for name, line in lines.items())]
        costs = side_by_side(commands, bench.rounds, (0, 1))
        rows += [[name, f"{size:,}", ratio(costs[name].seconds / costs["floor"].seconds, 3)] for name in lines]
    table("Disputes over 200 entries", ["command", "campaign", "times the floor"], rows)


def corrections(bench):
    """Each is undone by the next line, so that every round meets the same campaign."""
    rules, rows = bench.rule_sets[0], []
    for size in sorted({5_000, *bench.sizes[1:]}):
        campaign = bench.campaign(rules, size)
        early = bench.ask(campaign, 'log --kind damage --to "day 1 23:59"')[0]
        late = bench.ask(campaign, f"log --kind damage --limit 1 --known-at {size - 200}")[0]["entry"]
        # The first evening becomes a wait until its hour, which can take up a shift.
        evening = bench.ask(campaign, 'log --kind wait --to "day 1 23:59"')[-1]
        plain = bench.scratch("plain.campaign")
        shutil.copy(campaign, plain)
        once(restledger(campaign, f"amend {evening['entry']} wait {evening['end'].split()[-1]}"))
        lines = {
            "damage": (plain, "damage Mira 1"),
            "near the start, moving no time": (plain, f"amend {early['entry']} damage {early['who'][0]} 1"),
            "near the start, taken up that evening": (campaign, f"wait 10m --after {early['entry']}"),
            "shifting the last 200 entries": (plain, f"wait 1h --after {late}"),
            "shifting everything": (plain, f"wait 1h --after {early['entry']}"),
        }
        commands = [("floor", FLOOR), ("replay", restledger(plain, "replay"))]
        for name, (path, line) in lines.items():
            commands += [(name, restledger(path, line)), (None, restledger(path, "undo"))]
        seconds = {name: cost.seconds for name, cost in side_by_side(commands, bench.rounds).items()}
        rows += [
            [name, f"{size:,}", ratio(seconds[name] / seconds["damage"], 2), "damage"] for name in list(lines)[1:-1]
        ]
        yardstick, target = ("floor", 4) if size <= 5_000 else ("replay", 3)
        rows.append(
            [
                "shifting everything",
                f"{size:,}",
                ratio(seconds["shifting everything"] / seconds[yardstick], target),
                yardstick,
            ]
        )
        entry = bench.ask(plain, lines["shifting everything"][1])["entry"]
        with closing(sqlite3.connect(plain)) as database:
            [(stored,)] = database.execute(
                "SELECT length(state) FROM stored_events WHERE originator_version = ?", [entry]
            )
        rows.append(["its entry", f"{size:,}", stored, "bytes"])
    table("Corrections", ["correction", "campaign", "", "times, or unit"], rows)


def chains(bench):
    """Corrections that pile up in one place."""
    opening = ["new Chain --rules zhmykh", "join Mira --hd 8d8 --con 14 --hp 59", "heal Mira 1", "wait 1h"]
    piles = {
        "each beside the last": lambda count: [f"heal Mira 1 --after {3 + (n and n + 1)}" for n in range(count)],
        "amendments of one": lambda count: [f"amend 3 heal Mira {n % 9 + 1}" for n in range(count)],
        "secret amendments": lambda count: [
            line for n in range(count) for line in ("heal Mira 1", f"amend {5 + 2 * n} heal Mira 2 --secret")
        ],
        "amendments of a rest": lambda count: [
            "rest short",
            "spend Mira 1",
            *(f"amend 5 rest short --for {60 + n % 9}m" for n in range(count)),
        ],
    }
    rows = []
    for name, lines in piles.items():
        costs = []
        for count in (200, 2000):
            script, campaign = bench.scratch("chain.txt"), bench.scratch("chain.campaign")
            script.write_text("\n".join([*opening, *lines(count)]))
            costs.append((once(restledger(campaign, f"run {script}")).seconds, campaign.stat().st_size))
        rows.append([name, *(ratio(large / small, 15) for small, large in zip(*costs, strict=True))])
    table("2,000 against 200", ["entries", "time", "disk"], rows)


def replay(bench):
    rows = []
    for size in bench.bulk_sizes:
        commands = [(rules, restledger(bench.campaign(rules, size), "replay")) for rules in bench.rule_sets]
        costs = side_by_side([("textbook", bench.textbook(size)), *commands], 3)
        textbook = costs.pop("textbook")
        for rules, cost in costs.items():
            faster = f"{textbook.seconds / cost.seconds:.2f}"
            rows.append(
                [f"{size:,}", rules, f"{cost.seconds:.2f}", f"{textbook.seconds:.2f}", faster, f"{cost.megabytes:.0f}"]
            )
    table("replay", ["entries", "rules", "seconds", "textbook", "times as fast", "peak MB"], rows)


def bulk(bench):
    rows, rules = [], bench.rule_sets[0]
    for size in bench.bulk_sizes:
        campaign = bench.campaign(rules, size)
        textbook = side_by_side([("it", bench.textbook(size))], 3 if size <= BULK else 1)["it"].seconds
        inputs = json.loads(bench.helper("inputs", campaign, bench.folder, size))
        jobs = {"run": (bench.scratch("run.campaign"), f"run {inputs['script']}")}
        for suffix in ("jsonl", "csv", "xlsx", "md", "html") if size <= BULK else ("jsonl", "csv"):
            jobs[f"export {suffix}"] = (campaign, f"export {bench.scratch(f'export.{suffix}')}")
        jobs["import jsonl"] = (bench.scratch("jsonl.campaign"), f"import {bench.folder / 'scratch-export.jsonl'}")
        for suffix, path in inputs["logs"].items():
            target = bench.scratch(f"{suffix}.campaign")
            once(restledger(target, f"run {inputs['party']}"))
            jobs[f"import {suffix}"] = (target, f"import {path}")
        jobs |= {line: (campaign, line) for line in ("verify", "audit", "stats", "compare e5e")}
        jobs["status --known-at (half way)"] = (campaign, f"status --known-at {size // 2}")
        jobs["backup"] = (campaign, f"backup {bench.scratch('backup.campaign')}")
        for name, (target, line) in jobs.items():
            cost = once(restledger(target, line), (0, 1) if name == "audit" else (0,))
            times = ratio(cost.seconds / textbook, 2.5 if size >= BULK else None)
            rows.append([name, f"{size:,}", f"{cost.seconds:.2f}", times, f"{cost.megabytes:.0f}"])
    rows.sort(key=lambda row: row[0])
    table("Whole campaigns", ["command", "entries", "seconds", "times the textbook's load", "peak MB"], rows)


def surfaces(bench):
    floor = side_by_side([("floor", FLOOR)], bench.rounds)["floor"].seconds
    # The page's helper times the floor for itself.
    for module, title, unit in (("prompt", "A line in play", floor), ("page", "A request to serve", 1)):
        seconds = {
            size: json.loads(bench.helper(module, bench.campaign(bench.rule_sets[0], size))) for size in bench.sizes
        }
        rows = [
            [name, *(ratio(each[name] / unit, 1 / 3 if "redrawing" in name else 0.1) for each in seconds.values())]
            for name in seconds[bench.sizes[0]]
        ]
        table(f"{title}, times the floor", ["", *(f"{size:,}" for size in seconds)], rows)


def internet(bench):
    rows = []
    for size in (size for size in bench.sizes if size < BULK):
        found = json.loads(bench.helper("many_campaigns", bench.campaign(bench.rule_sets[0], size)))
        for name, each in found.items():
            times = ratio(each["median"] / found["alone"]["median"], 2)
            milliseconds = (f"{each[kind] * 1000:.1f}" for kind in ("median", "slow"))
            rows.append([name, f"{size:,}", *milliseconds, times, f"{each['megabytes']:.0f}", f"{each['busy']:.0f}"])
    headings = ["", "entries", "median ms", "95th percentile", "times alone", "MB", "% of a core"]
    table("A player's hit from the internet", headings, rows)


def postgres(bench):
    rules = bench.rule_sets[0]
    found = [json.loads(bench.helper("server", bench.campaign(rules, size), bench.rounds)) for size in bench.sizes]
    rows = [[name, *(f"{each[name]:.2f}" for each in found)] for name in found[0]]
    table("On PostgreSQL", ["", *(f"{size:,}" for size in bench.sizes)], rows)


def peers(bench):
    """Plain-text ledgers reading as many two-line transactions, where they are installed."""
    rows = []
    for size in (size for size in bench.bulk_sizes if size <= BULK):
        days = [f"{2000 + index // 3360}-{index // 280 % 12 + 1:02}-{index // 10 % 28 + 1:02}" for index in range(size)]
        body = "".join(f'{day} * "hit"\n  Assets:Mira  -5 HP\n  Expenses:Damage\n\n' for day in days)
        opening = "1999-01-01 open Assets:Mira\n1999-01-01 open Expenses:Damage\n\n"
        for tool, words, text in (("bean-check", ["--no-cache"], opening + body), ("hledger", ["balance", "-f"], body)):
            if found := shutil.which(tool):
                (path := bench.scratch("peer.journal")).write_text(text)
                cost = once([found, *words, str(path)])
                rows.append([tool, f"{size:,}", f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}"])
    table("Yardsticks", ["tool", "transactions", "seconds", "peak MB"], rows)


PARTS = {
    part.__name__: part
    for part in (everyday, disputes, corrections, chains, replay, bulk, surfaces, internet, postgres, peers)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 10_000, BULK], help="smallest first")
    parser.add_argument("--rules", nargs="+", default=["zhmykh"])
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the campaigns between runs")
    arguments = parser.parse_args()
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        for part in arguments.parts:
            PARTS[part](Bench(folder.resolve(), arguments))


main()
