"""The shape of a Foundry VTT actor, in every layout that dnd5e has had from 1.x to 5.x."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, AliasPath, BeforeValidator, Field, field_validator

from cli.formats.sheets.fields import DieSize, Level, Many, Number, SheetPart, Text, is_blank

SYSTEM = AliasChoices("system", "data")


def _as_text(value: object) -> object:
    """Effects on other things may hold lists or booleans, which must not spoil the sheet."""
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


Names = Annotated[Many[Text], BeforeValidator(_as_names)]


class EffectChange(SheetPart):
    key: Text = ""
    value: Annotated[Text, BeforeValidator(_as_entries)] = "0"
    # Foundry 14 names the operation in `type`; before that it was a number in `mode`.
    mode: Text = Field(default="2", validation_alias=AliasChoices("type", "mode"))
    priority: float | None = None


class Effect(SheetPart):
    name: Text = ""
    label: Text = ""
    type: Text = ""
    disabled: bool = False
    transfer: bool = False
    origin: Text = ""
    changes: Many[EffectChange] = Field(
        default=[], validation_alias=AliasChoices(AliasPath("system", "changes"), "changes")
    )
    exhaustion: Number | None = Field(default=None, validation_alias=AliasPath("flags", "dnd5e", "exhaustionLevel"))
    duration: dict[str, Any] = Field(default_factory=dict)
    ends_on: Any = Field(default=None, validation_alias=AliasPath("flags", "dae", "specialDuration"))
    statuses: Names = Field(default_factory=list)
    old_status: Text | None = Field(default=None, validation_alias=AliasPath("flags", "core", "statusId"))

    @property
    def has_end(self) -> bool:
        return bool(self.ends_on) or any(map(self.duration.get, ("seconds", "rounds", "turns", "value")))

    @property
    def conditions(self) -> set[str]:
        """Without a module's prefix, as in `Convenient Effect: Dead`."""
        return {each.rpartition(": ")[2].lower() for each in [*self.statuses, self.old_status] if each}

    @property
    def title(self) -> str:
        return self.name or self.label


class Advancement(SheetPart):
    type: Text = ""
    value: Any = None


Advancements = Annotated[Many[Advancement], BeforeValidator(_as_list)]


class ItemState(SheetPart):
    advancement: Advancements = Field(default_factory=list)
    identifier: Text = ""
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
    name: Text = ""
    system: ClassLevels = Field(validation_alias=SYSTEM)


class HitPointBonuses(SheetPart):
    level: Text = "0"
    overall: Text = "0"


class HitPoints(SheetPart):
    value: Number | None = None
    max: Number | None = None
    temp: Number = 0
    tempmax: Number = 0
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


class Attributes(SheetPart):
    hp: HitPoints
    death: DeathSaves = Field(default_factory=DeathSaves)
    exhaustion: Number = 0


class Ability(SheetPart):
    value: Number = 10


class ActorData(SheetPart):
    abilities: dict[str, Ability] = Field(max_length=50)
    con: Number = Field(validation_alias=AliasPath("abilities", "con", "value"))
    attributes: Attributes
    traits: Traits = Field(default_factory=Traits)
    race: Annotated[Text, BeforeValidator(_as_text)] = Field(default="", validation_alias=AliasPath("details", "race"))


class Actor(SheetPart):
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
