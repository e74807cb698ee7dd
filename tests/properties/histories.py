"""Seeded random histories, as the lines that a GM would type. Times cluster where the rules have their edges."""

from random import Random

from tests.properties.naive_lines import SPANS, spelled
from tests.properties.naive_rests import KINDS

OPTIONS = {
    "5e-2014": [],
    "e5e": [
        "bloodied-short",
        "bloodied-medium",
        "quick-short",
        "reduced-recovery",
        "table",
        "regain-first",
        "full-long-heal",
    ],
    "zhmykh": ["both-to-recover", "spend-on-long", "min-one-die"],
}
NAMES = ["Ada", "Bran", "Cora"]
NAMED_AFFLICTIONS = ["disease fever", "poison venom", "no-healing rot", "no-healing curse"]
REST_LENGTHS = {
    "breather": ["4m", "10m", "1h"],
    "short": ["5m", "30m", "59m", "2h", "8h", "9h"],
    "medium": ["7h", "8h", "10h", "12h"],
    "long": ["7h59m", "8h", "9h", "11h", "16h"],
    "full": ["2d", "3d"],
    "extended": ["5d", "6d", "7d"],
}


class Author:
    """Invents the next line, looking at a naive ledger only to aim at entries and characters that exist.

    `themes` may add `road`, `magic`, `spells` and `features` to the plain lines. The naive ledger moves no later
    times, so lines that change the past say `--keep-times` as long as `keeps_times` is set.
    """

    def __init__(self, seed, rules=None, themes=()):
        self.random, self.themes, self.groups = Random(seed), themes, []
        self.keeps_times = True
        self.rules = rules or self.pick(*OPTIONS, "e5e", "zhmykh")
        self.names = NAMES[: self.pick(1, 2, 2, 3)]
        self.backdating = self.pick(0, 0.15, 0.3)
        self.correcting = self.pick(0, 0.1, 0.25)

    def pick(self, *choices):
        return self.random.choice(choices)

    def maybe(self, chance, text):
        return f" {text}" if self.random.random() < chance else ""

    def number(self, most, least=1):
        return self.random.randint(least, most)

    def one(self):
        return self.pick(*self.names)

    def who(self):
        if self.groups and self.random.random() < 0.5:
            return self.pick(*self.groups)
        return self.pick("party", "party", self.one(), ",".join(self.random.sample(self.names, len(self.names))[:2]))

    def opening(self):
        options = [option for option in OPTIONS[self.rules] if self.random.random() < 0.25]
        if "table" in options and "reduced-recovery" in options:
            options.remove("table")
        line = f"new Test --rules {self.rules}" + "".join(f" --option {option}" for option in options)
        lines = [line + self.maybe(0.1, "--option no-sleep-saves"), *(self.join(name) for name in self.names)]
        return lines + ["join Mule --hp 19 --companion"] * ("road" in self.themes)

    def join(self, name):
        dice = self.pick("1d8", "3d6", "4d8", "5d10", "9d8", "3d10+2d6", "1d12+6d8")
        score = self.pick(3, 7, 10, 13, 14, 18)
        line = f"join {name} --hd {dice} --con {score} --hp {self.number(70, 15)}" + self.maybe(0.25, "--trance")
        return line + " --slots 4/3/3/2/1" * ("spells" in self.themes)

    def line(self, ledger):
        facts = [fact for fact in ledger.facts().values() if fact.kind != "join"]
        self.groups = list(ledger.world().groups()) if "road" in self.themes else []
        keep_times = " --keep-times" * self.keeps_times
        if facts and self.random.random() < self.correcting:
            return self.correction(ledger, facts) + self.maybe(0.7, "--yes") + keep_times
        if reaction := self.reaction(ledger, facts):
            return reaction
        line = self.pick(self.rest, self.rest, self.span, self.harm, self.other, *self.themed() * 3)()
        if facts and self.random.random() < self.backdating:
            line += f" {self.pick(self.place(facts), self.place(facts), '--meanwhile')}" + self.maybe(0.7, "--yes")
            return line + keep_times
        return line

    def reaction(self, ledger, facts):
        pc = self.pick(*ledger.world().characters.values())
        rests = [fact.number for fact in facts if fact.kind == "rest"]
        lines = [None, None]
        if pc.life == "dead":
            lines += [f"revive {pc.name}" + self.maybe(0.5, "--hp 9")] * 3
        if pc.life == "dying":
            lines += [f"deathsave {pc.name} {self.pick(1, 9, 10, 15, 20)}", f"stabilize {pc.name}"]
        if pc.left_at is not None:
            lines += [f"join {pc.name}"] * 2
        if pc.saves:
            lines += [f"save {pc.name} {self.pick('pass', 'fail', 9, 10, 14, 15)}" + self.maybe(0.7, "--yes")] * 2
        if rests and (facts[-1].kind in ("rest", "spend") or self.random.random() < 0.1):
            dice = [self.pick("1", "3", "6", f"d{self.pick(*pc.dice)}:4") for _ in range(self.pick(1, 1, 2, 3))]
            wound = self.maybe(0.4 * bool(pc.wounds), "wound")
            lines += [f"spend {pc.name}{wound} {' '.join(dice)}" + self.maybe(0.2, f"--rest {self.pick(*rests)}")] * 2
        if pc.abilities:
            lines += [f"use {pc.name} {self.pick(*pc.abilities)}"]
        if "magic" in self.themes:
            lines += [None] * 2 + [f"regain {pc.name} {name}" for name in list(pc.abilities)[:1]]
            lines += [f"end {pc.name} {effect.name}" for effect in pc.effects[:1]]
            lines += [f"damage {pc.name} {pc.hp + self.pick(0, 5, pc.max_hp)}"] * bool(pc.effects)
            save = self.pick("pass", "fail", "1 --bonus 9", "8 --bonus 2", "20 --bonus -11", "12 --bonus -3")
            lines += [f"deathsave {pc.name} {save}"] * (pc.life == "dying")
        if spell := pc.concentrating:
            lines += [f"end {pc.name} {spell}", f"damage {pc.name} {pc.hp}", f"effect {pc.name} {self.condition()}"]
        if "features" in self.themes and pc.abilities:
            ability = self.pick(*pc.abilities)
            lines += [f"regain {pc.name} {ability} {self.number(3)}" + self.maybe(0.6, "--extra")]
            lines += [f"use {pc.name} {ability} --heals {self.number(12)}" + self.maybe(0.5, f"--on {self.one()}")]
        if "spells" in self.themes and facts and facts[-1].kind in ("cast", "effect"):
            rests = {"catnap": "short --for 10m", "tiny-hut": "long --unsafe", "magnificent-mansion": "long --unsafe"}
            lines += [f"rest {terms}" for name, terms in rests.items() if pc.having(name)] * 6
        return self.pick(*lines)

    def provisions(self, chance):
        food, water = self.pick(0, 0, 0, 0.5, 1), self.pick(0, 0, 1, 2, 4, 7, 8)
        return self.maybe(chance, f"--food {food}") + self.maybe(chance, f"--water {water}")

    def rest(self):
        kind = self.pick(*KINDS[self.rules], "short", "long")
        line = f"rest {kind} {self.who()}" + self.maybe(0.25, f"--for {self.pick(*REST_LENGTHS[kind])}")
        if kind not in ("breather", "short"):
            line += self.provisions(0.3) + self.maybe(0.2, "--unsafe")
            line += self.maybe(0.2, f"--watch {self.one()}={self.pick('2h', '2h1m', '3h', '4h', '5h', '6h')}")
            line += self.maybe(0.2, f"--{'tended' if self.rules == 'e5e' else 'in-armor'} {self.one()}")
        return line + (self.maybe(0.2, "--when-ready") or self.maybe(0.07, "--force because"))

    def span(self):
        who = self.who()
        return self.pick(
            f"wait {who} {self.pick('1m', '1h', '4h', '8h', '13h', '15h', '16h', '23h')}",
            f"wait {who} {self.pick('12h', '14h', '16h')}",
            f"sleep {who} {self.pick('2h59m', '3h', '4h', '5h59m', '6h')}",
            f"awake {who} {self.pick('1h', '3h', '20h')}",
            f"awake {who} {self.pick('24h', '30h', '48h', '73h')}" + self.provisions(0.4),
            f"exert {who} {self.pick('1m', '30m', '59m', '1h', '3h')}"
            + self.maybe(0.4, self.pick("--fight", "--spell")),
            f"downtime {who} {self.pick(1, 2, 6)}d" + self.provisions(0.3) + self.maybe(0.3, "--unsafe"),
        )

    def harm(self):
        who = self.who()
        return self.pick(
            f"damage {who} {self.number(12)}" + self.maybe(0.5, f"--type {self.pick('fire', 'cold')}"),
            f"damage {who} {self.number(30)}" + self.maybe(0.3, f"--half {self.one()}"),
            f"damage {self.one()} {self.number(50)}" + self.maybe(0.3, "--crit"),
            f"afflict {who} exhaustion {self.pick(1, 1, 2, 4)}",
            f"afflict {who} drain {self.number(6)}" + self.maybe(0.4, "--lasting"),
            f"afflict {who} {self.pick('wound 2', 'injury ribs --days 2', *NAMED_AFFLICTIONS)}",
            f"set {who} " + self.pick("hd=0", "hd=0 hp=1", "hd=1", "hp=0", "hp=3", "exhaustion=1", "temp_hp=4"),
        )

    def other(self):
        who, one = self.who(), self.one()
        return self.pick(
            f"heal {who} {self.number(20)}",
            f"temp {who} {self.number(9)}" + self.maybe(0.3, "--replace"),
            f"meal {who}" + self.provisions(0.5),
            f"meal {who}" + self.provisions(0.5),
            f"cure {who} {self.pick('exhaustion', 'wound', 'drain', 'injury ribs', *NAMED_AFFLICTIONS)}",
            f"ability {who} {self.pick('Rage --uses 2 --per long', 'Ki --uses 1 --per short')}",
            f"sheet {one} " + self.pick(f"--hp {self.number(80, 15)}", "--hd 6d8+2d6", f"--con {self.number(20, 4)}"),
            f"sheet {one} --{self.pick('resist', 'immune', 'vulnerable')} {self.pick('all', 'all', 'fire', 'none')}",
            self.pick(f"claim {one} exhaustion=0", f"leave {one}", "note rain", f"save {one} pass"),
        )

    def themed(self):
        return [getattr(self, theme) for theme in self.themes]

    def place_line(self):
        line = f"place {self.pick('safe', 'wild', 'wild')} {self.who()}" + self.maybe(0.3, "--board")
        line += self.maybe(0.3, f"--watch {self.one()}={self.pick('2h', '3h', '5h')}")
        return line + self.maybe(0.3, f"--in-armor {self.one()}")

    def road(self):
        who, weather = self.who(), f"--exposed {self.pick('cold', 'heat')}"
        supply, amount = self.pick("food", "food", "water", "kits"), self.pick(3, 12, 90, "+6", "+40", "-2", "none")
        terms = self.pick("--safe", f"--healer {self.one()}", f"--watch {self.one()}=0m", "--tended party")
        return self.pick(
            self.place_line(),
            self.place_line(),
            f"split {self.pick('scouts', 'scouts', 'guards')} {self.pick(self.one(), 'Mule', 'Ada,Mule')}",
            "regroup" if self.groups else "join Dara --hd 4d6 --con 12 --hp 22",
            f"stock --{supply} {amount}",
            f"meal {who}" + self.maybe(0.4, "--free"),
            f"exert {who} {self.pick('4h30m', '5h', '8h', '9h', '10h')} --march",
            f"{self.pick('wait', 'exert')} {who} {self.pick('30m', '90m', '2h')} {weather}",
            f"rest long {who} --when-ready {terms}",
            f"downtime {who} {self.pick(2, 3)}d",
            f"damage Mule {self.number(25)}",
        )

    def magic(self):
        who, amount = self.who(), self.number(20)
        lasting = self.pick("--for 2h", "--for 9h", "--until short", "--until long", "--until ended")
        with_amount = self.pick("aid", "heroes-feast", "harm", "false-life", "polymorph", "wild-shape", "animal-shapes")
        plain = self.pick("aid", "rage", "frenzy", "warding-bond", "chill-touch", "periapt-of-wound-closure")
        ability = self.pick("Rage --uses 2 --per long", "Wand --uses 2 --per dawn", "Wish --uses 1 --per never")
        return self.pick(
            f"effect {who} {with_amount} {amount}" + self.maybe(0.3, lasting),
            f"effect {who} {with_amount} {amount}" + self.maybe(0.3, lasting),
            f"effect {who} {plain}" + self.maybe(0.4, lasting),
            f"effect {who} {self.pick('death-ward', 'relentless-endurance', 'amulet-of-health')}",
            f"effect {who} boon --max {self.pick(4, 9, -5, -99)} {lasting}" + self.maybe(0.4, "--resist cold"),
            f"damage {who} {amount} {self.pick('slashing', 'fire')} {self.number(15)} {self.pick('poison', 'cold')}",
            f"ability {who} {self.pick(ability, 'Wind --uses 3 --per long --short-gives 1')}",
            f"sheet {who} {self.pick('--slots 2/1', '--slots 4/3', '--hp +5', '--hp -4')}",
            f"spend {self.one()} {self.pick('3', '1 5')} --no-rest",
        )

    def condition(self):
        name = self.pick("stunned", "paralyzed", "petrified", "unconscious", "prone", "blinded")
        return name + self.maybe(0.7, f"--for {self.pick('1m', '1h', '9h')}")

    def spells(self):
        amount, on = self.number(20), self.maybe(0.7, f"--on {self.pick('party', self.one(), self.one())}")
        spell = self.pick(
            f"{self.pick('cure-wounds', 'healing-word', 'mass-healing-word')} {amount}",
            self.pick("aid", "death-ward", "warding-bond", f"polymorph {amount}"),
            self.pick("bless", "hex", "hex", "suggestion"),
            f"protection-from-energy --resist {self.pick('fire', 'cold')}",
            self.pick("catnap", "tiny-hut"),
        )
        cast = f"cast {self.one()} {spell}{on}" + self.maybe(0.4, f"--slot {self.pick(4, 5, 'none')}")
        unknown = f"cast {self.one()} glass-rain --slot {self.number(5)}"
        return self.pick(
            *[cast] * 6,
            unknown + self.maybe(0.6, f"--concentration --for 3h --resist fire{on}"),
            f"effect {self.one()} {self.pick(self.condition(), self.condition(), 'rage', 'magnificent-mansion')}",
        )

    def features(self):
        who, amount = self.who(), self.number(14)
        regeneration = self.pick("ring-of-regeneration", "ring-of-regeneration", "ioun-stone-of-regeneration")
        return self.pick(
            f"effect {who} {self.pick('tough', 'durable', 'heavy-armor-master', 'heavy-armor-master')}",
            f"effect {who} {self.pick(f'arcane-ward {amount}', f'wild-shape {amount + 15}')}",
            f"effect {who} {regeneration}" + self.maybe(0.4, f"--for {self.pick('35m', '1h', '9h')}"),
            f"damage {who} {amount} {self.pick('slashing', 'piercing')}" + self.maybe(0.3, "--drain"),
            f"damage {who} {amount} piercing {self.number(8)} {self.pick('necrotic', 'necrotic', 'fire')} --drain",
            f"sheet {self.one()} --resist {self.pick('necrotic', 'slashing', 'necrotic,piercing')}",
            f"ability {who} Wand --uses 3 --per dawn --gives {self.pick('1', '2', '1d3')}",
            f"afflict {who} exhaustion {self.pick(1, 1, 2)} --for {self.pick('1h', '8h', '30h')}",
            f"wait {self.pick('10m', '25m', '1h')}",
        )

    def time(self, facts):
        fact = self.pick(*facts[-6:], *(fact for fact in facts[-12:] if fact.kind == "rest"))
        inside = self.number(fact.end, fact.start)
        return spelled(max(8 * 60, self.pick(fact.start, fact.end, fact.end - 60, fact.end - 480, inside, inside)))

    def place(self, facts):
        anchor = self.pick(*[fact for fact in facts if fact.kind != "spend"][-8:]).number
        return self.pick(
            f"--at '{self.time(facts)}'", f"--at '{self.time(facts)}'", f"--after {anchor}", f"--before {anchor}"
        )

    def correction(self, ledger, facts):
        # Someone taken out of an entry may be put back by an amendment, so those entries are tried more often.
        narrowed = [fact for fact in facts if any(ledger.taken_back(fact.number, name) for name in self.names)]
        fact = self.pick(*facts[-10:], *narrowed[-1:] * 8)
        number = fact.number
        undone = [target for targets in ledger.undone.values() for target, _ in targets]
        shift = f"--{self.pick('earlier', 'later')} {self.pick('1m', '1h', '7h', '1d')}"
        lines = [f"undo {number}", "redo", f"redo {self.pick(number, *sorted(undone))}"]
        lines += ["undo"] if ledger.entries[-1].kind != "join" else []
        if len(fact.who) > 1:
            lines += [f"undo {number} --only {self.pick(*fact.who)}"] * 2
        if fact.kind not in ("spend", "save"):
            retyped = self.rest() if fact.kind == "rest" else self.span() if fact.kind in SPANS else self.harm()
            retyped = self.place_line() if fact.kind == "place" else self.magic() if fact.kind == "effect" else retyped
            retyped = self.spells() if fact.kind == "cast" else retyped
            lines += [f"amend {number} {retyped.replace(' --when-ready', '')}"] * 2
            lines += [f"move {number} {self.place(facts)}", f"move {number} {shift}"]
            lines += [f"move {number}..{facts[-1].number} {shift}"]
        return self.pick(*lines)
