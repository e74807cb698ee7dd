"""A slow, plain model of the ledger, written from the rules alone: placing, refusing and correcting entries."""

from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from math import inf

from tests.properties.naive_character import DAY, HOUR
from tests.properties.naive_lines import FOR_NOBODY, ROUTINE, SPANS, duration, moment, parse, spelled
from tests.properties.naive_rests import LENGTHS, by_days
from tests.properties.naive_world import OTHERS, World

CORRECTIONS = {"undo", "redo", "amend", "move"}
ENDS_FIRST = {"rest", "sleep", "downtime"}


class Refusal(Exception):
    pass


class Ledger:
    """`undone` maps an undo's number to what it took back: (entry, None), or (entry, name) for --only."""

    def __init__(self, line):
        first = parse(line)
        self.rules, self.options = first.option("rules"), first.options.get("option", [])
        self.start = moment(first.option("start", default="day 1 08:00"), 0)
        self.entries = [replace(first, number=1, start=self.start, who=[])]
        self.undone, self.revisions = {}, {}

    def taken_back(self, number, name=None):
        return any(self.in_force(undo, number, name) for undo in self.undone)

    def in_force(self, undo, number, name):
        """A later amendment that names someone brings them back."""
        return (number, name) in self.undone[undo] and not any(
            by > undo and name in changes.get(number, {}).get("who", ()) and not self.taken_back(by)
            for by, changes in self.revisions.items()
        )

    def revised(self, fact):
        for number, changes in self.revisions.items():
            if fact.number in changes and not self.taken_back(number):
                fact = replace(fact, **changes[fact.number])
        names = {name for targets in self.undone.values() for number, name in targets if number == fact.number}
        left_out = tuple(name for name in names if self.taken_back(fact.number, name))
        remaining = [name for name in fact.who if name not in left_out]
        return replace(fact, who=remaining, left_out=left_out) if remaining or not fact.who else None

    def facts(self):
        recorded = [fact for fact in self.entries[1:] if fact.kind not in CORRECTIONS]
        facts = {fact.number: self.revised(fact) for fact in recorded if not self.taken_back(fact.number)}
        facts = {number: fact for number, fact in facts.items() if fact}
        for spend in [fact for fact in facts.values() if fact.kind == "spend"]:
            if spend.rest not in facts or self.taken_back(spend.rest, spend.who[0]):
                del facts[spend.number]
            else:
                spend.start = facts[spend.rest].end
        return facts

    def now(self):
        return max([self.start] + [fact.end for fact in self.facts().values()])

    def world(self, minute=None, order=inf, without=0):
        facts = [fact for fact in self.facts().values() if without not in (fact.number, fact.rest or None)]
        return World(self.rules, self.options, facts, (self.now() if minute is None else minute, OTHERS, order))

    def status(self, minute=None):
        world = self.world(minute)
        characters = {name: world.sheet(pc, world.now) for name, pc in world.characters.items()}
        for name in characters if minute is None else ():
            if (own := self.time_of(name, world)) < world.now:
                then = self.world(own)
                characters[name] = then.sheet(then.characters[name], own)
        supplies = {supply: world.rests.stock.get(supply) for supply in ("food", "water", "kits")}
        return {"now": spelled(world.now), "entries": len(self.entries), "supplies": supplies, "characters": characters}

    def group_time(self, names, world):
        """Someone who is away is still of their group, and a newcomer is one of the others."""
        known = [world.characters[name] for name in names if name in world.characters]
        groups = {world.characters[name].group if name in world.characters else "others" for name in names}
        members = world.groups().get(groups.pop()) if len(groups) == 1 else None
        return max(world.split_at, *(pc.clock for pc in members + known)) if members else None

    def time_of(self, name, world):
        """The last of a named group to leave stays at the time when they left."""
        pc = world.characters[name]
        return self.group_time([name], world) or (world.now if pc.group == "others" else pc.clock)

    def problems(self):
        world = self.world()
        return sorted(world.failed | {(number, "") for number, _ in world.rests.went_short})

    def after(self, line):
        """The ledger with this line recorded. Raises Refusal."""
        changed, fact = deepcopy(self), parse(line)
        fact.number = len(self.entries) + 1
        fact.order = Fraction(fact.number)
        judged = getattr(changed, fact.kind)(fact, line) if fact.kind in CORRECTIONS else changed.place(fact)
        changed.entries.append(fact)
        was, world = self.world(), changed.world()
        void_before = fact.kind == "amend" and all(was.void(judged.number, name) for name in judged.who)
        if judged and judged.kind not in FOR_NOBODY | {"claim", "wait", "place"} and not judged.who:
            raise Refusal("there is no party")
        if judged and judged.who and not void_before and all(world.void(judged.number, name) for name in judged.who):
            raise Refusal("it counts for nobody")
        if fact.kind not in CORRECTIONS and any(number == fact.number for number, _ in world.rests.went_short):
            raise Refusal("it overdraws the stock")
        placed = fact.kind == "save" or {"at", "after", "before", "meanwhile"} & set(fact.options)
        later = [other for other in self.facts().values() if (other.start, other.order) > (fact.start, fact.order)]
        in_hindsight = fact.kind in CORRECTIONS or (placed and (later or fact.start < self.now()))
        living = [name for name, pc in was.characters.items() if pc.life != "dead" and name in world.characters]
        if in_hindsight and "yes" not in fact.options and any(world.characters[n].life == "dead" for n in living):
            raise Refusal("a death in hindsight")
        return changed

    def beside(self, fact, anchor, side):
        """Puts a fact right after (+1) or right before (-1) another."""
        minute = anchor.end if side > 0 else anchor.start
        fact.start = minute if side > 0 else minute - fact.length
        if fact.start < minute:
            return
        orders = [other.order for other in self.facts().values() if other.start == minute] + [anchor.order]
        pivot = min(orders) - 1 if side > 0 and anchor.kind in SPANS | {"spend"} else anchor.order
        beyond = [order for order in orders if (order - pivot) * side > 0]
        fact.order = (pivot + min(beyond, key=lambda order: abs(order - pivot), default=pivot + side)) / 2

    def place(self, fact):
        facts, now, world = self.facts(), self.now(), self.world()
        self.name_members(fact, self.world_at_place(fact, facts), world)
        if fact.kind == "spend":
            return self.place_spend(fact, {other.number: other for other in world.facts})
        if fact.kind == "save":
            pc = self.world().characters.get(fact.who[0])
            if not pc or not pc.saves or pc.saves[0][0] > self.time_of(pc.name, world):
                raise Refusal("no save is due")
            fact.start = pc.saves[0][0]
            return fact
        fact.start = now
        if "at" in fact.options:
            fact.start = moment(fact.option("at"), now)
        elif (fact.who and fact.kind in SPANS) or "meanwhile" in fact.options:
            named = [
                pc for name, pc in world.characters.items() if (pc.active if fact.who is None else name in fact.who)
            ]
            fact.start = max(max((pc.clock for pc in named), default=now), world.split_at or 0)
        elif fact.who:
            fact.start = self.group_time(fact.who, world) or now
        self.measure(fact)
        for option, side in (("after", 1), ("before", -1)):
            if option in fact.options:
                self.beside(fact, facts[fact.option(option, int)], side)
        self.complete(fact)
        return fact

    def world_at_place(self, fact, facts):
        if "at" in fact.options:
            return self.world(moment(fact.option("at"), self.now()))
        for option, side in (("after", 1), ("before", -1)):
            if anchor := facts.get(fact.option(option, int)):
                return self.world(anchor.start, anchor.order + Fraction(side, 2**40))
        return self.world()

    def name_members(self, fact, then, today):
        """A group is as it was in that place, if it was there."""
        if members := (today.groups() | then.groups()).get(fact.who[0] if fact.who else ""):
            spares_companions = fact.who == ["others"] and fact.kind not in ROUTINE
            meant = [pc for pc in members if pc.active and not (spares_companions and pc.companion)]
            fact.who = [pc.name for pc in meant or members]

    def place_spend(self, fact, facts):
        mine = [other for other in facts.values() if fact.who[0] in other.who]
        rests = [other.number for other in mine if other.kind in ("rest", "downtime")]
        fact.rest = fact.option("rest", int, max(rests, default=0))
        since = [other for other in mine if other.number > fact.rest and other.kind in SPANS | {"damage"}]
        if fact.rest not in rests or (since and "rest" not in fact.options):
            raise Refusal("no rest to spend dice after")
        fact.start = facts[fact.rest].end
        for other in sorted((each for each in mine if each.start == fact.start), key=lambda each: each.order):
            if other.kind in ("damage", "set"):
                break
            if other.kind == "effect" and other.words[0] in ("periapt-of-wound-closure", "durable"):
                fact.follows = fact.follows if {"for", "until"} & set(other.options) else other.order
        return fact

    def measure(self, fact):
        if fact.kind == "rest":
            fact.length = fact.option("for", duration, LENGTHS[fact.words[0]])
        elif fact.kind in SPANS and ":" in fact.words[0]:
            fact.length = moment(fact.words[0], fact.start) + DAY - fact.start
        elif fact.kind in SPANS:
            fact.length = duration(fact.words[0])
        if fact.kind == "wait" and fact.length >= DAY:
            raise Refusal("too long a wait")

    def complete(self, fact):
        """Works out who the party is, waits until ready, and sleeps in."""
        world = self.world(fact.start, fact.order, without=fact.number)
        if fact.who is None:
            fact.who = [name for name, pc in world.characters.items() if pc.active and (fact.party or not pc.companion)]
            fact.party &= bool(fact.who) or fact.kind == "place"
        if fact.targets == ["party"] and fact.who:
            fact.targets, fact.who = fact.who, list(dict.fromkeys([fact.actor, *fact.who]))
        if fact.kind != "rest":
            return
        kind, named = fact.words[0], [world.characters[name] for name in fact.who if name in world.characters]
        if "when-ready" in fact.options:
            length = DAY if by_days(fact) else fact.length
            fact.start = max([fact.start] + [world.rests.ready(pc, kind, fact.start, length) or 0 for pc in named])
        if fact.length == 8 * HOUR and not {"for", "before", "force"} & set(fact.options):
            fact.length += max(
                range(3 * HOUR + 1),
                key=lambda extra: sum(world.rests.left(pc, kind, fact.end + extra) != 0 for pc in named),
            )

    def undo(self, fact, line):
        facts = self.facts()
        standing = [*facts, *(number for number in self.revisions if not self.taken_back(number))]
        targets = [int(word) for word in fact.words] or [max(standing, default=1)]
        if not set(targets) <= set(standing):
            raise Refusal("nothing to undo")
        names = fact.option("only", lambda text: text.split(","), [None])
        self.undone[fact.number] = {(target, name) for target in targets for name in names}

    def redo(self, fact, line):
        standing = {n: [target for target in each if self.in_force(n, *target)] for n, each in self.undone.items()}
        undos = [number for number, targets in standing.items() if targets]
        wanted = {int(word) for word in fact.words}
        if not undos or (wanted and not any(target in wanted for number in undos for target, _ in standing[number])):
            raise Refusal("nothing to redo")
        for number in undos if wanted else undos[-1:]:
            self.undone[number] = {target for target in self.undone[number] if wanted and target[0] not in wanted}

    def amend(self, fact, line):
        _, number, retyped = line.split(" ", 2)
        old = self.facts()[int(number)]
        new = replace(parse(retyped), number=old.number, start=old.start, order=old.order, rest=old.rest)
        self.name_members(new, self.world(old.start, old.order - Fraction(1, 2**40)), self.world())
        self.measure(new)
        self.complete(new)
        fields = ("kind", "who", "words", "options", "length", "dice", "party", "actor", "targets")
        self.revisions[fact.number] = {old.number: {name: getattr(new, name) for name in fields}}
        return new

    def move(self, fact, line):
        first, _, last = fact.words[0].partition("..")
        facts = self.facts()
        moved = [f for n, f in facts.items() if int(first) <= n <= int(last or first) and f.kind != "spend"]
        shift = fact.option("later", duration, 0) - fact.option("earlier", duration, 0)
        if "at" in fact.options:
            shift = moment(fact.option("at"), self.now()) - min(other.start for other in moved)
        for other in moved:
            other.start += shift
            for option, side in (("after", 1), ("before", -1)):
                if option in fact.options:
                    self.beside(other, facts[fact.option(option, int)], side)
        self.revisions[fact.number] = {other.number: {"start": other.start, "order": other.order} for other in moved}
