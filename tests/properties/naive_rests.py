"""The naive model's rests and meals, with each rule set's table written out as code."""

from dataclasses import dataclass

from tests.properties.naive_character import DAY, HOUR
from tests.properties.naive_effects import SHELTERS
from tests.properties.naive_lines import duration

LENGTHS = {"breather": 5, "short": HOUR, "medium": 8 * HOUR, "long": 8 * HOUR, "full": DAY, "extended": 5 * DAY}
KINDS = {
    "5e-2014": ["short", "long"],
    "e5e": ["short", "medium", "long", "extended"],
    "zhmykh": ["breather", "short", "long", "full"],
}
ANY = 1000


@dataclass
class Allowance:
    """The dice that a rest which counted lets someone spend."""

    dice: int = 0
    spare: int = 0
    ceiling: int | None = None


def by_days(fact):
    return fact.kind == "downtime" or (fact.kind == "rest" and fact.words[0] in ("full", "extended"))


def watches(fact):
    return {name: duration(length) for name, length in (watch.split("=") for watch in fact.options.get("watch", ()))}


def stretches(fact):
    if by_days(fact) or fact.kind == "awake":
        return [(start, start + DAY) for start in range(fact.start, fact.end - DAY + 1, DAY)]
    return [(fact.start, fact.end)]


class Rests:
    def __init__(self, rules, options, facts, characters):
        self.characters, self.healers = characters, []
        self.rules, self.options, self.facts = rules, options, facts
        self.unbroken_days, self.convalesced, self.strains = {}, set(), []
        # By (entry, name): their place as it began, and the spare dice of its earlier nights.
        self.places, self.spare_dice = {}, {}
        self.spells, self.stock, self.went_short = [], {}, set()

    def place(self, pc, fact):
        return self.places.get((fact.number, pc.name)) or {}

    def unsafe(self, pc, fact):
        return "unsafe" in fact.options or ("safe" not in fact.options and self.place(pc, fact).get("wild"))

    def armored(self, pc, fact):
        return fact.marks("in-armor", pc.name) or self.place(pc, fact).get("armor")

    def draw(self, pc, fact, supply, amount):
        is_fed = supply != "kits" and ("free" in fact.options or self.place(pc, fact).get("board"))
        if supply in self.stock and not pc.companion and not is_fed:
            if amount > self.stock[supply]:
                self.went_short.add((fact.number, supply))
            self.stock[supply] = max(0, self.stock[supply] - amount)

    def find_healers(self, fact, end):
        """Of those named for the night that is ending, the ones who can tend."""
        named = (pc for pc in self.characters.values() if fact.marks("healer", pc.name))
        opens = max(fact.start, end - 8 * HOUR)
        self.healers = [pc for pc in named if pc.active and pc.hp and (pc.hp_at(opens) or pc.hp_history[0][0] > opens)]

    def is_overnight(self, fact):
        if fact.kind != "rest":
            return fact.kind == "downtime"
        return LENGTHS[fact.words[0]] >= 8 * HOUR or (self.rules == "e5e" and fact.length >= 8 * HOUR)

    def limit(self, pc, kind):
        """How many in 24 hours, and the ends of the rests that used it."""
        if kind in ("breather", "extended") or (kind == "short" and self.rules != "zhmykh"):
            return None, []
        shared = ("medium", "long") if kind in ("medium", "long") else (kind,)
        return 2 if kind == "short" else 1, [end for counted, end in pc.rests if counted in shared]

    def left(self, pc, kind, end):
        if kind == "short" and self.rules == "e5e":
            return max(0, 2 - sum(counted == "short" and at > pc.renewed_at for counted, at in pc.rests))
        most, ends = self.limit(pc, kind)
        return most and max(0, most - sum(end - earlier < DAY for earlier in ends))

    def ready(self, pc, kind, now, length):
        starts = [now] + [end + DAY - length for _, end in pc.rests if end + DAY - length > now]
        return next((start for start in starts if self.left(pc, kind, start + length) != 0), None)

    def overlaps(self, pc, kind, start, end):
        mine = [fact for fact in self.facts if fact.kind == kind and pc.name in fact.who]
        if kind == "damage":
            return [(fact, 0) for fact in mine if start < fact.start < end]
        return [(fact, shared) for fact in mine if (shared := min(end, fact.end) - max(start, fact.start)) > 0]

    def strain(self, pc, start, end):
        """Minutes of exertion, and whether there was a fight or a spell."""
        exertions = self.overlaps(pc, "exert", start, end)
        violent = any({"fight", "spell"} & set(fact.options) for fact, _ in exertions)
        violent |= any(name == pc.name and start < minute < end for name, minute in self.spells)
        return sum(minutes for _, minutes in exertions), violent or bool(self.overlaps(pc, "damage", start, end))

    def follows_strain(self, pc, end):
        rested = pc.rests[-1][1] if pc.rests else 0
        return any(fact.start < end and max(fact.start, fact.end - 1) >= rested for fact in self.strains)

    def watch(self, pc, fact, start, end):
        awake = sum(minutes for _, minutes in self.overlaps(pc, "awake", start, end))
        return awake + watches(fact).get(pc.name, self.place(pc, fact).get("watch", 0))

    def qualifies(self, pc, fact, kind, start, end):
        if "force" in fact.options and (fact.words[0] != "short" or kind == "short"):
            return True
        recent_short = any(counted == "short" and end - at < DAY for counted, at in pc.rests)
        quick = kind == "short" and "quick-short" in self.options and not recent_short
        length = 5 if quick else LENGTHS[kind]
        if kind == "short" and pc.had_throughout(["catnap"], start, 10):
            length = min(length, 10)
        opens = end - length
        exerted, violent = self.strain(pc, opens, end)
        needs_hp = kind in ("medium", "long") or (self.rules == "zhmykh" and kind != "full")
        needs_safety = kind == "full" or (kind == "long" and self.rules == "e5e")
        allowed_watch = (4 if pc.trance else 2) * HOUR + opens - start
        return not (
            opens < start
            or any(earlier > opens for _, earlier in pc.rests)
            or self.left(pc, kind, end) == 0
            or (needs_hp and not pc.hp_at(opens))
            or (needs_safety and self.unsafe(pc, fact) and not pc.had_throughout(SHELTERS, start, length))
            or (kind == "full" and self.armored(pc, fact))
            or (kind == "breather" and not self.follows_strain(pc, end))
            or (length <= HOUR and (exerted or violent))
            or exerted >= HOUR
            or (violent and kind == "long" and self.rules == "e5e")
            or (length > HOUR and self.watch(pc, fact, start, end) > allowed_watch)
        )

    def candidates(self, fact):
        asked = fact.words[0] if fact.kind == "rest" else "full" if self.rules == "zhmykh" else "long"
        if self.rules == "e5e" and asked == "short" and fact.length >= 8 * HOUR:
            return ["long", "medium", "short"]
        if self.rules == "e5e" and asked in ("long", "extended"):
            return ["long", "medium"]
        return ["full", "long"] if asked == "full" else [asked]

    def provisions(self, pc, fact, end, consume):
        meals = [meal for meal in pc.meals if meal[0] >= end - DAY]
        food, water = sum(meal[1] for meal in meals), sum(meal[2] for meal in meals)
        rations = fact.option("food", float, max(0, 1 - food))
        pints = fact.option("water", float, max(0, self.water_need - water))
        if consume:
            pc.meals = []
            self.draw(pc, fact, "food", rations)
            self.draw(pc, fact, "water", pints)
        return food + rations, water + pints

    @property
    def water_need(self):
        return 2 if self.rules == "zhmykh" else 8

    def reckon(self, pc, fact, end, counts):
        """The day's food and water, after thirst and hunger have had their due."""
        reckoned = self.rules != "zhmykh" and end - pc.reckoned_at >= 16 * HOUR
        food, water = self.provisions(pc, fact, end, counts or reckoned)
        if reckoned:
            pc.reckoned_at = end
            if water < 4:
                self.parch(pc)
            elif water < 8 and pc.life != "dead":
                pc.saves.append((end, 15, "thirst"))
            pc.hungry_days = 0 if food >= 1 else pc.hungry_days + (0.5 if food >= 0.5 else 1)
            if pc.hungry_days > max(1, 3 + pc.con):
                pc.tire(1)
                pc.starved = True
            if food >= 1 and water >= 8:
                pc.starved = False
        return food, water

    def parch(self, pc):
        pc.tire(2 if pc.exhaustion else 1)
        pc.starved = True

    def end_day_awake(self, pc, fact, end):
        food, water = self.reckon(pc, fact, end, counts=self.rules == "zhmykh")
        if self.rules == "zhmykh" and food < 1 and water < 1:
            pc.tire(1)

    def end_rest(self, pc, fact, start, end):
        """Judges one rest, or one day of it. Returns the allowance, or None if it does not count."""
        kind = next((kind for kind in self.candidates(fact) if self.qualifies(pc, fact, kind, start, end)), None)
        food = water = 0
        if self.is_overnight(fact) and (fact.words[0] != "short" or kind in ("medium", "long")):
            pc.marched = 0
            pc.sleep(end - start - self.watch(pc, fact, start, end), end)
            food, water = self.reckon(pc, fact, end, kind is not None)
            if self.rules == "zhmykh" and not kind and food < 1 and water < 1:
                pc.tire(1)
        allowance, regained = None, 0
        if kind:
            pc.rests.append((kind, end))
            pc.tire(self.exhaustion_change(pc, fact, kind, food, water))
            allowance, regained = self.recover(pc, fact, kind) if pc.life != "dead" else (Allowance(), 0)
        if fact.words[0] == "extended" and pc.life != "dead":
            allowance = self.end_extended_day(pc, fact, start, end, allowance, regained)
        ailing = any(ailment in ("disease", "poison") for ailment, _ in pc.afflictions)
        if ailing and end == fact.end and (fact.number, pc.name) in self.convalesced:
            pc.advantage_until = end + DAY
        return allowance

    def with_spare_dice_kept(self, pc, fact, allowance):
        kept, allowance = self.spare_dice.get((fact.number, pc.name), 0), allowance or Allowance()
        self.spare_dice[fact.number, pc.name] = kept + allowance.spare
        return Allowance(allowance.dice + kept, allowance.spare + kept, allowance.ceiling)

    def exhaustion_change(self, pc, fact, kind, food, water):
        if self.rules != "zhmykh":
            return -1 if kind == "long" and food > 0 and water > 0 and not pc.starved else 0
        if kind == "short":
            return -1 if pc.exhaustion == 1 else 0
        if kind == "long":
            had = (food >= 1) + (water >= 1)
            needed = 2 if "both-to-recover" in self.options else 1
            return 1 if not had else -1 if had >= needed and not self.armored(pc, fact) else 0
        if kind == "full":
            return 1 if water < 2 else 0 if food < 1 else -2 if pc.exhaustion == 2 else -1
        return 0

    def figures(self, pc, kind, tended):
        """HP, dice back, and dice to spend."""
        level, con, has = pc.level, pc.con, self.options.__contains__
        half = level // 2
        if self.rules == "5e-2014":
            return {"short": (0, 0, ANY), "long": (ANY, max(1, half), 0)}[kind]
        if self.rules == "zhmykh":
            return {
                "breather": (0, 0, 1),
                "short": (0, 0, max(1, 1 + con)),
                "long": (0, max(half, has("min-one-die")), ANY if has("spend-on-long") else "spare"),
                "full": (ANY, level - sum(pc.dice_left.values()), 0),
            }[kind]
        if kind == "short":
            return 0, 0, 1 if has("table") else ANY
        if kind == "medium" and has("table"):
            return max(0, level + con), 1, ANY
        if kind == "medium":
            return level - half, max(1, half) if tended else int(level >= 5), ANY
        dice = max(1, half) if tended else level // 4
        if has("reduced-recovery"):
            dice = min(1 + con, half)
        if has("table"):
            dice = 1 + con
        return ANY if has("full-long-heal") else max(level + con, level - half), max(0, dice), ANY

    def regain_dice(self, pc, count):
        spare = pc.regain_dice(count)
        return 0 if "regain-first" in self.options else spare

    def gains_by_tending(self, pc, kind):
        (hp, plain, _), (_, tended, _) = (self.figures(pc, kind, care) for care in (False, True))
        pool = pc.form or pc
        uses_spares = "regain-first" not in self.options and (pc.wounds or (pc.heals and pool.hp + hp < pool.max_hp))
        return tended > plain and (uses_spares or plain < pc.level - sum(pc.dice_left.values()))

    def recover(self, pc, fact, kind):
        is_night = LENGTHS[kind] >= 8 * HOUR
        if kind in ("long", "full"):
            pc.drain = (pc.form or pc).drain = 0
        pc.end(each for each in pc.effects if each.rest == kind or (is_night and each.rest in ("short", "long")))
        if pc.life == "dead":
            return Allowance(), 0
        if is_night:
            pc.temp_hp, pc.has_napped = 0, False
            for effect in pc.effects:
                effect.spent = False
        pool = pc.form or pc
        ceiling = pool.max_hp // 2 if f"bloodied-{kind}" in self.options and pool.hp * 2 <= pool.max_hp else None
        tended = fact.marks("tended", pc.name) or ("healer" in fact.options and "tended" not in fact.options)
        tended &= "healer" not in fact.options or any(healer.group == pc.group for healer in self.healers)
        if tended := tended and self.gains_by_tending(pc, kind):
            self.draw(pc, fact, "kits", 1)
        hp, dice, spendable = self.figures(pc, kind, tended)
        pc.heal(hp, ceiling)
        spare = self.regain_dice(pc, dice)
        pc.abilities = {name: each for name, each in pc.abilities.items() if each["uses"] or not is_night}
        for ability in pc.abilities.values():
            if is_night:
                returns = ability["per"] in ("short", "long")
                ability["left"] = ability["uses"] if returns else min(ability["uses"], ability["left"])
            elif kind == "short" and ability["left"] < ability["uses"]:
                back = ability["uses"] if ability["per"] == "short" else ability["short_gives"]
                ability["left"] = min(ability["uses"], ability["left"] + back)
        if kind == "full":
            pc.wounds = 0
            pc.injuries = {name: days and days - 1 for name, days in pc.injuries.items() if days != 1}
        return Allowance(spare if spendable == "spare" else spendable, spare, ceiling), dice

    def end_extended_day(self, pc, fact, start, end, allowance, regained):
        days = self.unbroken_days.setdefault((fact.number, pc.name), [])
        days.append(regained)
        opens = end - len(days) * DAY
        unsafe = self.unsafe(pc, fact) and not pc.had_throughout(SHELTERS, start, DAY)
        out_of_bed = unsafe or self.watch(pc, fact, start, end)
        if "force" not in fact.options and (out_of_bed or any(self.strain(pc, opens, end))):
            days[:] = [] if out_of_bed or any(self.strain(pc, start, end)) else [regained]
        if len(days) < 5:
            return allowance
        pc.exhaustion = pc.temp_hp = pc.hungry_days = pc.drain = pc.lasting_drain = 0
        pc.starved, pc.saves, pc.passing_exhaustion = False, [], []
        for oldest in [affliction for affliction in pc.afflictions if affliction[0] == "no-healing"][:1]:
            pc.afflictions.remove(oldest)
        pc.heal(max(5 + 5 * pc.con, pc.score))
        spare = self.regain_dice(pc, max(0, -(-pc.level // 4) - sum(days)))
        self.convalesced.add((fact.number, pc.name))
        days.clear()
        return Allowance(ANY, spare + (allowance.spare if allowance else 0))
