"""The events of a campaign. They hold facts (amounts, lengths, rolls), never results.

`kind` and `version` make the stored name, such as `damage.v1`. Defaults are left out of what is stored, so a
default never changes; a change of meaning takes a new version.
"""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ledger import limits
from ledger.clock import LAST_MINUTE, LONGEST_MINUTES

FORMAT_VERSION = 1

Minute = Annotated[int, Field(ge=0, le=LAST_MINUTE)]
Order = Annotated[str, Field(pattern=r"^-?[0-9lmn]+m$")]
Length = Annotated[int, Field(ge=0, le=LONGEST_MINUTES)]
Number = Annotated[int, Field(ge=1, le=limits.ENTRIES)]
Amount = Annotated[int, Field(ge=0, le=limits.AMOUNT)]
Count = Annotated[int, Field(ge=1, le=limits.AMOUNT)]
Quantity = Annotated[int | float, Field(ge=0, le=limits.AMOUNT)]
Faces = Annotated[int, Field(ge=2, le=limits.DIE_FACES)]
# A character's key is the name that they joined under, with room for a suffix if it was taken.
Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS + 10)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]
Names = tuple[Name, ...]
HitDice = Annotated[tuple[tuple[Annotated[int, Field(ge=1, le=limits.LEVEL)], Faces], ...], Field(min_length=1)]
Score = Annotated[int, Field(ge=1, le=limits.ABILITY_SCORE)]
Need = Literal["food", "water", "sleep"]
AfflictionKind = Literal["exhaustion", "wound", "drain", "injury", "disease", "poison", "no-healing"]
SetValue = Literal["hp", "temp_hp", "hd", "exhaustion"]
ClaimValue = Literal["hp", "max_hp", "temp_hp", "hd", "exhaustion", "wounds"]

EVENT_TYPES: dict[str, type["Event"]] = {}


class Event(BaseModel):
    # Building every validator up front would cost each command more than its own work.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    kind: ClassVar[str]
    version: ClassVar[int] = 1
    topic: ClassVar[str]

    at: Minute
    order: Order
    who: Names = ()
    note: Text = ""
    secret: bool = False

    def __init_subclass__(cls, kind: str = "", **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if kind:
            cls.kind = kind
            cls.topic = f"{kind}.v{cls.version}"
            EVENT_TYPES[cls.topic] = cls

    @property
    def end(self) -> int:
        return self.at

    @property
    def position(self) -> tuple[int, str]:
        return self.at, self.order


class Adoption(Event):
    rules: dict[str, Any]


class New(Adoption, kind="new"):
    """Starts the campaign, with a resolved copy of its rule set and calendar."""

    format: int
    name: Name
    calendar: dict[str, Any] | None = None


class RulesUse(Adoption, kind="rules"):
    """Adopts a resolved rule set from this time on."""


class Sheet(Event, kind="sheet"):
    """Changes a character sheet. `dice` are (count, faces) pairs; what is absent stays as it was."""

    name: Name | None = None
    dice: HitDice | None = None
    con: Score | None = None
    max_hp: Count | None = None
    trance: bool | None = None
    needs_no: tuple[Need, ...] | None = None
    die_bonus: Amount | None = None
    resist: Names | None = None
    immune: Names | None = None
    vulnerable: Names | None = None


class Join(Sheet, kind="join"):
    """A new character with a whole sheet, or, with none, the return of one who left."""


class Leave(Event, kind="leave"):
    """Stops the characters' clocks."""


class Set(Event, kind="set"):
    """The GM's word on some values. `dice` are (count, faces) pairs: the dice held of each size."""

    values: dict[SetValue, Amount] = Field(default_factory=dict)
    dice: tuple[tuple[Amount, Faces], ...] = ()


class Claim(Event, kind="claim"):
    """What a player's sheet says. Changes nothing."""

    values: dict[ClaimValue, Amount]


class Rolled(Event):
    amount: Amount
    dice: Name = ""
    rolls: Text = ""


class Damage(Rolled, kind="damage"):
    """A hit. Those in `half` take half."""

    type: Name = ""
    source: Text = ""
    crit: bool = False
    half: Names = ()


class Heal(Rolled, kind="heal"):
    """Healing."""


class Temp(Rolled, kind="temp"):
    """Temporary hit points."""

    replace: bool = False


class DeathSave(Event, kind="deathsave"):
    """A death saving throw."""

    roll: Annotated[int, Field(ge=1, le=20)]


class Stabilize(Event, kind="stabilize"):
    """First aid for the dying."""


class Revive(Event, kind="revive"):
    """A return from the dead."""

    hp: Count = 1


class Afflict(Event, kind="afflict"):
    """`amount` is levels, wounds, points of drain or days of injury."""

    affliction: AfflictionKind
    amount: Count = 1
    name: Name = ""
    lasting: bool = False


class Cure(Event, kind="cure"):
    """Without `amount` or `name`: one level, one wound, all drains, or the oldest of that kind."""

    affliction: AfflictionKind
    amount: Count | None = None
    name: Name = ""


class Ability(Event, kind="ability"):
    """Defines an ability with limited uses; 0 uses removes it."""

    name: Name
    uses: Amount
    per: Literal["short", "long"]


class Use(Event, kind="use"):
    """Uses an ability."""

    name: Name
    count: Count = 1


class Provisioned(Event):
    food: Quantity | None = None
    water: Quantity | None = None


class Meal(Provisioned, kind="meal"):
    """Rations and pints for each character. With neither, a day's need."""


class Stock(Provisioned, kind="stock"):
    """Sets the party's supplies."""

    kits: Amount | None = None


class Span(Event):
    minutes: Annotated[Length, Field(ge=1)]

    @property
    def end(self) -> int:
        return self.at + self.minutes


class RestTerms(Provisioned):
    unsafe: bool = False
    watch: dict[Name, Length] = Field(default_factory=dict)
    tended: Names = ()
    in_armor: Names = ()
    force: Text = ""


class Rest(Span, RestTerms, kind="rest"):
    """A rest and its conditions. `camp` is the camp that it ends, if any."""

    rest: Name
    camp: Number | None = None


class Downtime(Span, RestTerms, kind="downtime"):
    """Whole days of routine."""


class Camp(RestTerms, kind="camp"):
    """The start of a rest whose end is not yet known."""

    rest: Name
    planned_minutes: Length | None = None


class Spend(Event, kind="spend"):
    """Hit dice spent as entry `rest` ends: (faces, roll) pairs, where a null roll closes a wound."""

    rest: Number
    dice: Annotated[
        tuple[tuple[Faces, Annotated[int, Field(ge=1, le=limits.DIE_FACES)] | None], ...], Field(min_length=1)
    ]


class Sleep(Span, kind="sleep"):
    """Sleep that is no rest."""


class Awake(Span, Provisioned, kind="awake"):
    """A sleep gap. Food and water are per full day."""


class Exert(Span, kind="exert"):
    """Strenuous activity."""

    strain: Literal["effort", "fight", "spell"] = "effort"


class Wait(Span, kind="wait"):
    """Time passes."""


class Save(Event, kind="save"):
    """Answers the oldest saving throw due."""

    result: Annotated[int, Field(ge=-100, le=100)] | Literal["pass", "fail"]


class Note(Event, kind="note"):
    """A line for the chronicle."""

    text: Text


class Session(Event, kind="session"):
    """Starts the next game session."""

    title: Text = ""


class Correction(Event):
    """Changes how earlier entries are read. It is listed beside the first of them, and takes no game time."""

    targets: Annotated[tuple[Number, ...], Field(min_length=1)]


class Undo(Correction, kind="undo"):
    """Takes entries back: for everyone, or only for `who`."""


class Redo(Correction, kind="redo"):
    """Cancels the undo numbered `undo` for these entries, or without it, every undo of them."""

    undo: Number | None = None


class Move(Correction, kind="move"):
    """Gives each target a new (at, order)."""

    places: tuple[tuple[Minute, Order], ...]

    @field_validator("places")
    @classmethod
    def _one_place_each(cls, places: tuple[object, ...], info: Any) -> tuple[object, ...]:
        if len(places) != len(info.data.get("targets", ())):
            raise ValueError("one place for each target")
        return places


class Amend(Correction, kind="amend"):
    """Retypes an entry as the `event` of this `type`. It keeps its place unless `moved`."""

    type: Name
    event: dict[str, Any]
    moved: bool = False

    @property
    def fact(self) -> Event:
        return EVENT_TYPES[self.type].model_validate(self.event)


def stored_form(event: Event) -> dict[str, Any]:
    fields: dict[str, Any] = event.__pydantic_serializer__.to_python(event, exclude_defaults=True)
    return fields


def parse_event(topic: str, json: str | bytes) -> Event:
    event: Event = EVENT_TYPES[topic].__pydantic_validator__.validate_json(json)
    return event
