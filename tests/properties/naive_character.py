"""One character of the naive model: hit points, dice, exhaustion and effects. Shares no code with the engine."""

from dataclasses import dataclass, field

from tests.properties.naive_effects import FORMS, HOUR, RAGES, Effect

DAY = 24 * HOUR


@dataclass
class Form:
    hp: int
    max_hp: int
    effect: Effect


@dataclass
class Character:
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
    effects: list = field(default_factory=list)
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
        by_name = [[each.bonus for each in self.having(name)] for name in {effect.name for effect in self.effects}]
        most = self.sheet_hp - self.drain - self.lasting_drain + sum(max(0, *bonuses) for bonuses in by_name)
        most += (self.con - (self.own_score - 10) // 2) * self.level
        if most > 0:
            most = max(1, most + sum(min(0, *bonuses) for bonuses in by_name))
        return max(0, most) // (2 if self.exhaustion >= 4 else 1)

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

    def having(self, *names):
        return [effect for effect in self.effects if effect.name in names]

    def begin(self, effect):
        before = self.max_hp
        effect.spent = any(other.spent for other in self.having(effect.name))
        if effect.name in FORMS:
            self.end(self.having(*FORMS))
            self.form = Form(effect.amount, effect.amount, effect)
        self.effects.append(effect)
        if effect.name == "heroes-feast":
            self.afflictions = [each for each in self.afflictions if each[0] not in ("disease", "poison")]
        if effect.name == "false-life" and effect.amount >= self.temp_hp + (self.temp_hp_of is None):
            self.temp_hp, self.temp_hp_of = effect.amount, effect
        if self.max_hp > before:
            self.heal(self.max_hp - before, own=True)
        self.clamp()

    def end(self, effects):
        for effect in list(effects):
            if effect in self.effects:
                self.effects.remove(effect)
                if self.form and self.form.effect is effect:
                    self.form = None
                if self.temp_hp_of is effect:
                    self.temp_hp, self.temp_hp_of = 0, None
                self.clamp()
                self.tire(effect.name == "frenzy")

    def clamp(self):
        self.hp = min(self.hp, self.max_hp)
        if self.max_hp == 0 or self.exhaustion >= 6:
            self.become("dead")

    def tire(self, levels):
        if self.life != "dead":
            self.exhaustion = min(6, max(0, self.exhaustion + levels))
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
