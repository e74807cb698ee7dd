"""The shape of a Foundry VTT actor, in every layout that dnd5e has had from 1.x to 6.x."""

import math
import re
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field, field_validator

from ledger import limits
from projections.imports.sheets.model_base import DieSize, Level, Many, Number, SheetPart, Text, is_blank

SYSTEM = AliasChoices("system", "data")
PROGRESSION = AliasChoices(AliasPath("spellcasting", "progression"), "spellcasting")
SECONDS_BY_UNIT = {"seconds": 1, "rounds": 6, "minutes": 60, "hours": 3_600, "days": 86_400}

Seconds = Annotated[float, Field(ge=-1e18, le=1e18)]


def _as_text(value: object) -> object:
    """Effects on other things may hold lists or booleans, which must not spoil the sheet."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, str | int | float) and not isinstance(value, bool) else "?"


def _as_list(value: object) -> object:
    return list(value.values()) if isinstance(value, dict) else value


def _as_entries(value: object) -> object:
    """Foundry 14 may keep a list where earlier versions had text."""
    return ";".join(str(_as_text(each)) for each in value) if isinstance(value, list) else _as_text(value)


def _as_names(value: object) -> object:
    """A set of keys, which modules also write as one key or as ticks."""
    if isinstance(value, dict):
        return [name for name, ticked in value.items() if ticked]
    return [value] if isinstance(value, str) else value


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’.]", "", name.lower())))


Formula = Annotated[Text, BeforeValidator(_as_text)]
Names = Annotated[Many[Text], BeforeValidator(_as_names)]


class EffectChange(SheetPart):
    key: Text = ""
    value: Annotated[Text, BeforeValidator(_as_entries)] = "0"
    # Foundry 14 names the operation in `type`; before that it was a number in `mode`.
    mode: Formula = Field(default="2", validation_alias=AliasChoices("type", "mode"))
    priority: float | None = None
    filters: Any = Field(default=None, validation_alias="conditions")


class Duration(SheetPart):
    seconds: Seconds = 0
    rounds: Seconds = 0
    start_time: Seconds | None = None
    # Foundry 14 has these two instead.
    value: Seconds = 0
    units: Text = "seconds"


class Effect(SheetPart):
    name: Text = ""
    label: Text = ""
    type: Text = ""
    disabled: bool = False
    transfer: bool = False
    origin: Text = ""
    # dnd5e 6 moves the origin here, under the kind of document that it names.
    origins: Any = Field(default=None, validation_alias=AliasPath("system", "origin"))
    changes: Many[EffectChange] = Field(
        default=[], validation_alias=AliasChoices(AliasPath("system", "changes"), "changes")
    )
    old_level: Number | None = Field(default=None, validation_alias=AliasPath("flags", "dnd5e", "exhaustionLevel"))
    # From dnd5e 6, exhaustion is one of any number of conditions with levels.
    condition: Formula = Field(default="", validation_alias=AliasPath("system", "type"))
    level: Formula = Field(default="", validation_alias=AliasPath("system", "level"))
    filters: Any = Field(default=None, validation_alias=AliasPath("system", "conditions"))
    duration: dict[str, Any] = Field(default_factory=dict)
    start: Seconds | None = Field(default=None, validation_alias=AliasPath("start", "time"))
    ends_on: Any = Field(default=None, validation_alias=AliasPath("flags", "dae", "specialDuration"))
    statuses: Names = Field(default_factory=list)
    old_status: Text | None = Field(default=None, validation_alias=AliasPath("flags", "core", "statusId"))

    @property
    def is_active(self) -> bool:
        """Foundry 14 leaves an effect that has lapsed on the sheet, and marks it."""
        return not (self.disabled or self.duration.get("expired"))

    @property
    def has_end(self) -> bool:
        return bool(self.ends_on) or any(map(self.duration.get, ("seconds", "rounds", "turns", "value", "expiry")))

    @property
    def source_item(self) -> str:
        """The id of the item that it came from, if any."""
        origins = self.origins if isinstance(self.origins, dict) else {}
        # A copy's `item` may still name the compendium's, so it comes last.
        paths = [*(str(origins.get(kind)) for kind in ("activity", "effect", "item")), self.origin]
        return next(filter(None, (path.partition("Item.")[2].partition(".")[0] for path in paths)), "")

    @property
    def exhaustion(self) -> int | None:
        if self.condition == "exhaustion" or (self.level.isdecimal() and "exhaustion" in self.conditions):
            return int(self.level) if self.level.isdecimal() else self.old_level or 1
        return self.old_level

    def minutes_left(self, world_time: int | None) -> int | None:
        """`world_time` is in seconds. Without it, or without a start, this is the whole duration."""
        duration = Duration.model_validate(self.duration)
        seconds = duration.seconds or 6 * duration.rounds or duration.value * SECONDS_BY_UNIT.get(duration.units, 0)
        if not seconds:
            return None
        start = self.start if duration.start_time is None else duration.start_time
        passed = 0 if world_time is None or start is None else max(world_time - start, 0)
        # Foundry keeps applying an effect that has run out, until it is removed or marked as lapsed.
        return min(max(math.ceil((seconds - passed) / 60), 1), limits.DURATION_DAYS * 24 * 60)

    @property
    def conditions(self) -> set[str]:
        """Without a module's prefix, as in `Convenient Effect: Dead`."""
        return {each.rpartition(": ")[2].lower() for each in [*self.statuses, self.old_status] if each}

    @property
    def title(self) -> str:
        return self.name or self.label


class Advancement(SheetPart):
    type: Text = ""
    # `title` before dnd5e 6.
    name: Text = Field(default="", validation_alias=AliasChoices("name", "title"))
    value: Any = None
    configuration: Any = None


class Scale(SheetPart):
    """A number that grows with a class, such as a barbarian's rages."""

    identifier: Text = ""
    scale: dict[Level, dict[str, Any]] = Field(default={}, max_length=200)

    def at(self, level: int) -> int | None:
        """Dice have a `number`. A step may leave out what stays the same."""
        steps = (self.scale[first] for first in sorted(self.scale, reverse=True) if first <= level)
        values = (step.get("value", step.get("number")) for step in steps)
        found = next((value for value in values if value is not None), 0)
        return int(found) if re.fullmatch("[0-9]{1,5}", str(found)) else None


class Recovery(SheetPart):
    period: Text = ""
    type: Text = "recoverAll"
    formula: Formula = ""

    @property
    def amount(self) -> str:
        """Empty for everything. A formula lingers after the type is changed."""
        return self.formula if self.type == "formula" else ""


class Uses(SheetPart):
    """An item's limited uses.

    Before dnd5e 4 there was a `value` left and one period, `per`, and `recovery` was a formula.
    """

    max: Formula = ""
    spent: Number = 0
    value: Number | None = None
    per: Text = ""
    recovery: Many[Recovery] | Text = ""

    @property
    def recoveries(self) -> list[Recovery]:
        if isinstance(self.recovery, list):
            return self.recovery
        period = ("day" if self.recovery else "") if self.per == "charges" else self.per
        return [Recovery(period=period, type="formula", formula=self.recovery)] if period else []


class Activity(SheetPart):
    name: Text = ""
    type: Text = ""
    uses: Uses = Field(default_factory=Uses)


Advancements = Annotated[Many[Advancement], BeforeValidator(_as_list)]


class ItemState(SheetPart):
    advancement: Advancements = Field(default_factory=list)
    identifier: Text = ""
    class_identifier: Text = ""
    level: Formula = ""
    progression: Formula = Field(default="none", validation_alias=PROGRESSION)
    uses: Uses = Field(default_factory=Uses)
    activities: Annotated[Many[Activity], BeforeValidator(_as_list)] = Field(default_factory=list)
    equipped: bool | None = None
    attuned: bool = False
    attunement: Annotated[Text, BeforeValidator(_as_text)] = ""
    subtype: Any = Field(default=None, validation_alias=AliasChoices(AliasPath("type", "value"), "consumableType"))


class Item(SheetPart):
    id: Text = Field(default="", validation_alias="_id")
    name: Text = ""
    type: Text
    state: ItemState = Field(default_factory=ItemState, validation_alias=SYSTEM)
    effects: Many[Effect] = Field(default_factory=list)

    def granted(self, trait: str) -> list[str]:
        """What the advancements taken on a race, class or feat gave: `fire` for `dr:fire`."""
        taken = (step.value for step in self.state.advancement if step.type == "Trait")
        chosen = (name for value in taken for name in TraitsChosen.model_validate(value or {}).chosen)
        return [name.removeprefix(f"{trait}:") for name in chosen if name.startswith(f"{trait}:")]


class TraitsChosen(SheetPart):
    chosen: Names = Field(default_factory=list)


class HitPointRolls(SheetPart):
    by_level: dict[Level, Literal["max", "avg"] | Number] = Field(validation_alias="HitPoints")

    @field_validator("by_level", mode="before")
    @classmethod
    def _only_levels_taken(cls, rolls: object) -> object:
        if isinstance(rolls, dict) and len(rolls) <= 1_000:
            return {level: roll for level, roll in rolls.items() if not is_blank(roll)}
        raise ValueError("expected a roll for each level")


class ClassLevels(SheetPart):
    identifier: Text = ""
    levels: Level = 1
    progression: Formula = Field(default="none", validation_alias=PROGRESSION)
    rules: Formula = Field(default="", validation_alias=AliasPath("source", "rules"))
    die: DieSize = Field(validation_alias=AliasChoices(AliasPath("hd", "denomination"), "hitDice"))
    spent: Number | None = Field(default=0, validation_alias=AliasChoices(AliasPath("hd", "spent"), "hitDiceUsed"))
    extra_dice: Text | None = Field(default=None, validation_alias=AliasPath("hd", "additional"))
    advancement: Advancements = Field(default_factory=list)

    @property
    def rolls(self) -> list[Literal["max", "avg"] | int]:
        for step in self.advancement:
            if step.type == "HitPoints" and step.value:
                return list(HitPointRolls.model_validate({"HitPoints": step.value}).by_level.values())
        return []


class ClassItem(SheetPart):
    id: Text = Field(default="", validation_alias="_id")
    name: Text = ""
    system: ClassLevels = Field(validation_alias=SYSTEM)

    @property
    def identifier(self) -> str:
        return self.system.identifier or slug(self.name)


class HitPointBonuses(SheetPart):
    level: Text = "0"
    overall: Text = "0"


class HitPoints(SheetPart):
    value: Number | None = None
    max: Number | None = None
    temp: Number = 0
    tempmax: Number = 0
    formula: Formula = ""
    bonuses: HitPointBonuses = Field(default_factory=HitPointBonuses)


class DeathSaves(SheetPart):
    success: Number = 0
    failure: Number = 0


class DamageTrait(SheetPart):
    value: Names = Field(default_factory=list)
    bypasses: Names = Field(default_factory=list)
    custom: Text = ""


class Traits(SheetPart):
    dr: DamageTrait = Field(default_factory=DamageTrait)
    di: DamageTrait = Field(default_factory=DamageTrait)
    dv: DamageTrait = Field(default_factory=DamageTrait)
    size: Formula = "med"


class Attributes(SheetPart):
    hp: HitPoints
    death: DeathSaves = Field(default_factory=DeathSaves)
    exhaustion: Number = 0
    dice_spent: Number | None = Field(default=None, validation_alias=AliasPath("hd", "spent"))


class Ability(SheetPart):
    value: Number = 10


class SpellSlots(SheetPart):
    value: Number | None = None
    override: Number | None = None


class Counter(SheetPart):
    label: Text = ""
    max: Formula = "0"
    value: Number = 0
    sr: bool = False
    lr: bool = False


def _only_objects(parts: object) -> object:
    """Modules keep values of their own among these."""
    return {key: part for key, part in parts.items() if isinstance(part, dict)} if isinstance(parts, dict) else {}


class ActorData(SheetPart):
    abilities: dict[str, Ability] = Field(max_length=50)
    con: Number = Field(validation_alias=AliasPath("abilities", "con", "value"))
    attributes: Attributes
    traits: Traits = Field(default_factory=Traits)
    race: Annotated[Text, BeforeValidator(_as_text)] = Field(default="", validation_alias=AliasPath("details", "race"))
    first_class: Formula = Field(default="", validation_alias=AliasPath("details", "originalClass"))
    spells: Annotated[dict[str, SpellSlots], BeforeValidator(_only_objects)] = Field(default_factory=dict)
    resources: Annotated[dict[str, Counter], BeforeValidator(_only_objects)] = Field(default_factory=dict)
    challenge: Formula = Field(default="0", validation_alias=AliasPath("details", "cr"))
    spell_level: Formula = Field(
        default="0",
        validation_alias=AliasChoices(AliasPath("attributes", "spell", "level"), AliasPath("details", "spellLevel")),
    )

    @property
    def caster_level(self) -> int:
        """Of an NPC with no class."""
        return int(self.spell_level) if self.spell_level.isdecimal() else 0


class Actor(SheetPart):
    id: Text = Field(default="", validation_alias="_id")
    type: Text = ""
    name: Text = ""
    system: ActorData = Field(validation_alias=SYSTEM)
    items: Many[Item]
    effects: Many[Effect] = Field(default_factory=list)
    classes: Many[ClassItem] = Field(validation_alias="items")

    @field_validator("classes", mode="before")
    @classmethod
    def _only_classes(cls, items: object) -> object:
        if isinstance(items, list):
            return [item for item in items if isinstance(item, dict) and item.get("type") == "class"]
        return items
