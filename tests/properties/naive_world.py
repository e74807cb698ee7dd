"""The naive model's replay: every standing fact, in game order, from the very start."""

from tests.properties.naive_character import DAY, HOUR, Character
from tests.properties.naive_lines import SPANS, pools, spelled
from tests.properties.naive_rests import KINDS, LENGTHS, Rests, stretches

RESTS_END, DAYS_AWAKE_END, OTHERS = range(3)
ABOUT_THE_SHEET = {"revive", "claim", "leave", "sheet"}


class World:
    """`failed` and `counted` hold (entry, name). With `until`, the replay stops at that (minute, phase, order)."""

    def __init__(self, rules, options, facts, until):
        self.rests = Rests(rules, options, facts)
        self.rules, self.options, self.facts = rules, options, facts
        self.characters, self.allowances, self.failed, self.counted = {}, {}, set(), set()
        self.now = until[0]
        for position, fact, stretch in sorted(self.moments(), key=lambda found: found[0]):
            if position <= until:
                self.pass_time(*position[:2])
                for name in fact.who:
                    done = self.happen(fact, name, stretch)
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
            if fact.kind == "spend":
                rest = by_number[fact.rest]
                yield (rest.end, RESTS_END, (rest.start, rest.order, fact.number)), fact, None
            elif fact.kind in ("rest", "sleep", "downtime", "awake"):
                phase = DAYS_AWAKE_END if fact.kind == "awake" else RESTS_END
                yield from (
                    ((end, phase, (fact.start, fact.order)), fact, (start, end)) for start, end in stretches(fact)
                )
            if fact.kind not in ("spend", "rest", "downtime"):
                yield (fact.start, OTHERS, fact.order), fact, None

    def note_hp(self, minute):
        for pc in self.characters.values():
            pc.hp_history.append((minute, pc.hp))

    def pass_time(self, minute, phase):
        for pc in self.characters.values():
            if pc.active and pc.life == "stable" and pc.stable_since + 4 * HOUR <= minute:
                woke = max(pc.stable_since + 4 * HOUR, pc.hp_history[-1][0])
                pc.heal(1)
                pc.hp_history.append((woke, pc.hp))
            while pc.active and "no-sleep-saves" not in self.options:
                due = self.next_sleep_save(pc)
                if (due, OTHERS) > (minute, phase):
                    break
                pc.saves.append((due, 10 + 5 * pc.sleep_saves, "sleep"))
                pc.sleep_saves += 1

    def next_sleep_save(self, pc):
        mark = pc.awake_since + (2 * DAY + 1 if self.rules == "zhmykh" else DAY) + pc.sleep_saves * DAY
        sleeps = [f for f in self.facts if pc.name in f.who and (f.kind == "sleep" or self.rests.is_overnight(f))]
        return max([mark] + [fact.end for fact in sleeps if fact.start < mark <= fact.end])

    def happen(self, fact, name, stretch):
        """False if the fact does not count for this character."""
        pc = self.characters.get(name)
        if fact.kind == "join":
            return self.join(pc, fact, name)
        if pc is None or (pc.left_at is not None and fact.kind not in ABOUT_THE_SHEET | {"set"}):
            return False
        if pc.life == "dead" and fact.kind not in ABOUT_THE_SHEET:
            return False
        if fact.kind in SPANS:
            return self.span(pc, fact, stretch)
        return getattr(self, f"on_{fact.kind}")(pc, fact, *fact.words)

    def join(self, pc, fact, name):
        if pc is None and "hd" in fact.options:
            sheet = fact.option("hd", pools), fact.option("con", int), fact.option("hp", int)
            self.characters[name] = Character(name, *sheet, "trance" in fact.options, fact.start)
            return True
        if pc is None or pc.left_at is None:
            return False
        away, pc.left_at = fact.start - pc.left_at, None
        pc.awake_since += away
        pc.stable_since += away
        return True

    def span(self, pc, fact, stretch):
        if fact.kind == "exert":
            self.rests.strains.append(fact)
        elif fact.kind == "sleep" and stretch:
            gaps = [gap for gap, _ in self.rests.overlaps(pc, "awake", *stretch)]
            inside = sum(gap.length for gap in gaps if fact.start <= gap.start and gap.end <= fact.end)
            pc.sleep(fact.length - inside, fact.end)
        elif fact.kind == "awake" and stretch:
            self.rests.end_day_awake(pc, fact, stretch[1])
        elif fact.kind in ("rest", "downtime"):
            allowance = self.allowances[fact.number, pc.name] = self.rests.end_rest(pc, fact, *stretch)
            return allowance is not None
        return True

    def on_leave(self, pc, fact):
        pc.left_at = pc.left_at or fact.start

    def on_sheet(self, pc, fact):
        signed = fact.option("hp", default="").startswith(("+", "-"))
        if signed and pc.sheet_hp + fact.option("hp", int) < 1:
            return False
        for defence in {"resist", "immune", "vulnerable"} & set(fact.options):
            pc.defences[defence] = fact.option(defence).split(",")
        dice = fact.option("hd", pools, pc.dice)
        gained = {size: max(0, dice[size] - pc.dice.get(size, 0)) for size in dice}
        pc.dice, pc.dice_left = dice, {size: min(dice[size], pc.dice_left.get(size, 0) + gained[size]) for size in dice}
        before, modifier, pc.score = pc.max_hp, pc.con, fact.option("con", int, pc.score)
        by_con = max(1, pc.sheet_hp + (pc.con - modifier) * pc.level)
        pc.sheet_hp = pc.sheet_hp + fact.option("hp", int) if signed else fact.option("hp", int, by_con)
        if pc.life == "up":
            pc.hp += max(0, pc.max_hp - before)
        pc.clamp()
        return True

    def on_set(self, pc, fact, *pairs):
        values = {name: int(value) for name, value in (pair.split("=") for pair in pairs)}
        pc.tire(values.get("exhaustion", pc.exhaustion) - pc.exhaustion)
        pc.temp_hp = values.get("temp_hp", pc.temp_hp)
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

    def on_damage(self, pc, fact, amount):
        self.rests.strains.append(fact)
        amount = int(amount) // (2 if fact.marks("half", pc.name) else 1)
        pc.damage(pc.defended(amount, fact.option("type")), "crit" in fact.options)

    def on_heal(self, pc, fact, amount):
        pc.heal(int(amount))

    def on_temp(self, pc, fact, amount):
        pc.temp_hp = int(amount) if "replace" in fact.options else max(pc.temp_hp, int(amount))

    def on_deathsave(self, pc, fact, roll):
        return pc.life == "dying" and pc.death_save(int(roll), fact.start)

    def on_stabilize(self, pc, fact):
        if pc.life == "dying":
            pc.become("stable", fact.start)

    def on_revive(self, pc, fact):
        if pc.life != "dead":
            return False
        pc.become("up")
        pc.hp = fact.option("hp", int, 1)
        if pc.drain + pc.lasting_drain >= pc.sheet_hp - (pc.exhaustion > 4):
            pc.drain = pc.lasting_drain = 0
        pc.tire(-1)
        pc.restart_awake_clock(pc.left_at or fact.start)
        return True

    def on_afflict(self, pc, fact, kind, detail="1"):
        if kind == "exhaustion":
            pc.tire(int(detail))
        elif kind == "wound":
            pc.wounds += int(detail)
        elif kind == "drain":
            pc.lasting_drain += int(detail) * ("lasting" in fact.options)
            pc.drain += int(detail) * ("lasting" not in fact.options)
            pc.clamp()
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
            pc.drain = pc.lasting_drain = 0
        elif kind == "injury":
            pc.injuries.pop(detail, None)
        else:
            pc.afflictions = [affliction for affliction in pc.afflictions if affliction != (kind, detail)]

    def on_ability(self, pc, fact, name):
        uses, known = fact.option("uses", int), pc.abilities.get(name, {"uses": 0, "left": 0})
        pc.abilities[name] = {"uses": uses, "left": uses - known["uses"] + known["left"], "per": fact.option("per")}

    def on_use(self, pc, fact, name, count="1"):
        if name not in pc.abilities or pc.abilities[name]["left"] < int(count):
            return False
        pc.abilities[name]["left"] -= int(count)
        return True

    def on_meal(self, pc, fact):
        stated = {"food", "water"} & set(fact.options)
        food, water = (0, 0) if stated else (1, self.rests.water_need)
        pc.meals.append((fact.start, fact.option("food", float, food), fact.option("water", float, water)))

    def on_save(self, pc, fact, total):
        if not pc.saves:
            return False
        _, difficulty, cause = pc.saves.pop(0)
        if total == "fail" or (total != "pass" and int(total) < difficulty):
            if cause == "thirst":
                self.rests.parch(pc)
            else:
                pc.tire(2 if self.rules == "zhmykh" and pc.exhaustion == 1 else 1)
        return True

    def on_spend(self, pc, fact, *dice):
        allowance = self.allowances.get((fact.rest, pc.name))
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
                pc.heal(max(0, int(die.split(":")[-1]) + pc.con), allowance.ceiling)
        return True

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
