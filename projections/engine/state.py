"""What the fold knows at one point of the timeline. It is stored in checkpoints, so all of it is bounded."""

from typing import Literal

from msgspec import Struct

from ledger.events import EffectTerms

Life = Literal["up", "dying", "stable", "dead"]
Cause = Literal["sleep", "thirst", "hunger", "march", "cold", "heat", "unknown"]
NEVER = -(10**9)


class Record(Struct, omit_defaults=True, gc=False):
    """The base of all that is in the state. It holds no cycles, so the garbage collector can leave it alone."""


class Affliction(Record):
    """An injury, disease, poison or bar to healing."""

    kind: str
    name: str
    days: int = 0
    entry: int = 0


class Ability(Record):
    """Something with limited uses, such as the spell slots of one level."""

    uses: int
    left: int
    per: str
    short_gives: int = 0
    spell: bool = False
    # The dawn that will restore it, while any of it is used.
    returns_at: int | None = None
    # What dawn returns, if not everything; and if that is dice, how many dawns wait for their roll.
    gives: str = ""
    rolls_due: int = 0


class Effect(Record):
    """An effect that is on a character. `spent` is for a feature that has held once, and waits for its rest."""

    name: str
    entry: int
    terms: EffectTerms
    amount: int = 0
    ends_at: int | None = None
    spent: bool = False
    # The damage that its ward can still take, and the most.
    ward_hp: int = 0
    ward_max_hp: int = 0
    # When it next regenerates, and how many times running it has.
    gains_at: int | None = None
    gains: int = 0
    # The key of the one who cast it, and whether it needs their concentration.
    caster: str = ""
    concentration: bool = False
    # It arrived while they were in a form, whose maximum it raises and with which it ends.
    of_form: bool = False


class Form(Record):
    """A second pool of hit points, which the effect in `entry` gives."""

    hp: int
    max_hp: int
    entry: int
    # Its maximum before drains and effects.
    sheet_max_hp: int = 0
    drain: int = 0
    lasting_drain: int = 0


class SaveDue(Record, array_like=True):
    """A Constitution save that has fallen due, and has yet to be answered."""

    at: int
    dc: int
    cause: Cause
    entry: int


class HourlySave(Record, array_like=True):
    """A save that falls due each hour up to `until`, its DC rising by `step`."""

    due: int
    until: int
    dc: int
    step: int
    cause: Cause
    entry: int


class CharacterPlace(Record):
    """What the place in `entry` means for one character."""

    entry: int
    safe: bool
    board: bool = False
    watch: int = 0
    in_armor: bool = False


class HitDiceAllowance(Record, array_like=True):
    """The hit dice that may be spent as a rest ends, which is `at` that minute."""

    rest: int
    at: int
    kind: str
    dice: int
    spare: int
    hp_cap: int | None
    # Whether a die has been rolled for HP yet, and the (effect, HP) that wait for the first one.
    has_rolled: bool = False
    bonuses: tuple[tuple[str, int], ...] = ()


class Character(Record):
    """All that the fold knows of one character. Each field is accounted for in `projections.values`."""

    key: str
    name: str
    joined: int
    awake_since: int
    # Own clock: the latest end of an entry that names them.
    busy_until: int
    last_entry: int
    left_at: int | None = None
    companion: bool = False
    place: CharacterPlace | None = None
    # While the party is split: the name of their group, if it has one, and the entry that put them in it.
    group: str = ""
    group_entry: int = 0

    # Pools by faces, largest first. `level` and `hd` are their sums.
    dice: dict[int, int] = {}
    held: dict[int, int] = {}
    level: int = 0
    hd: int = 0
    con_score: int = 10
    con: int = 0
    sheet_max_hp: int = 0
    trance: bool = False
    needs_no: tuple[str, ...] = ()
    die_bonus: int = 0
    resist: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    # Which of those three cover any damage, whatever its type.
    blanket_defences: tuple[str, ...] = ()
    classes: dict[str, int] = {}
    # What `sheet_max_hp` holds for each level, and for each level in one class.
    hp_per_level: int = 0
    hp_per_class_level: dict[str, int] = {}

    hp: int = 0
    max_hp: int = 0
    temp_hp: int = 0
    life: Life = "up"
    down_since: int | None = None
    died_at: int | None = None
    death_successes: int = 0
    death_failures: int = 0
    # When a stable character wakes, and the entry that made them stable.
    waking: tuple[int, int] | None = None

    exhaustion: int = 0
    drain: int = 0
    lasting_drain: int = 0
    wounds: int = 0
    afflictions: list[Affliction] = []
    advantage_until: int | None = None
    abilities: dict[str, Ability] = {}

    effects: list[Effect] = []
    form: Form | None = None
    # The spell that they hold up, for as long as anyone bears it.
    concentrating: str | None = None
    # The entry of the effect that will take the temporary HP with it.
    temp_hp_from: int = 0
    # What the effects add to `con_score`.
    con_bonus: int = 0
    # The effects that cannot help them again until a short or a long rest.
    had_once: dict[str, str] = {}
    # (end, entry) of each level of exhaustion that ends by itself.
    timed_exhaustion: list[tuple[int, int]] = []

    sleeps_in_progress: int = 0
    marks_passed: int = 0
    saves: list[SaveDue] = []
    renewed_at: int = NEVER

    # Minutes since their last night.
    marched: int = 0
    # The weather, start and end of their latest unbroken exposure.
    exposure: tuple[str, int, int] | None = None
    ordeals: list[HourlySave] = []

    # (minute, rations, pints) that no night has used.
    meals: list[tuple[int, float, float]] = []
    hungry_days: float = 0
    thirst_levels: int = 0
    hunger_levels: int = 0
    reckoned_at: int = NEVER

    # (end, kind, entry) of the rests that counted and that a limit may still look at.
    rests: list[tuple[int, str, int]] = []
    rested_until: int = NEVER
    allowance: HitDiceAllowance | None = None
    # Of other rests that ended in the same minute, as forced ones can.
    tied_allowances: tuple[HitDiceAllowance, ...] = ()

    @property
    def takes_part(self) -> bool:
        return self.life != "dead" and self.left_at is None

    def keep_up(self, minute: int, entry: int) -> None:
        """Moves their own clock on to an entry that is about them."""
        if minute >= self.busy_until:
            self.busy_until, self.last_entry = minute, entry

    def entry_at(self, minute: int) -> int | None:
        """The entry in which their time is passing at that minute, if there is one."""
        return self.last_entry if self.busy_until >= minute else None

    @property
    def absence(self) -> str:
        """Why they take no part."""
        return "dead" if self.life == "dead" else "away"


class Disturbance(Record, array_like=True):
    """Something that happened to someone during a span, and may break their rest."""

    who: str
    what: Literal["effort", "fight", "spell", "awake", "down"]
    start: int
    end: int
    entry: int


class Obstacle(Record):
    """Why a rest is not of some kind."""

    code: str
    kind: str
    entries: tuple[int, ...] = ()
    minutes: int = 0
    # The earliest start that the limit allows, or the end that would outlast an interruption.
    at: int | None = None


class RestProgress(Record):
    """How the days of one span have gone for one character."""

    counted: int = 0
    failed: int = 0
    obstacle: Obstacle | None = None
    lesser_kind: str = ""
    lesser_because: Obstacle | None = None
    streak: int = 0
    streak_dice: int = 0
    completed: bool = False
    spare_dice: int = 0


class EffectInSpan(Record):
    """An effect that began or ended during a span, and so may not count for it."""

    who: str
    effect: Effect
    began: int = NEVER
    ended: int | None = None


class SupplyUse(Record):
    """How much of one supply an entry has needed and got, in how many `helpings`; and whether it ran out."""

    needed: float = 0.0
    got: float = 0.0
    helpings: int = 0
    short: bool = False


class OngoingSpan(Record):
    """A span that has begun. It is judged at `due`: its end, or the end of its current day."""

    entry: int
    activity: Literal["rest", "camp", "sleep", "awake", "effort", "fight", "spell"]
    who: tuple[str, ...]
    start: int
    end: int
    period_start: int
    due: int
    asleep: bool = False
    kind: str = ""
    downtime: bool = False
    daily: bool = False
    unsafe: tuple[str, ...] = ()
    boarded: tuple[str, ...] = ()
    forced: bool = False
    estimated: bool = False
    revised: bool = False
    keeps_spare_dice: bool = False
    tends_only_who_gains: bool = False
    food: float | None = None
    water: float | None = None
    watch: dict[str, int] | None = None
    tended: tuple[str, ...] = ()
    # With none named, someone outside the party tends them. `untended` had no healer at hand in the latest period.
    healers: tuple[str, ...] = ()
    untended: tuple[str, ...] = ()
    in_armor: tuple[str, ...] = ()
    disturbances: list[Disturbance] = []
    progress: dict[str, RestProgress] = {}
    effect_changes: list[EffectInSpan] = []
    # Of a sleep or a sleep gap: those who were dead or away as it began.
    absent: tuple[str, ...] = ()
    drawn: dict[str, SupplyUse] = {}
    # Of a camp: who is known to have fought in it, and when the last of them did.
    fight_at: int | None = None
    fought: tuple[str, ...] = ()


class State(Record):
    """The whole campaign at one point of the timeline."""

    now: int = 0
    # The entry that adopted the rules in force, and a digest that changes if that entry is amended.
    rules_entry: int = 0
    rules_digest: int = 0
    characters: dict[str, Character] = {}
    ongoing: list[OngoingSpan] = []
    last_strain: int = NEVER - 1
    estimated_until: int = NEVER
    supplies: dict[str, float] = {}
    # The place last given for the whole party.
    place: CharacterPlace | None = None
    split_at: int | None = None
    # The table's own types of damage that hits have had, sorted.
    own_types: tuple[str, ...] = ()
