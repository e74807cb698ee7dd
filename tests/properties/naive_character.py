"""One character of the naive model: hit points, dice and exhaustion. Shares no code with the engine."""

from dataclasses import dataclass, field

HOUR = 60
DAY = 24 * HOUR


@dataclass
class Character:
    name: str
    dice: dict
    score: int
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
    def con(self):
        return (self.score - 10) // 2

    @property
    def max_hp(self):
        return max(0, self.sheet_hp - self.drain - self.lasting_drain) // (2 if self.exhaustion >= 4 else 1)

    @property
    def active(self):
        return self.life != "dead" and self.left_at is None

    def hp_at(self, minute):
        return next((hp for at, hp in reversed(self.hp_history) if at <= minute), self.hp_history[0][1])

    def become(self, life, minute=0):
        self.life, self.passed, self.failed, self.stable_since = life, 0, 0, minute
        if life == "dead":
            self.hp, self.saves = 0, []

    def clamp(self):
        self.hp = min(self.hp, self.max_hp)
        if self.max_hp == 0 or self.exhaustion >= 6:
            self.become("dead")

    def tire(self, levels):
        if self.life != "dead":
            self.exhaustion = min(6, max(0, self.exhaustion + levels))
            self.clamp()

    def heal(self, amount, ceiling=None):
        if self.life == "dead" or any(kind == "no-healing" for kind, _ in self.afflictions):
            return
        self.hp = max(self.hp, min(self.hp + amount, self.max_hp if ceiling is None else ceiling))
        if self.hp:
            self.become("up")

    def defended(self, amount, damage_type):
        for defence, factor in (("immune", 0), ("resist", 0.5), ("vulnerable", 2)):
            if {"all", damage_type} & set(self.defences.get(defence, ())):
                amount = int(amount * factor)
        return amount

    def damage(self, amount, critical):
        absorbed = min(amount, self.temp_hp)
        self.temp_hp -= absorbed
        amount -= absorbed
        if not amount:
            return
        if amount - self.hp >= self.max_hp:
            self.become("dead")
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

    def death_save(self, roll, minute):
        if roll < 10:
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
