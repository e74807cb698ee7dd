"""The naive model's replay: every standing fact, in game order, from the very start."""

from fractions import Fraction
from functools import partial
from itertools import count

from tests.properties.naive_character import DAY, HOUR, Character
from tests.properties.naive_effects import (
    ABJURATIONS,
    FORMS,
    GAINS,
    HEALING_SPELLS,
    INCAPACITATING,
    RAGES,
    SPELL_LEVELS,
    effect_of,
    needs_concentration,
)
from tests.properties.naive_lines import SPANS, duration, pools, spelled
from tests.properties.naive_rests import KINDS, LENGTHS, Allowance, Rests, stretches, watches

GAINING, EFFECTS_END, WAKING, RESTS_END, DAYS_AWAKE_END, OTHERS = range(6)
ABOUT_THE_SHEET = {"revive", "claim", "leave", "sheet", "end", "place"}


class World:
    """`failed` and `counted` hold (entry, name). With `until`, the replay stops at that (minute, phase, order)."""

    def __init__(self, rules, options, facts, until):
        self.characters = {}
        self.rests = Rests(rules, options, facts, self.characters)
        self.rules, self.options, self.facts = rules, options, facts
        self.allowances, self.failed, self.counted = {}, set(), set()
        self.now, self.hours, self.split_at, self.last_place = until[0], [], None, None
        for fact in facts:
            fact.who = [] if fact.party else fact.who
        for position, fact, stretch in sorted(self.moments(), key=lambda found: found[0]):
            if position <= until:
                self.pass_time(*position[:2])
                if stretch is None:
                    self.begin(fact)
                else:
                    self.rests.find_healers(fact, stretch[1])
                reached = self.act(fact) if fact.actor else None
                for name in fact.who if stretch or fact.kind not in ("rest", "downtime") else ():
                    done = self.happen(fact, name, stretch) if reached is None else name in reached
                    if done is False and stretch and fact.kind in ("sleep", "awake"):
                        continue
                    (self.failed if done is False else self.counted).add((fact.number, name))
                    self.note_hp(position[0])
        self.pass_time(*until[:2])

    def void(self, number, name):
        is_claim = any(fact.number == number and fact.kind == "claim" for fact in self.facts)
        return (number, name) in self.failed - self.counted and not (is_claim and name in self.characters)

    def moments(self):
        by_number = {fact.number: fact for fact in self.facts}
        for fact in self.facts:
            if fact.kind == "spend" and fact.follows is not None:
                yield (by_number[fact.rest].end, OTHERS, fact.follows + Fraction(fact.number, 2**60)), fact, None
            elif fact.kind == "spend":
                rest = by_number[fact.rest]
                yield (rest.end, RESTS_END, (rest.start, rest.order, fact.number)), fact, None
            elif fact.kind in ("rest", "sleep", "downtime", "awake"):
                phase = DAYS_AWAKE_END if fact.kind == "awake" else RESTS_END
                yield from (
                    ((end, phase, (fact.start, fact.order)), fact, (start, end)) for start, end in stretches(fact)
                )
            if fact.kind != "spend":
                yield (fact.start, OTHERS, fact.order), fact, None

    def note_hp(self, minute):
        for pc in self.characters.values():
            pc.hp_history.append((minute, pc.hp))

    def pass_time(self, minute, phase):
        while True:
            coming = [each for pc in self.characters.values() for each in self.coming(pc)]
            when, happen = min(coming, key=lambda each: each[0], default=(None, None))
            if not when or when[:2] > (minute, phase):
                return self.reach(minute, phase)
            self.reach(*when[:2])
            happen()
            self.note_hp(when[0])

    def reach(self, minute, phase):
        """Moves everyone's time on. The repeating gains that lie before it were of no use."""
        for pc in self.characters.values():
            pc.minute = max(pc.minute, minute)
            for effect in pc.having(*GAINS):
                passed = (minute - (phase == GAINING) - effect.since) // GAINS[effect.name][1]
                if passed > effect.gains:
                    effect.gains, effect.run = passed, 0

    def gain(self, pc, effect):
        average = GAINS[effect.name][0]
        effect.gains, effect.run = effect.gains + 1, effect.run + 1
        pc.heal(int(effect.run * average) - int((effect.run - 1) * average))
        for each in pc.effects if (pc.form or pc).hp == (pc.form or pc).max_hp else ():
            each.run = 0

    def coming(self, pc):
        """What time itself will do to them: when, with its place in that minute, and what."""
        for effect in pc.effects:
            if effect.until:
                yield (effect.until, EFFECTS_END), partial(pc.end, [effect])
        pool = pc.form or pc
        for name, (_, period) in GAINS.items():
            effect = max(pc.having(name), key=lambda each: each.until or float("inf"), default=None)
            if effect and pc.active and pc.heals and pool.hp < pool.max_hp and (pc.hp or name == "regenerate"):
                yield (effect.since + (effect.gains + 1) * period, GAINING), partial(self.gain, pc, effect)
        for end in pc.passing_exhaustion if pc.life != "dead" else ():
            yield (end, EFFECTS_END), partial(self.end_exhaustion, pc, end)
        if pc.active and pc.life == "stable" and pc.heals:
            yield (max(pc.stable_since + 4 * HOUR, pc.hp_history[-1][0]), WAKING), partial(pc.heal, 1)
        for ability in pc.abilities.values():
            if ability["per"] == "dawn" and ability["left"] < ability["uses"] and "d" not in ability["gives"]:
                dawn = next(at for at in count(6 * HOUR, DAY) if at > ability["changed"])
                left = min(ability["uses"], ability["left"] + int(ability["gives"] or ability["uses"]))
                yield (dawn, WAKING), partial(ability.update, left=left, changed=dawn)
        for hour in self.hours:
            if hour[0] == pc.name:
                yield (hour[1], OTHERS, 0), partial(self.end_hour, pc, hour)
        if pc.active and "no-sleep-saves" not in self.options:
            yield (self.next_sleep_save(pc), OTHERS, 1), partial(self.call_for_sleep_save, pc)

    def end_exhaustion(self, pc, end):
        pc.passing_exhaustion.remove(end)
        pc.tire(-1)

    def call_for_sleep_save(self, pc):
        pc.saves.append((self.next_sleep_save(pc), 10 + 5 * pc.sleep_saves, "sleep"))
        pc.sleep_saves += 1

    def end_hour(self, pc, hour):
        self.hours.remove(hour)
        _, minute, difficulty, cause = hour
        damage_type = {"cold": "cold", "heat": "fire"}.get(cause)
        if cause == "march" and pc.life != "up":
            return
        if pc.active and not (damage_type and (pc.has("resist", damage_type) or pc.has("immune", damage_type))):
            pc.saves.append((minute, difficulty, cause))

    def begin(self, fact):
        """What is settled as a fact starts: who it is for, where they are, and their clocks."""
        if fact.party:
            fact.who = [name for name, pc in self.characters.items() if pc.active and name not in fact.left_out]
        for pc in filter(None, map(self.characters.get, fact.who)):
            pc.clock = max(pc.clock, fact.end)
            self.rests.places[fact.number, pc.name] = pc.place
            if fact.kind in SPANS and "fight" not in fact.options and pc.active and pc.life == "dying":
                pc.become("stable", fact.start)
        if fact.kind in ("place", "stock", "regroup"):
            getattr(self, fact.kind)(fact)

    def place(self, fact):
        everyone = [name for name in self.characters if name not in fact.left_out]
        shared = {"entry": fact.number, "wild": fact.words[0] == "wild", "board": "board" in fact.options}
        self.last_place = shared if fact.party else self.last_place
        for pc in filter(None, map(self.characters.get, everyone if fact.party else fact.who)):
            pc.place = shared | {"watch": watches(fact).get(pc.name, 0), "armor": fact.marks("in-armor", pc.name)}

    def stock(self, fact):
        stock = self.rests.stock
        for supply in {"food", "water", "kits"} & set(fact.options):
            typed = fact.option(supply)
            if typed == "none":
                stock.pop(supply, None)
            elif (amount := float(typed) + stock.get(supply, 0) * (typed[0] in "+-")) >= 0:
                stock[supply] = amount
            else:
                self.rests.went_short.add((fact.number, supply))
                stock |= {supply: 0} if supply in stock else {}

    def regroup(self, fact):
        self.split_at = None
        for pc in self.characters.values():
            pc.group = "others"
            if pc.left_at is None:
                pc.clock = max(pc.clock, fact.start)

    def groups(self):
        present = [pc for pc in self.characters.values() if pc.left_at is None and self.split_at]
        return {pc.group: [other for other in present if other.group == pc.group] for pc in present}

    def next_sleep_save(self, pc):
        mark = pc.awake_since + (2 * DAY + 1 if self.rules == "zhmykh" else DAY) + pc.sleep_saves * DAY
        sleeps = [f for f in self.facts if pc.name in f.who and (f.kind == "sleep" or self.rests.is_overnight(f))]
        while ends := [fact.end for fact in sleeps if fact.start < mark < fact.end]:
            mark = max(ends)
        return mark

    def happen(self, fact, name, stretch):
        """False if the fact does not count for this character."""
        pc = self.characters.get(name)
        if fact.kind == "join":
            return self.join(pc, fact, name)
        if pc is None or (pc.left_at is not None and fact.kind not in ABOUT_THE_SHEET | {"set"}):
            return False
        if pc.life == "dead" and fact.kind not in ABOUT_THE_SHEET | {"split"}:
            return False
        if fact.kind in SPANS:
            return self.span(pc, fact, stretch)
        return getattr(self, f"on_{fact.kind}")(pc, fact, *fact.words)

    def join(self, pc, fact, name):
        if pc is None and "hp" in fact.options:
            sheet = fact.option("hd", pools, {8: 1}), fact.option("con", int, 10), fact.option("hp", int)
            pc = Character(name, *sheet, "trance" in fact.options, fact.start, clock=fact.start)
            places = [other.place for other in self.characters.values() if other.active] or [self.last_place]
            places = [place and {key: place[key] for key in ("entry", "wild", "board")} for place in places]
            pc.place, pc.companion = max(places, key=places.count), "companion" in fact.options
            self.characters[name], pc.everyone = pc, self.characters
            self.define_slots(pc, fact)
            return True
        if pc is None or pc.left_at is None:
            return False
        away, pc.left_at = fact.start - pc.left_at, None
        pc.awake_since += away
        pc.stable_since += away
        return True

    def span(self, pc, fact, stretch):
        if fact.kind in ("exert", "wait"):
            self.count_hours(pc, fact)
        if fact.kind == "exert":
            self.rests.strains.append(fact)
        elif fact.kind == "sleep" and stretch:
            gaps = [gap for gap, _ in self.rests.overlaps(pc, "awake", *stretch)]
            inside = sum(gap.length for gap in gaps if fact.start <= gap.start and gap.end <= fact.end)
            pc.sleep(fact.length - inside, fact.end)
        elif fact.kind == "awake" and stretch:
            self.rests.end_day_awake(pc, fact, stretch[1])
        elif fact.kind in ("rest", "downtime"):
            allowance = self.rests.end_rest(pc, fact, *stretch)
            with_earlier = self.rests.with_spare_dice_kept(pc, fact, allowance)
            self.allowances[fact.number, pc.name] = with_earlier if stretch[1] == fact.end else None
            return allowance is not None
        return True

    def count_hours(self, pc, fact):
        weather, (earlier, since, ended) = fact.option("exposed"), pc.exposed
        if weather:
            since = since if (earlier, ended) == (weather, fact.start) else fact.start
            pc.exposed = weather, since, fact.end
        minutes = range(fact.start + 1, fact.end + 1)
        for marched, minute in enumerate(minutes if "march" in fact.options and pc.hp else (), pc.marched + 1):
            pc.marched = marched
            if marched % HOUR == 0 and marched > 8 * HOUR:
                self.hours.append((pc.name, minute, 10 + marched // HOUR - 8, "march"))
        for minute in minutes if weather else ():
            if (minute - since) % HOUR == 0:
                self.hours.append((pc.name, minute, 10 if weather == "cold" else 4 + (minute - since) // HOUR, weather))

    def on_place(self, pc, fact, safety):
        """`place` has done it, for the dead and the away too."""

    def on_split(self, pc, fact, name):
        pc.group, self.split_at = name, self.split_at or fact.start

    def on_effect(self, pc, fact, name, *amount):
        if not self.can_take(pc, name):
            return False
        if name in RAGES and "Rage" in pc.abilities and not self.spend_uses(pc, fact, "Rage", 1):
            return False
        pc.begin(effect_of(fact, pc.level, duration))
        return True

    def can_take(self, pc, name):
        return pc.active and (pc.hp or name not in FORMS + RAGES) and not (name == "catnap" and pc.has_napped)

    def act(self, fact):
        """A spell, or a use on others. It happens whole or not at all. Returns those for whom it counts."""
        name, actor = fact.words[0], self.characters.get(fact.actor)
        wanted = [each for each in fact.targets if each in fact.who]
        targets = [pc for pc in map(self.characters.get, wanted) if pc and self.can_take(pc, name)]
        if wanted and not targets:
            return []
        if fact.actor not in fact.who:
            actor = None
        elif not (actor and actor.active and self.pay(actor, fact, *fact.words)):
            return []
        for target in targets:
            if fact.kind == "use":
                target.heal(fact.option("heals", int))
            elif name in HEALING_SPELLS:
                target.heal(int(fact.words[1]))
            elif name in SPELL_LEVELS or "for" in fact.options:
                slot = fact.option("slot", default="none")
                effect = effect_of(fact, target.level, duration, 0 if slot == "none" else int(slot))
                effect.caster = actor.name if actor and needs_concentration(fact) else None
                effect.bound_to = actor if name == "warding-bond" else None
                target.begin(effect)
        return [pc.name for pc in targets] + [fact.actor] * (fact.actor not in wanted)

    def pay(self, pc, fact, name, amount=None):
        if fact.kind == "use":
            return self.spend_uses(pc, fact, name, 1)
        if not pc.hp or (needs_concentration(fact) and pc.having(*INCAPACITATING, *RAGES)):
            return False
        slot = fact.option("slot", default=str(SPELL_LEVELS.get(name)))
        if slot == "none":
            self.strain_by_spell(pc, fact)
        elif not self.spend_uses(pc, fact, f"slot{slot}", 1):
            return False
        for ward in pc.having("arcane-ward") if name in ABJURATIONS else ():
            ward.absorbed = max(0, ward.absorbed - 2 * (SPELL_LEVELS[name] if slot == "none" else int(slot)))
        for other in self.characters.values() if name == "warding-bond" else ():
            other.end(each for each in other.effects if each.bound_to is pc)
        if needs_concentration(fact):
            pc.stop_concentrating()
        return True

    def on_end(self, pc, fact, name):
        if pc.concentrating == name:
            pc.stop_concentrating()
        pc.end(pc.having(name))

    def on_leave(self, pc, fact):
        pc.left_at = pc.left_at or fact.start

    def on_sheet(self, pc, fact):
        signed = fact.option("hp", default="").startswith(("+", "-"))
        if signed and pc.sheet_hp + fact.option("hp", int) < 1:
            return False
        for defence in {"resist", "immune", "vulnerable"} & set(fact.options):
            pc.defences[defence] = fact.option(defence).split(",")
        self.define_slots(pc, fact)
        before, dice = pc.max_hp, fact.option("hd", pools, pc.dice)
        gained = {size: max(0, dice[size] - pc.dice.get(size, 0)) for size in dice}
        pc.dice, pc.dice_left = dice, {size: min(dice[size], pc.dice_left.get(size, 0) + gained[size]) for size in dice}
        old_score, pc.own_score = pc.own_score, fact.option("con", int, pc.own_score)
        by_con = max(1, pc.sheet_hp + (pc.own_score // 2 - old_score // 2) * pc.level)
        pc.sheet_hp = pc.sheet_hp + fact.option("hp", int) if signed else fact.option("hp", int, by_con)
        if pc.life == "up":
            pc.hp += max(0, pc.max_hp - before)
        pc.clamp()
        return True

    def define_slots(self, pc, fact):
        if "slots" in fact.options:
            counts = {f"slot{level}": int(slots) for level, slots in enumerate(fact.option("slots").split("/"), 1)}
            pc.abilities = {name: each for name, each in pc.abilities.items() if name in counts or name[:4] != "slot"}
            for name, slots in counts.items():
                self.define(pc, fact, name, slots, "long")

    def on_set(self, pc, fact, *pairs):
        values = {name: int(value) for name, value in (pair.split("=") for pair in pairs)}
        pc.tire(values.get("exhaustion", pc.exhaustion) - pc.exhaustion)
        if "temp_hp" in values:
            # It corrects the count of those that they have, which stay their effect's.
            pc.temp_hp, pc.temp_hp_of = values["temp_hp"], pc.temp_hp_of if pc.temp_hp else None
        if "hd" in values:
            held = sum(pc.dice_left.values())
            pc.regain_dice(max(0, values["hd"] - held))
            pc.lose_dice(max(0, held - values["hd"]))
        if "hp" in values and pc.life != "dead":
            pc.hp = min(values["hp"], pc.max_hp)
            if pc.hp or pc.life == "up":
                pc.become("up" if pc.hp else "dying")

    def on_claim(self, pc, fact, *pairs):
        sheet = self.sheet(pc, fact.start)
        return all(sheet[name] == int(value) for name, value in (pair.split("=") for pair in pairs))

    def on_damage(self, pc, fact, *words):
        self.rests.strains.append(fact)
        parts = zip(words[::2], words[1::2] or [fact.option("type")], strict=True)
        share = 2 if fact.marks("half", pc.name) else 1
        bonds = pc.having("warding-bond")
        taken = pc.hit([(int(n) // share, kind) for n, kind in parts], "crit" in fact.options, "drain" in fact.options)
        caster = next((each.bound_to for each in bonds if each.bound_to not in (None, pc)), None)
        if taken and caster and caster.active:
            self.rests.spells.append((caster.name, fact.start))
            caster.damage(caster.warded(taken), False)

    def on_heal(self, pc, fact, amount):
        pc.heal(int(amount))

    def on_temp(self, pc, fact, amount):
        if "replace" in fact.options or int(amount) >= pc.temp_hp:
            pc.temp_hp, pc.temp_hp_of = int(amount), None

    def on_deathsave(self, pc, fact, roll):
        roll = int({"pass": 10, "fail": 9}.get(roll, roll))
        return pc.life == "dying" and pc.death_save(roll, roll + fact.option("bonus", int, 0), fact.start)

    def on_stabilize(self, pc, fact):
        if pc.life == "dying":
            pc.become("stable", fact.start)

    def on_revive(self, pc, fact):
        if pc.life != "dead":
            return False
        pc.become("up")
        pc.hp = fact.option("hp", int, 1)
        pc.exhaustion = max(0, pc.exhaustion - 1)
        if not pc.max_hp:
            pc.drain = pc.lasting_drain = 0
        while not pc.max_hp:
            pc.exhaustion -= 1
        pc.clamp()
        pc.restart_awake_clock(pc.left_at or fact.start)
        return True

    def on_afflict(self, pc, fact, kind, detail="1"):
        if kind == "exhaustion":
            if "for" in fact.options:
                gained = min(int(detail), 6 - pc.exhaustion)
                pc.passing_exhaustion += [fact.start + fact.option("for", duration)] * gained
            pc.tire(int(detail))
        elif kind == "wound":
            pc.wounds += int(detail)
        elif kind == "drain":
            pc.lower_maximum(int(detail), "lasting" in fact.options)
        elif kind == "injury":
            pc.injuries[detail] = fact.option("days", int)
        elif (kind, detail) not in pc.afflictions:
            pc.afflictions.append((kind, detail))

    def on_cure(self, pc, fact, kind, detail="1"):
        if kind == "exhaustion":
            pc.tire(-int(detail))
        elif kind == "wound":
            pc.wounds = max(0, pc.wounds - int(detail))
        elif kind == "drain":
            pc.drain = pc.lasting_drain = (pc.form or pc).drain = 0
        elif kind == "injury":
            pc.injuries.pop(detail, None)
        else:
            pc.afflictions = [affliction for affliction in pc.afflictions if affliction != (kind, detail)]

    def on_ability(self, pc, fact, name):
        self.define(pc, fact, name, fact.option("uses", int), fact.option("per"))

    def define(self, pc, fact, name, uses, per):
        known = pc.abilities.get(name, {"uses": 0, "left": 0})
        left, gives = max(0, uses - known["uses"] + known["left"]), fact.option("short-gives", int, 0)
        pc.abilities[name] = {"uses": uses, "left": left, "per": per, "short_gives": gives, "changed": fact.start}
        pc.abilities[name]["gives"] = fact.option("gives", default="")

    def on_regain(self, pc, fact, name, count="1"):
        is_slot = name.startswith("slot") and any(each.startswith("slot") for each in pc.abilities)
        if is_slot and "extra" in fact.options and name not in pc.abilities:
            self.define(pc, fact, name, 0, "long")
        if ability := pc.abilities.get(name):
            most = float("inf") if "extra" in fact.options else max(ability["uses"], ability["left"])
            ability["left"] = min(most, ability["left"] + int(count))
        return bool(ability)

    def on_use(self, pc, fact, name, count="1"):
        if not self.spend_uses(pc, fact, name, int(count)):
            return False
        pc.heal(fact.option("heals", int, 0))
        return True

    def spend_uses(self, pc, fact, name, count):
        if name not in pc.abilities or pc.abilities[name]["left"] < count:
            return False
        pc.abilities[name].update(left=pc.abilities[name]["left"] - count, changed=fact.start)
        if name.startswith("slot"):
            self.strain_by_spell(pc, fact)
        return True

    def strain_by_spell(self, pc, fact):
        self.rests.strains.append(fact)
        self.rests.spells.append((pc.name, fact.start))

    def on_meal(self, pc, fact):
        stated = {"food", "water"} & set(fact.options)
        food, water = (0, 0) if stated else (1, self.rests.water_need)
        pc.meals.append((fact.start, fact.option("food", float, food), fact.option("water", float, water)))
        for supply, amount in zip(("food", "water"), pc.meals[-1][1:], strict=True):
            self.rests.draw(pc, fact, supply, amount)

    def on_save(self, pc, fact, total):
        if not pc.saves:
            return False
        _, difficulty, cause = pc.saves.pop(0)
        if total == "fail" or (total != "pass" and int(total) < difficulty):
            if cause == "thirst":
                self.rests.parch(pc)
            else:
                pc.tire(2 if (self.rules, cause, pc.exhaustion) == ("zhmykh", "sleep", 1) else 1)
        return True

    def on_unrested(self, pc, fact, *dice):
        return self.spend(pc, fact, dice, Allowance(len(dice)), 0)

    def on_spend(self, pc, fact, *dice):
        return self.spend(pc, fact, dice, self.allowances.get((fact.rest, pc.name)), pc.con)

    def spend(self, pc, fact, dice, allowance, con):
        for index, die in enumerate(dice):
            if not allowance or not allowance.dice:
                return False
            if index == len(fact.dice):
                held = [size for size, left in pc.dice_left.items() if left or allowance.spare]
                fact.dice.append(int(die[1:].split(":")[0]) if ":" in die else max(held, default=0))
            if fact.dice[index] not in pc.dice or (die == "wound" and not pc.wounds):
                return False
            if allowance.spare:
                allowance.spare -= 1
            elif pc.dice_left.get(fact.dice[index]):
                pc.dice_left[fact.dice[index]] -= 1
            else:
                return False
            allowance.dice -= 1
            if die == "wound":
                pc.wounds -= 1
            else:
                healed = max(0, int(die.split(":")[-1]) + con)
                healed = max(healed, 2 * con, 2) if pc.having("durable") else healed
                pc.heal(healed * (2 if pc.having("periapt-of-wound-closure") else 1), allowance.ceiling)
        return True

    def strongest(self, pc, name):
        """When the one that counts ends."""
        until = max(pc.having(name), key=lambda each: (each.amount, each.until or float("inf"))).until
        return until and spelled(until)

    def sheet(self, pc, now):
        """The character as `status --json` has them, less what means nothing for the dead."""
        sheet = {"life": pc.life, "hp": pc.hp, "max_hp": pc.max_hp, "exhaustion": pc.exhaustion}
        sheet |= {"hd": sum(pc.dice_left.values()), "level": pc.level, "con": pc.score}
        if pc.life == "dead":
            return sheet
        ready = {kind: self.rests.ready(pc, kind, now, LENGTHS[kind]) for kind in KINDS[self.rules]}
        return sheet | {
            "temp_hp": pc.temp_hp,
            "hit_dice": {f"d{size}": left for size, left in pc.dice_left.items()},
            "wounds": pc.wounds,
            "place": pc.place and ("wild" if pc.place["wild"] else "safe"),
            "form": pc.form and {"hp": pc.form.hp, "max_hp": pc.form.max_hp},
            "effects": {each.name: {"until": self.strongest(pc, each.name)} for each in pc.effects},
            "concentrating": pc.concentrating,
            "injuries": pc.injuries,
            "afflictions": [name for _, name in pc.afflictions],
            "advantage_until": spelled(pc.advantage_until) if pc.advantage_until > now else None,
            "abilities": {name: ability["left"] for name, ability in pc.abilities.items()},
            "awake_minutes": (now if pc.left_at is None else pc.left_at) - pc.awake_since,
            "hungry_days": pc.hungry_days,
            "saves_due": [difficulty for _, difficulty, _ in pc.saves],
            "rests": {
                kind: {"left": self.rests.left(pc, kind, now + LENGTHS[kind]), "ready": start and spelled(start)}
                for kind, start in ready.items()
            },
        }
