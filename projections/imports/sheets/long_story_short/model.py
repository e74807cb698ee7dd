"""The shape of a Long Story Short character, as the site and its converters write it."""

from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from projections.imports.sheets.model_base import DieSize, Level, Many, Number, SheetPart, Text, is_blank


class WrappedValues(SheetPart):
    """A part whose fields come as `{"value": ...}`."""

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        unboxed = {key: _unboxed(field) for key, field in fields.items()}
        return {key: value for key, value in unboxed.items() if not is_blank(value)}


def _unboxed(field: object) -> object:
    # A box that was never filled in keeps its caption and has no value.
    if isinstance(field, dict) and ("value" in field or field.keys() <= {"name", "label"}):
        return field.get("value")
    return field


class BonusSource(SheetPart):
    kind: Text = ""
    ref_id: Text = ""


class Bonus(SheetPart):
    id: Text = ""
    label: Text = ""
    target: Text = ""
    mode: Text = ""
    kind: Text = ""
    formula: Text = Field(default="0", validation_alias=AliasChoices("expr", "value"))
    priority: float | None = None
    disabled: bool = False
    source: BonusSource = Field(default_factory=BonusSource)
    conditional: dict[str, object] | None = None


class Switch(SheetPart):
    """An effect, which can be `disabled`, or an attunement slot, which can be `checked`."""

    id: Text = ""
    disabled: bool = False
    checked: bool = False


class Stat(SheetPart):
    score: Number | None = None
    bonuses: Many[Bonus] = Field(default_factory=list)


class Info(WrappedValues):
    level: Level | None = None
    char_class: Text = ""
    char_subclass: Text = ""
    race: Text = ""


class DicePool(SheetPart):
    max: Level = Field(default=0, validation_alias=AliasChoices("max", "total"))
    current: Number | None = None


class Vitality(WrappedValues):
    max_hp: Number = Field(default=0, validation_alias="hp-max")
    max_hp_bonus: Number = Field(default=0, validation_alias="hp-max-bonus")
    max_hp_con_bonus: Number = Field(default=0, validation_alias="hp-max-con-bonus")
    hp: Number | None = Field(default=None, validation_alias="hp-current")
    temp_hp: Number = Field(default=0, validation_alias="hp-temp")
    is_dying: bool = False
    death_successes: Number = 0
    death_fails: Number = 0
    die: Text = Field(default="", validation_alias="hit-die")
    dice_left: Number | None = Field(default=None, validation_alias="hp-dice-current")
    pools: dict[DieSize, DicePool] = Field(default={}, validation_alias="hp-dice-multi", max_length=50)


class SlotCount(SheetPart):
    value: Number = 0
    filled: Number = 0


class Resource(SheetPart):
    name: Text = ""
    max: Text = "0"
    current: Number | None = None
    is_short_rest: bool = False
    is_long_rest: bool = False


def _only_slots(spells: object) -> object:
    """By level, from keys such as `slots-3`."""
    keys = {f"slots-{level}": level for level in range(1, 10)}
    return (
        {keys[key]: count for key, count in spells.items() if key in keys and count} if isinstance(spells, dict) else {}
    )


SlotCounts = Annotated[dict[int, SlotCount], BeforeValidator(_only_slots)]


class Character(WrappedValues):
    name: Text = ""
    info: Info = Field(default_factory=Info)
    stats: dict[str, Stat] = Field(default={}, max_length=50)
    vitality: Vitality = Field(default_factory=Vitality)
    exhaustion: Number = 0
    bonuses: Many[Bonus] = Field(default_factory=list)
    effects: Many[Switch] = Field(default_factory=list)
    attunements_list: Many[Switch] = Field(default_factory=list)
    conditions: Many[object] = Field(default_factory=list)
    spells: SlotCounts = Field(default_factory=dict)
    spells_pact: SlotCounts = Field(default_factory=dict)
    resources: dict[str, Resource] = Field(default={}, max_length=1_000)
    text: object = None
