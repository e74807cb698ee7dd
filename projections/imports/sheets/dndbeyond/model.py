"""The shape of a D&D Beyond character."""

from typing import NamedTuple

from pydantic import AliasPath, Field

from projections.imports.sheets.model_base import DieSize, Level, Many, Number, SheetPart, Text


class Modifier(SheetPart):
    type: Text = ""
    sub_type: Text = ""
    value: float | None = Field(default=None, allow_inf_nan=False, ge=-1e9, le=1e9)
    stat_id: int | None = None
    component_id: int | None = None
    restriction: Text = ""
    dice: object = None
    lasts: object = Field(default=None, validation_alias=AliasPath("duration", "durationInterval"))

    @property
    def amount(self) -> int:
        return int(self.value or 0)


class Grant(NamedTuple):
    """A modifier in force. `levels` is what a bonus per level is multiplied by: those in `of_class`, if it has one.

    `needs` names the feature or potion that must be used first.
    """

    modifier: Modifier
    source: str
    levels: int
    needs: str = ""
    of_class: str = ""


class Modifiers(SheetPart):
    race: Many[Modifier] = Field(default_factory=list)
    classes: Many[Modifier] = Field(default=[], validation_alias="class")
    background: Many[Modifier] = Field(default_factory=list)
    feat: Many[Modifier] = Field(default_factory=list)


class Definition(SheetPart):
    id: int | None = None
    name: Text = ""
    required_level: Number = 1
    level: Number = 0


class Feature(SheetPart):
    """A trait, a class feature, or an option chosen for the feature `component_id`."""

    definition: Definition = Field(default_factory=Definition)
    component_id: int | None = None


class Uses(SheetPart):
    max_uses: Number = 0
    number_used: Number = 0
    reset_type: Text = ""
    stat_modifier_uses_id: Number = 0
    operator: Number = 1
    use_proficiency_bonus: bool = False
    proficiency_bonus_operator: Number = 1


class Action(SheetPart):
    """Or a spell that a feature grants, whose name is in its definition."""

    name: Text = ""
    definition: Definition = Field(default_factory=Definition)
    limited_use: Uses = Field(default_factory=Uses)


class Actions(SheetPart):
    race: Many[Action] = Field(default_factory=list)
    classes: Many[Action] = Field(default=[], validation_alias="class")
    background: Many[Action] = Field(default_factory=list)
    feat: Many[Action] = Field(default_factory=list)


class SlotsUsed(SheetPart):
    level: Number = 0
    used: Number = 0


class Subclass(SheetPart):
    name: Text = ""
    can_cast_spells: bool = False
    class_features: Many[Definition] = Field(default_factory=list)


class ClassDefinition(Subclass):
    hit_dice: DieSize
    share: Level | None = Field(default=None, validation_alias=AliasPath("spellRules", "multiClassSpellSlotDivisor"))


class CharacterClass(SheetPart):
    level: Level
    hit_dice_used: Number = 0
    is_starting_class: bool = False
    definition: ClassDefinition
    subclass_definition: Subclass = Field(default_factory=Subclass)
    class_features: Many[Feature] = Field(default_factory=list)

    @property
    def features(self) -> list[Definition]:
        """Including those of levels not yet reached."""
        listed = [feature.definition for feature in self.class_features]
        return listed or self.definition.class_features + self.subclass_definition.class_features


class ItemDefinition(SheetPart):
    name: Text = ""
    can_equip: bool = True
    can_attune: bool = False
    is_consumable: bool = False
    granted_modifiers: Many[Modifier] = Field(default_factory=list)


class Item(SheetPart):
    definition: ItemDefinition = Field(default_factory=ItemDefinition)
    equipped: bool = False
    is_attuned: bool = False
    limited_use: Uses = Field(default_factory=Uses)


class Stat(SheetPart):
    id: int
    value: Number | None = None


class Condition(SheetPart):
    id: int
    level: Number = 1


class DeathSaves(SheetPart):
    success_count: Number = 0
    fail_count: Number = 0
    is_stabilized: bool = False


class Adjustment(SheetPart):
    type: Number = 0
    adjustment_id: Number = 0
    source: Text = ""


class Race(SheetPart):
    full_name: Text = ""
    racial_traits: Many[Feature] = Field(default_factory=list)


class Character(SheetPart):
    name: Text = ""
    base_hit_points: Number
    bonus_hit_points: Number = 0
    override_hit_points: Number = 0
    removed_hit_points: Number = 0
    temporary_hit_points: Number = 0
    hit_point_type: int | None = Field(default=None, validation_alias=AliasPath("preferences", "hitPointType"))
    stats: Many[Stat]
    bonus_stats: Many[Stat] = Field(default_factory=list)
    override_stats: Many[Stat] = Field(default_factory=list)
    race: Race = Field(default_factory=Race)
    classes: Many[CharacterClass]
    class_options: Many[Feature] | None = Field(default=None, validation_alias=AliasPath("options", "class"))
    background_feats: Many[Definition] | None = Field(
        default=None, validation_alias=AliasPath("background", "definition", "grantedFeats")
    )
    inventory: Many[Item] = Field(default_factory=list)
    modifiers: Modifiers = Field(default_factory=Modifiers)
    actions: Actions = Field(default_factory=Actions)
    spells: Actions = Field(default_factory=Actions)
    feats: Many[Feature] = Field(default_factory=list)
    spell_slots: Many[SlotsUsed] = Field(default_factory=list)
    pact_magic: Many[SlotsUsed] = Field(default_factory=list)
    conditions: Many[Condition] = Field(default_factory=list)
    death_saves: DeathSaves = Field(default_factory=DeathSaves)
    custom_defense_adjustments: Many[Adjustment] = Field(default_factory=list)
