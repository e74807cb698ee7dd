"""The events of a campaign. They hold facts (amounts, lengths, rolls), never results.

`kind` and `version` make the stored name, such as `damage.v1`. Defaults are left out of what is stored, so a
default never changes; a change of meaning takes a new version. A plain class name is the current version, and an
older one is a subclass that says what differs.
"""

# ruff: noqa: RUF012 - a struct copies an empty default for each instance.

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from ledger import limits
from ledger.clock import DAY, HOUR, LAST_MINUTE, LONGEST_MINUTES
from ledger.event_base import Bounds, FieldGroup, Model

FORMAT_VERSION = 3
# The reason with which an audit's fix or an import forces a rest.
AS_PLAYED = "as played"
# So many passed make the dying stable, and so many failed kill.
DEATH_SAVES = 3
# A wait for an hour that has passed by no more than this is not taken to mean the next day.
JUST_PASSED_MINUTES = 3 * HOUR
ORDER_PATTERN = r"^-?[0-9lmn]+m$"
PLAIN_DICE_PATTERN = r"^([1-9][0-9]{0,3}(d[1-9][0-9]{0,2}(\+[0-9]{1,4})?)?)?$"

Minute = Annotated[int, Bounds(ge=0, le=LAST_MINUTE)]
TimeOfDay = Annotated[int, Bounds(ge=0, lt=DAY)]
Order = Annotated[str, Bounds(pattern=ORDER_PATTERN)]
Length = Annotated[int, Bounds(ge=0, le=LONGEST_MINUTES)]
Minutes = Annotated[int, Bounds(ge=1, le=LONGEST_MINUTES)]
Number = Annotated[int, Bounds(ge=1, le=limits.ENTRIES)]
Amount = Annotated[int, Bounds(ge=0, le=limits.AMOUNT)]
Count = Annotated[int, Bounds(ge=1, le=limits.AMOUNT)]
Change = Annotated[int, Bounds(ge=-limits.AMOUNT, le=limits.AMOUNT)]
Quantity = Amount | Annotated[float, Bounds(ge=0, le=limits.AMOUNT)]
Faces = Annotated[int, Bounds(ge=2, le=limits.DIE_FACES)]
# A character's key is the name that they joined under, with room for a suffix if it was taken.
Name = Annotated[str, Bounds(max_length=limits.NAME_CHARACTERS + 10)]
Text = Annotated[str, Bounds(max_length=limits.TEXT_CHARACTERS)]
Names = tuple[Name, ...]
HitDice = Annotated[tuple[tuple[Annotated[int, Bounds(ge=1, le=limits.LEVEL)], Faces], ...], Bounds(min_length=1)]
Score = Annotated[int, Bounds(ge=1, le=limits.ABILITY_SCORE)]
Modifier = Annotated[int, Bounds(ge=-100, le=100)]
Formula = Annotated[str, Bounds(max_length=limits.FORMULA_CHARACTERS), Meta(max_length=limits.FORMULA_CHARACTERS)]
# A number, or dice of one size and a bonus: `15`, `1d6`, `4d8+15`.
PlainDice = Annotated[str, Bounds(pattern=PLAIN_DICE_PATTERN), Meta(pattern=PLAIN_DICE_PATTERN)]
ShortName = Annotated[Name, Meta(max_length=limits.NAME_CHARACTERS + 10)]
SpellLevel = Annotated[int, Bounds(ge=0, le=limits.SLOT_LEVELS), Meta(ge=0, le=limits.SLOT_LEVELS)]
TermAmount = Annotated[Amount, Meta(ge=0, le=limits.AMOUNT)]
TermMinutes = Annotated[Length, Meta(ge=0, le=LONGEST_MINUTES)]
# (faces, roll) pairs, where a null roll closes a wound.
DiceSpent = Annotated[
    tuple[tuple[Faces, Annotated[int, Bounds(ge=1, le=limits.DIE_FACES)] | None], ...], Bounds(min_length=1)
]
Supply = Literal["food", "water", "kits"]
Weather = Literal["cold", "heat"]
Need = Literal["food", "water", "sleep"]
Recovery = Literal["short", "long", "dawn", "never"]
RestLength = Literal["short", "long"]
Curable = Literal["exhaustion", "disease", "poison"]
AfflictionKind = Literal["exhaustion", "wound", "drain", "injury", "disease", "poison", "no-healing"]
SetValue = Literal["hp", "temp_hp", "hd", "exhaustion", "death_successes", "death_failures"]
ObservedValue = Literal["hp", "temp_hp"]
ClaimValue = Literal["hp", "max_hp", "temp_hp", "hd", "exhaustion", "wounds"]

# Every version by its stored name, and the current version of each kind.
EVENT_TYPES: dict[str, type["Event"]] = {}
KINDS: dict[str, type["Event"]] = {}


class Event(Model):
    """The base of all that an entry can record."""

    kind: ClassVar[str]
    version: ClassVar[int]
    topic: ClassVar[str]

    at: Minute
    order: Order
    who: Names = ()
    note: Text = ""
    secret: bool = False
    # Its time, and the time that leads up to it, were laid out by an importer. No harm follows from them.
    estimated: bool = False
    # The time that someone gave for it. Without one, it follows what came before it.
    stated: Minute | None = None
    # It follows only what came before it for those whom it names.
    meanwhile: bool = False

    @classmethod
    def declared(cls, kind: str = "", version: int = 1) -> None:
        if kind:
            cls.kind, cls.version, cls.topic = kind, version, f"{kind}.v{version}"
            EVENT_TYPES[cls.topic] = cls
            KINDS.setdefault(kind, cls)

    @property
    def end(self) -> int:
        return self.at

    @property
    def position(self) -> tuple[int, str]:
        return self.at, self.order


class Adoption(Event):
    """An event that puts a rule set in force."""

    rules: dict[str, Any]


class New(Adoption, kind="new"):
    """Starts the campaign, with a resolved copy of its rule set and calendar."""

    format: int
    name: Name
    calendar: dict[str, Any] | None = None


class RulesUse(Adoption, kind="rules"):
    """Adopts a resolved rule set from this time on."""


class Resource(Model):
    """An ability with limited uses, as the event `Ability` defines one."""

    name: Name
    uses: Amount
    per: Recovery
    short_gives: Amount = 0
    spell: bool = False
    gives: PlainDice = ""


class Sheet(Event, kind="sheet", version=2):
    """Changes a character sheet. `dice` are (count, faces) pairs; what is absent stays as it was.

    A new Constitution moves the maximum, unless `max_hp` or `max_hp_change` is given. The damage type `all` covers
    any damage. `classes` are (name, level) pairs, and `slots` are by spell level, from 1. `abilities` are added to
    those that the character has. `hp_per_level` is added to the maximum for each level that classes give later, and
    `hp_per_class_level`, of (class, HP) pairs, for each level in that class. `features` are the standing effects that
    the classes give, and `lost_features` those that the earlier classes gave and these do not.
    """

    con_moves_maximum: ClassVar[bool] = True
    all_covers_any_damage: ClassVar[bool] = True

    name: Name | None = None
    dice: HitDice | None = None
    con: Score | None = None
    max_hp: Count | None = None
    max_hp_change: Change | None = None
    trance: bool | None = None
    needs_no: tuple[Need, ...] | None = None
    die_bonus: Amount | None = None
    hp_per_level: Modifier | None = None
    hp_per_class_level: tuple[tuple[Name, Modifier], ...] | None = None
    resist: Names | None = None
    immune: Names | None = None
    vulnerable: Names | None = None
    classes: tuple[tuple[Name, Annotated[int, Bounds(ge=1, le=limits.LEVEL)]], ...] | None = None
    slots: Annotated[tuple[Amount, ...], Bounds(max_length=limits.SLOT_LEVELS)] | None = None
    pact: Amount | None = None
    companion: bool | None = None
    abilities: Annotated[tuple[Resource, ...], Bounds(max_length=limits.ABILITIES_ON_A_SHEET)] = ()
    features: Annotated[tuple["Feature", ...], Bounds(max_length=limits.EFFECTS)] = ()
    lost_features: Names = ()


class SheetV1(Sheet, kind="sheet", version=1):
    """An older version of `Sheet`. Only `max_hp` moves the maximum, and `all` is a damage type like any other."""

    con_moves_maximum = False
    all_covers_any_damage = False

    max_hp_change: None = None


class Join(Sheet, kind="join", version=2):
    """A new character with a whole sheet, or, with none, the return of one who left."""

    max_hp_change: None = None


class JoinV1(Join, kind="join", version=1):
    """An older version of `Join`, in which `all` is a damage type like any other."""

    all_covers_any_damage = False


class Leave(Event, kind="leave"):
    """The characters leave the party, which stops their clocks."""


class Set(Event, kind="set"):
    """The GM's word on some values. `dice` are (count, faces) pairs: the dice held of each size.

    `left` are the uses left of some abilities.
    """

    values: dict[SetValue, Amount] = {}
    dice: tuple[tuple[Amount, Faces], ...] = ()
    left: dict[Name, Amount] = {}

    def check(self) -> None:
        if max(self.values.get("death_successes", 0), self.values.get("death_failures", 0)) >= DEATH_SAVES:
            raise ValueError(f"fewer than {DEATH_SAVES} death saves of each sort")


class Claim(Event, kind="claim"):
    """What a player's sheet says. Changes nothing. `left` are the uses left of some abilities."""

    values: dict[ClaimValue, Amount]
    left: dict[Name, Amount] = {}


class Observed(Event, kind="observed"):
    """What another program's log shows. The ledger follows it, and the audit lists any difference."""

    values: dict[ObservedValue, Amount]


class Rolled(Event):
    """An event with an amount of hit points, which dice may have given."""

    amount: Amount
    dice: Name = ""
    rolls: Text = ""


class Part(Model):
    """The damage of one type in a hit."""

    amount: Amount
    dice: Name = ""
    rolls: Text = ""
    type: Name = ""


class Damage(Rolled, kind="damage"):
    """A hit. Those in `half` take half. One of several types has `parts`, and `amount` is their sum.

    A `final` amount has been through their defences already. With `drain`, the maximum falls by the necrotic damage
    taken, or by all of it if no part is necrotic.
    """

    type: Name = ""
    source: Text = ""
    crit: bool = False
    final: bool = False
    drain: bool = False
    half: Names = ()
    parts: Annotated[tuple[Part, ...], Bounds(max_length=limits.PARTS_OF_A_HIT)] = ()

    def check(self) -> None:
        if self.parts and sum(part.amount for part in self.parts) != self.amount:
            raise ValueError("parts that add up to the amount")


class Heal(Rolled, kind="heal"):
    """Healing."""

    source: Text = ""


class Temp(Rolled, kind="temp"):
    """Temporary hit points."""

    replace: bool = False


class EffectTerms(FieldGroup):
    """What an effect does, and how it ends. docs/reference/house-rules.md describes each.

    A field here is a key of the catalogue and of house rules, and is stored in the entry that begins the effect.
    `Bounds` check an entry, and `Meta` a rules file.
    """

    default_amount: Formula = ""
    of_class: ShortName = ""

    minutes: TermMinutes | None = None
    hours: Formula = ""
    until: RestLength | None = None
    ends_when_down: bool = False
    ends_with_temp_hp: bool = False
    replaces: bool = False

    max_bonus: Formula = ""
    max_penalty: Formula = ""
    constitution: Formula = ""
    temp_hp: Formula = ""
    takes_temp_hp: bool = False
    form_hp: Formula = ""
    resist: Names = ()
    immune: Names = ()
    vulnerable: Names = ()
    no_healing: bool = False
    die_heals: Formula = ""
    stays_at: Formula = ""
    beats_massive_damage: bool = False
    renewed_by: RestLength | None = None
    shared: bool = False
    cures: tuple[Curable, ...] = ()
    cures_only_one: bool = False
    exhaustion_after: Annotated[int, Bounds(ge=0, le=100), Meta(ge=0, le=100)] = 0

    reduces_by: Formula = ""
    reduces: Names = ()
    ward: Formula = ""
    ward_after_resistance: bool = False
    ward_refilled_by: ShortName = ""
    ward_needs_no_slot: bool = False
    caster_shares_damage: bool = False
    stops_concentration: bool = False
    delays_death: bool = False
    stabilizes: bool = False
    revives: bool = False
    ends: Names = ()
    ends_one_of: Names = ()
    regenerates: PlainDice = ""
    regenerates_minutes: TermMinutes = 0
    regenerates_at_zero: bool = False
    hp_at_once: Formula = ""
    uses_kit: bool = False
    uses_hit_die: bool = False
    others_temp_hp: Formula = ""
    once_until: RestLength | None = None
    die_heals_first: bool = False
    die_heals_outside_rest: Formula = ""
    dice_bonus: Formula = ""

    needs_no: tuple[Need, ...] = ()
    never_starves: bool = False
    board: bool = False
    shelter: bool = False
    watch_minutes: TermMinutes = 0
    in_rest: RestLength | None = None
    rest_minutes: TermMinutes = 0
    rest_hp: Formula = ""
    rest_temp_hp: Formula = ""
    rest_dice: Formula = ""
    rest_relief: Formula = ""


class Feature(Model):
    """A standing effect that comes with a sheet."""

    name: Name
    terms: EffectTerms


class Effect(Rolled, EffectTerms, kind="effect", version=2):
    """An effect begins, on the terms that the catalogue or the GM gave it. docs/reference/house-rules.md lists them.

    An `amount` of 0 means that none was given. It spends a use of an ability called as one of `spends`.
    With `by_player`, its bearer's player typed it, so a secret effect of the same name does not hide it.
    """

    may_go_to_form: ClassVar[bool] = True

    amount: Amount = 0
    name: Name
    spends: Names = ()
    by_player: bool = False


class EffectV1(Effect, kind="effect", version=1):
    """An older version of `Effect`. A bonus to the maximum is the bearer's own, even while they are in a form."""

    may_go_to_form = False


class Cast(Effect, kind="cast"):
    """The `actor` casts a spell, whose effect begins for those that it is `on`. `who` holds them all.

    `slot` is the ability that it spends, or `none`, or empty for the usual one. Each level of the slot above
    `spell_level` adds `per_slot` to the default amount. `hours_by_slot` are by the slot's level, from 1.
    """

    actor: Name
    on: Names
    slot: Name = ""
    spell_level: SpellLevel | None = None
    concentration: bool = False
    per_slot: Amount = 0
    hours_by_slot: Annotated[tuple[Amount, ...], Bounds(max_length=limits.SLOT_LEVELS)] = ()
    school: Name = ""


class End(Event, kind="end"):
    """Ends every effect of this name. A spell on which they concentrate ends for all its bearers."""

    name: Name


class DeathSave(Event, kind="deathsave"):
    """A death saving throw: what the die shows and its modifier, or only how it went."""

    roll: Annotated[int, Bounds(ge=1, le=20)] | Literal["pass", "fail"]
    bonus: Modifier = 0


class Stabilize(Event, kind="stabilize"):
    """First aid for the dying."""


class Revive(Event, kind="revive"):
    """A return from the dead."""

    hp: Count = 1


class Afflict(Event, kind="afflict", version=2):
    """Gives exhaustion, a wound or another affliction.

    `amount` is levels, wounds, points of drain or days of injury. Exhaustion with `minutes` ends by itself.
    """

    may_go_to_form: ClassVar[bool] = True

    affliction: AfflictionKind
    amount: Count = 1
    name: Name = ""
    lasting: bool = False
    minutes: Minutes | None = None


class AfflictV1(Afflict, kind="afflict", version=1):
    """An older version of `Afflict`. A drain is the character's own, even while they are in a form."""

    may_go_to_form = False


class Cure(Event, kind="cure"):
    """Takes an affliction away.

    Without `amount` or `name`: one level, one wound, all drains, or the oldest of that kind.
    """

    affliction: AfflictionKind
    amount: Count | None = None
    name: Name = ""


class Ability(Event, kind="ability"):
    """Defines an ability with limited uses; 0 uses removes it. Using a `spell` is strain.

    `gives` is what dawn returns, if not everything. Dice wait for their roll.
    """

    name: Name
    uses: Amount
    per: Recovery
    short_gives: Amount = 0
    spell: bool = False
    gives: PlainDice = ""


class Use(Event, kind="use"):
    """Uses an ability, which `heals` its user, and gives back the uses of other abilities that it `regains`.

    If it is used `on` others, it heals them instead. Its user is then the `actor`, and `who` holds them all.
    """

    name: Name
    count: Count = 1
    heals: Amount = 0
    dice: Name = ""
    rolls: Text = ""
    actor: Name = ""
    on: Names = ()
    regains: dict[Name, Count] = {}


class Regain(Event, kind="regain"):
    """Gives back uses of an ability, up to its maximum. `extra` ones go beyond that, until a night."""

    name: Name
    count: Count = 1
    extra: bool = False
    rolls: Text = ""


class Provisioned(Event):
    """An event that may say what was eaten and drunk. Each kind declares the fields itself, as with `Span`."""

    if TYPE_CHECKING:
        food: Quantity | None = None
        water: Quantity | None = None


class Routine(Event):
    """An event that can be typed for the whole party.

    One that was typed for the party holds in `party` who that was. It is for whoever the party proves to be.

    Someone in `party` and not in `who` has been taken out of it, and stays out.
    """

    party: Names = ()


class Meal(Provisioned, Routine, kind="meal"):
    """A meal: rations and pints for each character.

    With neither, a day's need. A `free` one draws nothing from the stock.
    """

    food: Quantity | None = None
    water: Quantity | None = None
    free: bool = False


class Stock(Provisioned, kind="stock"):
    """Sets the party's supplies, `changes` them by so much, or leaves them `uncounted` from now on."""

    food: Quantity | None = None
    water: Quantity | None = None
    kits: Amount | None = None
    changes: dict[Supply, Change | Annotated[float, Bounds(ge=-limits.AMOUNT, le=limits.AMOUNT)]] = {}
    uncounted: tuple[Supply, ...] = ()


class Place(Routine, kind="place"):
    """Where they are from now on, and how they spend a night there. With `board`, meals draw nothing."""

    safe: bool
    name: Name = ""
    board: bool = False
    watch: dict[Name, Length] = {}
    in_armor: Names = ()


class Split(Event, kind="split"):
    """They go their own way, as the group of this name."""

    name: Name


class Regroup(Event, kind="regroup"):
    """Ends every split, and brings everyone to this time."""


class Timed(Routine):
    """A span, or the camp that begins one.

    The versions of formats 1 and 2 are not `revised`, and keep the numbers that they had: the dying stay dying, any
    healer tends, bed rest allows a watch, a night that fails costs nothing, a limit runs from end to end, and someone
    who gets up during a march owes its saves.
    """

    revised: ClassVar[bool] = True


class Span(Timed):
    """An event that takes time.

    Each kind declares its `minutes`, since a struct takes fields from only one of its bases.
    """

    if TYPE_CHECKING:
        minutes: int

    @property
    def end(self) -> int:
        return self.at + self.minutes

    @property
    def has_length_from_clock(self) -> bool:
        """Whether its length depends on when it starts, and so is worked out again when that changes."""
        return False


class RestTerms(Provisioned, Timed):
    """The conditions of a rest. What they do not state comes from each character's place."""

    keeps_spare_dice: ClassVar[bool] = True
    tends_only_who_gains: ClassVar[bool] = True

    food: Quantity | None = None
    water: Quantity | None = None
    unsafe: bool = False
    safe: bool = False
    watch: dict[Name, Length] = {}
    tended: Names = ()
    healer: Names = ()
    in_armor: Names = ()
    force: Text = ""


class Rest(Span, RestTerms, kind="rest", version=3):
    """A rest and its conditions. `camp` is the camp that it ends, if any.

    With `when_ready` it waited for its limit, and with `usual_length` nobody said how long the night was.
    A camp may have been ended at the time of day `until`. `woke` is the order of that ending among the entries, where
    this is not simply as it was recorded.
    """

    minutes: Minutes
    rest: Name
    camp: Number | None = None
    when_ready: bool = False
    usual_length: bool = False
    until: TimeOfDay | None = None
    woke: Order | None = None

    @property
    def has_length_from_clock(self) -> bool:
        return self.usual_length or self.until is not None


class RestV2(Rest, kind="rest", version=2):
    """A rest of format 2, which is not `revised`: see `Timed`."""

    revised = False


class RestV1(RestV2, kind="rest", version=1):
    """A rest of format 1. Only the last night's spare dice can be spent, and everyone who is tended takes a kit."""

    keeps_spare_dice = False
    tends_only_who_gains = False


class Downtime(Span, RestTerms, kind="downtime", version=3):
    """Whole days of routine."""

    minutes: Minutes


class DowntimeV2(Downtime, kind="downtime", version=2):
    """Downtime of format 2, which is not `revised`: see `Timed`."""

    revised = False


class DowntimeV1(DowntimeV2, kind="downtime", version=1):
    """Downtime of format 1, which differs as `RestV1` does."""

    keeps_spare_dice = False
    tends_only_who_gains = False


class Camp(RestTerms, kind="camp", version=2):
    """The start of a rest whose end is not yet known."""

    rest: Name
    planned_minutes: Length | None = None
    when_ready: bool = False


class CampV1(Camp, kind="camp", version=1):
    """A camp of formats 1 and 2, which is not `revised`: see `Timed`."""

    revised = False


class Spend(Event, kind="spend"):
    """Hit dice spent as entry `rest` ends: (faces, roll) pairs, where a null roll closes a wound.

    `bonus` is added once, however many they are.
    """

    rest: Number
    dice: DiceSpent
    bonus: Modifier = 0
    bonus_rolls: Text = ""


class SpendWithoutRest(Event, kind="spend-no-rest"):
    """Hit dice spent outside a rest. They heal their rolls and, once, the `bonus`."""

    dice: DiceSpent
    bonus: Modifier = 0
    bonus_rolls: Text = ""


class Sleep(Span, kind="sleep", version=2):
    """Sleep that is no rest."""

    minutes: Minutes


class SleepV1(Sleep, kind="sleep", version=1):
    """Sleep of formats 1 and 2, which is not `revised`: see `Timed`."""

    revised = False


class Awake(Span, Provisioned, kind="awake", version=2):
    """A sleep gap. Food and water are per full day."""

    minutes: Minutes
    food: Quantity | None = None
    water: Quantity | None = None


class AwakeV1(Awake, kind="awake", version=1):
    """A sleep gap of formats 1 and 2, which is not `revised`: see `Timed`."""

    revised = False


class Exert(Span, kind="exert", version=2):
    """Strenuous activity."""

    minutes: Minutes
    strain: Literal["effort", "fight", "spell"] = "effort"
    march: bool = False
    exposed: Weather | None = None


class ExertV1(Exert, kind="exert", version=1):
    """Exertion of formats 1 and 2, which is not `revised`: see `Timed`."""

    revised = False


class Wait(Span, kind="wait", version=2):
    """Time passes. `until` is the time of day that was waited for, and `typed_late` says that it had just passed."""

    minutes: Length
    exposed: Weather | None = None
    until: TimeOfDay | None = None
    typed_late: bool = False

    @property
    def has_length_from_clock(self) -> bool:
        return self.until is not None

    def ending_at_its_hour(self) -> "Wait":
        """The same wait, typed as the time of day at which it ends."""
        return replace(self, until=self.end % DAY, typed_late=self.minutes >= DAY - JUST_PASSED_MINUTES)


class WaitV1(Wait, kind="wait", version=1):
    """A wait of formats 1 and 2, which is not `revised`: see `Timed`."""

    revised = False


class Save(Event, kind="save"):
    """Answers the oldest saving throw due."""

    result: Modifier | Literal["pass", "fail"]


class Note(Event, kind="note"):
    """A line for the chronicle."""

    text: Text


class Session(Event, kind="session"):
    """Starts the next game session."""

    title: Text = ""


class Scene(Event, kind="scene"):
    """Names what follows, up to the next scene, session or span other than an exertion."""

    title: Text


class Correction(Event):
    """Changes how earlier entries are read. It is listed beside the first of them, and takes no game time."""

    targets: Annotated[tuple[Number, ...], Bounds(min_length=1)]


class Undo(Correction, kind="undo"):
    """Takes entries back: for everyone, or only for `who`."""


class Redo(Correction, kind="redo"):
    """Cancels the undo numbered `undo` for these entries, or without it, every undo of them."""

    undo: Number | None = None


class Move(Correction, kind="move"):
    """Gives each target a new (at, order).

    The new times of those in `fixed` count as stated; without it, those that did before. `wakes` gives the rests
    that end camps their new `woke`.
    """

    places: tuple[tuple[Minute, Order], ...]
    fixed: tuple[Number, ...] | None = None
    wakes: tuple[tuple[Number, Order], ...] = ()

    def check(self) -> None:
        if len(self.places) != len(self.targets):
            raise ValueError("one place for each target")


class Retime(Correction, kind="retime"):
    """Carries the shifts that bring two merged copies onto one clock. Its target is the first entry merged."""


class Amend(Correction, kind="amend", version=2):
    """Retypes an entry as the `event` of this `type`. It keeps its place unless `moved`.

    Those whom it names are back in the entry, if an earlier undo took them out; unless it `keeps_out`.
    """

    type: Name
    event: dict[str, Any]
    moved: bool = False
    keeps_out: bool = False

    @property
    def brings_back(self) -> bool:
        return not self.keeps_out

    @property
    def fact(self) -> Event:
        return msgspec.convert(self.event, EVENT_TYPES[self.type], strict=False)

    def check(self) -> None:
        if self.type in EVENT_TYPES:
            EVENT_TYPES[self.type].validated(self.event)


class AmendV1(Amend, kind="amend", version=1):
    """An older version of `Amend`. Someone whom an undo took out of the entry stays out."""

    @property
    def brings_back(self) -> bool:
        return False


def topics_of(*classes: type[Event]) -> list[str]:
    """The stored names of every version of these kinds. A base class, such as `Span`, stands for the kinds under it."""
    kinds = {asked.kind for asked in classes if hasattr(asked, "kind")}
    bases = tuple(asked for asked in classes if not hasattr(asked, "kind"))
    return [topic for topic, each in EVENT_TYPES.items() if each.kind in kinds or issubclass(each, bases)]


def actor_of(event: Event) -> str:
    """The key of the one who acts on the others in a casting or a use. Empty for any other event."""
    return event.actor if isinstance(event, Cast | Use) else ""


def targets_of(event: Event) -> Names:
    """Those to whom an event happens: all whom it names, unless one of them only acts on the others."""
    if isinstance(event, Cast | Use) and event.actor:
        return tuple(key for key in event.on if key in event.who)
    return event.who


def stored_form(event: Event) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(event)
    return fields


class _Decoders(dict[str, Callable[[str | bytes | msgspec.Raw], Event]]):
    """The JSON decoder for each stored name of an event, made when it is first needed."""

    def __missing__(self, topic: str) -> Callable[[str | bytes | msgspec.Raw], Event]:
        self[topic] = msgspec.json.Decoder(EVENT_TYPES[topic], strict=False).decode
        return self[topic]


# By topic, for JSON that was validated before it was stored. They check types, and no bounds.
DECODERS = _Decoders()
