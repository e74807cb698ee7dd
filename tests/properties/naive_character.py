"""One character of the naive model: hit points, dice, exhaustion and effects. Shares no code with the engine."""

from dataclasses import dataclass, field

from tests.properties.naive_effects import FORMS, HOUR, INCAPACITATING, PHYSICAL, RAGES, Effect

DAY = 24 * HOUR


def with_bonuses(most, effects):
    """A maximum after these effects. Of each name the strongest counts, and no penalty takes the last point."""
    by_name = [[each.bonus for each in effects if each.name == name] for name in {each.name for each in effects}]
    most += sum(max(0, *bonuses) for bonuses in by_name)
    return max(1, most + sum(min(0, *bonuses) for bonuses in by_name)) if most > 0 else 0


@dataclass(eq=False)
class Form:
    hp: int
    effect: Effect
    bearer: "Character"
    drain: int = 0

    @property
    def max_hp(self):
        return with_bonuses(self.effect.amount - self.drain, [e for e in self.bearer.effects if e.form is self])


@dataclass(eq=False)
class Character:
    """`minute` is how far the replay has brought them. `passing_exhaustion` has the end of each level that has one."""

    name: str
    dice: dict
    own_score: int
    sheet_hp: int
    trance: bool
    awake_since: int
    hp: int = 0
    temp_hp: int = 0
    life: str = "up"
    passed: int = 0
    failed: int = 0
    stable_since: int = 0
    exhaustion: int = 0
    drain: int = 0
    lasting_drain: int = 0
    wounds: int = 0
    advantage_until: int = 0
    hungry_days: float = 0
    starved: bool = False
    reckoned_at: int = -DAY
    sleep_saves: int = 0
    renewed_at: int = 0
    left_at: int | None = None
    companion: bool = False
    place: dict | None = None
    group: str = "others"
    clock: int = 0
    marched: int = 0
    exposed: tuple = (None, 0, 0)
    form: Form | None = None
    temp_hp_of: Effect | None = None
    minute: int = 0
    has_napped: bool = False
    everyone: dict = field(default_factory=dict)
    effects: list = field(default_factory=list)
    past_effects: list = field(default_factory=list)
    passing_exhaustion: list = field(default_factory=list)
    dice_left: dict = field(default_factory=dict)
    injuries: dict = field(default_factory=dict)
    afflictions: list = field(default_factory=list)
    abilities: dict = field(default_factory=dict)
    defences: dict = field(default_factory=dict)
    meals: list = field(default_factory=list)
    saves: list = field(default_factory=list)
    rests: list = field(default_factory=list)
    hp_history: list = field(default_factory=list)

    def __post_init__(self):
        self.hp, self.dice_left = self.sheet_hp, dict(self.dice)

    @property
    def level(self):
        return sum(self.dice.values())

    @property
    def score(self):
        return max(self.own_score, 19) if self.having("amulet-of-health") else self.own_score

    @property
    def con(self):
        return (self.score - 10) // 2

    @property
    def max_hp(self):
        per_level = self.con - (self.own_score - 10) // 2 + 2 * bool(self.having("tough"))
        most = self.sheet_hp - self.drain - self.lasting_drain + per_level * self.level
        return with_bonuses(most, [each for each in self.effects if not each.form]) // (1 + (self.exhaustion >= 4))

    @property
    def concentrating(self):
        spells = (each.name for pc in self.everyone.values() for each in pc.effects if each.caster == self.name)
        return next(spells, None)

    @property
    def heals(self):
        return not self.having("chill-touch") and all(kind != "no-healing" for kind, _ in self.afflictions)

    @property
    def active(self):
        return self.life != "dead" and self.left_at is None

    def hp_at(self, minute):
        return next((hp for at, hp in reversed(self.hp_history) if at <= minute), self.hp_history[0][1])

    def become(self, life, minute=0):
        self.life, self.passed, self.failed, self.stable_since = life, 0, 0, minute
        if life == "dead":
            self.hp, self.saves = 0, []
            self.end(each for each in self.effects if each.until)
        if life != "up":
            self.end(self.having(*FORMS, *RAGES))
            self.stop_concentrating()
            for pc in self.everyone.values():
                pc.end(each for each in pc.effects if each.bound_to is self)

    def stop_concentrating(self):
        for pc in self.everyone.values():
            pc.end(each for each in pc.effects if each.caster == self.name)

    def had_throughout(self, names, start, minutes):
        """Whether one such effect lasted for so many minutes from `start`."""
        had = (each for each in self.effects + self.past_effects if each.name in names and each.since <= start)
        return any(each.ended is None or each.ended >= start + minutes for each in had)

    def having(self, *names):
        return [effect for effect in self.effects if effect.name in names]

    def begin(self, effect):
        before, form_before = self.max_hp, self.form and self.form.max_hp
        effect.form = self.form if effect.bonus > 0 and effect.until else None
        self.has_napped |= effect.name == "catnap"
        for ward in self.having("arcane-ward") if effect.name == "arcane-ward" else ():
            most = max(ward.amount, effect.amount)
            ward.amount, ward.absorbed = most, max(0, most - (ward.amount - ward.absorbed) - effect.amount)
            return
        effect.spent = any(other.spent for other in self.having(effect.name))
        if effect.name in FORMS:
            self.end(self.having(*FORMS))
            self.form = Form(effect.amount, effect, self)
        self.effects.append(effect)
        if effect.name == "heroes-feast":
            self.afflictions = [each for each in self.afflictions if each[0] not in ("disease", "poison")]
        if effect.name == "false-life" and effect.amount >= self.temp_hp + (self.temp_hp_of is None):
            self.temp_hp, self.temp_hp_of = effect.amount, effect
        if self.max_hp > before:
            self.heal(self.max_hp - before, own=True)
        if effect.form and self.form.max_hp > form_before:
            self.heal(self.form.max_hp - form_before)
        if effect.name in INCAPACITATING + RAGES:
            self.stop_concentrating()
        self.clamp()

    def end(self, effects):
        for effect in list(effects):
            if effect in self.effects:
                self.effects.remove(effect)
                self.past_effects.append(effect)
                effect.ended = self.minute
                if (form := self.form) and form.effect is effect:
                    self.form = None
                    self.end(each for each in self.effects if each.form is form)
                if self.temp_hp_of is effect:
                    self.temp_hp, self.temp_hp_of = 0, None
                self.clamp()
                self.tire(effect.name == "frenzy")

    def clamp(self):
        self.hp = min(self.hp, self.max_hp)
        if form := self.form:
            form.hp = min(form.hp, form.max_hp)
            self.end([form.effect] * (not form.hp))
        if self.max_hp == 0 or self.exhaustion >= 6:
            self.become("dead")

    def tire(self, levels):
        if self.life != "dead":
            self.exhaustion = min(6, max(0, self.exhaustion + levels))
            del self.passing_exhaustion[self.exhaustion :]
            self.clamp()

    def lower_maximum(self, amount, lasting=False):
        if self.form:
            self.form.drain += amount
        elif lasting:
            self.lasting_drain += amount
        else:
            self.drain += amount
        self.clamp()

    def heal(self, amount, ceiling=None, own=False):
        if self.life == "dead" or not self.heals:
            return
        pool = self if own else self.form or self
        pool.hp = max(pool.hp, min(pool.hp + amount, pool.max_hp if ceiling is None else ceiling))
        if self.hp:
            self.become("up")

    def has(self, defence, damage_type):
        types = [*self.defences.get(defence, ()), *(kind for each in self.effects for kind in getattr(each, defence))]
        return "all" in types or damage_type in types

    def defended(self, amount, damage_type):
        for defence, factor in (("immune", 0), ("resist", 0.5), ("vulnerable", 2)):
            if self.has(defence, damage_type):
                amount = int(amount * factor)
        return amount

    def hit(self, parts, critical, drains):
        """`parts` are pairs of an amount and a type. Returns the damage taken."""
        armour, taken = 3 * bool(self.having("heavy-armor-master")), []
        for amount, damage_type in parts:
            amount = self.warded(amount)
            if damage_type in PHYSICAL:
                amount, armour = max(0, amount - armour), max(0, armour - amount)
            taken.append((self.defended(amount, damage_type), damage_type))
        form, total = self.form, sum(amount for amount, _ in taken)
        self.damage(total, critical)
        # The drain of a hit that ends a form goes with the form.
        if drains and self.life != "dead" and self.form is form:
            necrotic = [amount for amount, damage_type in taken if damage_type == "necrotic"]
            self.lower_maximum(sum(necrotic) if necrotic else total)
        return total

    def warded(self, amount):
        for ward in self.having("arcane-ward"):
            absorbed = min(amount, ward.amount - ward.absorbed)
            ward.absorbed, amount = ward.absorbed + absorbed, amount - absorbed
        return amount

    def damage(self, amount, critical):
        absorbed = min(amount, self.temp_hp)
        self.temp_hp -= absorbed
        amount -= absorbed
        if form := self.form:
            form.hp, amount = form.hp - amount, max(0, amount - form.hp)
            self.end([form.effect] * (form.hp <= 0))
        if not amount:
            return
        drops = 0 < self.hp <= amount
        wards = sorted(self.having("death-ward"), key=lambda ward: ward.until or float("inf"))
        features = [each for each in self.having("relentless-endurance") if not each.spent]
        if drops and wards:
            self.hp = 1
            self.end(wards[:1])
        elif amount - self.hp >= self.max_hp:
            self.become("dead")
        elif drops and features:
            self.hp = 1
            for feature in features:
                feature.spent = True
        elif self.hp == 0:
            self.life = "dying"
            self.fail(2 if critical else 1)
        else:
            self.hp = max(0, self.hp - amount)
            if self.hp == 0:
                self.become("dying")

    def fail(self, saves):
        self.failed += saves
        if self.failed >= 3:
            self.become("dead")

    def death_save(self, roll, total, minute):
        if roll == 1 or (total < 10 and roll != 20):
            return self.fail(2 if roll == 1 else 1)
        if roll == 20:
            self.heal(1)
        if self.life == "dying":
            self.passed += 1
            if self.passed >= 3:
                self.become("stable", minute)
        return None

    def regain_dice(self, count):
        """Returns how many were spare."""
        for size in sorted(self.dice, reverse=True):
            back = min(count, self.dice[size] - self.dice_left[size])
            self.dice_left[size] += back
            count -= back
        return count

    def lose_dice(self, count):
        for size in sorted(self.dice, reverse=True):
            lost = min(count, self.dice_left[size])
            self.dice_left[size] -= lost
            count -= lost

    def restart_awake_clock(self, minute):
        self.awake_since, self.sleep_saves = minute, 0

    def sleep(self, minutes, end):
        if minutes >= 3 * HOUR:
            self.renewed_at = end
        if minutes >= (4 if self.trance else 6) * HOUR:
            self.restart_awake_clock(end)
            self.marched = 0
