"""The fields that requests share."""

from typing import Annotated

from projections.command_fields import AUTHOR, CONSENT, DeclaredCommand, Field, Kind
from projections.engine.name_lookup import Who

Time = str | int
"""Text such as `day 3 14:05`, or minutes since day 1 00:00."""
Duration = str | int
"""Text such as `1h30m`, or minutes."""
Whole = str | int
Quantity = str | float

Characters = Annotated[Who, Field("characters", "Who")]
Character = Annotated[Who, Field("character", "Who")]
Amount = Annotated[Whole, Field("amount", "Amount", "A number, or dice such as 2d6+3.")]
LENGTH = Field(
    "duration",
    "How long",
    "Such as 90m, 8h or 3d.",
    russian="на",
    called="for",
    headings=("length", "длительность", "продолжительность"),
)
FOOD = Field("quantity", "Food", russian="еда", headings=("rations", "рационы"))
WATER = Field("quantity", "Water", russian="вода")
WATCH = Field("watches", "Watches", "Time that each spends on watch, such as 2h.", "стража", headings=("дозор",))
IN_ARMOR = Field(
    "characters",
    "In heavy armour",
    "Those who sleep in heavy armour. Under some rules, medium armour counts too.",
    "в-броне",
    headings=("armor", "armour", "in armour", "броня"),
)

RESIST = Field(
    "list",
    "Resists",
    "Damage types that are halved; or all, or none.",
    "сопротивление",
    shape="TYPES",
    among="types",
    seldom_used=True,
)
IMMUNE = RESIST._replace(label="Immune to", hint="Damage types that do nothing; or all, or none.", russian="иммунитет")
VULNERABLE = RESIST._replace(
    label="Vulnerable to", hint="Damage types that are doubled; or all, or none.", russian="уязвимость"
)
ON = Field("characters", "On whom", "Those that it is for. Default: the one who does it.", "цель", headings=("target",))
BONUS = Field("number", "Bonus", russian="бонус", seldom_used=True)

PLACING = ("at", "after", "before", "meanwhile")


def _shared(kind: Kind, label: str, hint: str, russian: str, *headings: str) -> Field:
    return Field(kind, label, hint, russian, headings=headings, seldom_used=True, shared=True)


_AFTER = _shared(
    "entry",
    "After",
    "Right after the end of this: an entry's number, or words that name a scene, a fight, a rest or a session.",
    "после",
)._replace(shape="REF")
_BEFORE = _shared(
    "entry",
    "Before",
    "Right before this entry, scene, fight, rest or session. Give both after and before if it was "
    "some time between the two.",
    "до",
)._replace(shape="REF")


class SharedFields(DeclaredCommand, kw_only=True):
    """Where an entry goes, and what is kept with it. An amendment with no `note` keeps the old one."""

    at: Annotated[
        Time | None, _shared("time", "At", 'When it happened, such as 14:05 or "day 3 14:05". Default: now.', "в")
    ] = None
    after: Annotated[Whole | None, _AFTER] = None
    before: Annotated[Whole | None, _BEFORE] = None
    meanwhile: Annotated[
        bool,
        _shared(
            "flag",
            "Meanwhile",
            "Start when these characters' own latest entry ended, while the others were busy.",
            "тем-временем",
        ),
    ] = False
    keep_times: Annotated[
        bool,
        _shared("flag", "Keep other times", "Leave every other entry at the time that it has.", "не-сдвигать"),
    ] = False
    note: Annotated[str | None, _shared("text", "Note", "A remark to keep with the entry.", "заметка")] = None
    secret: Annotated[bool, _shared("flag", "Secret", "Keep the entry's text from the players.", "тайно", "секрет")] = (
        False
    )
    by: Annotated[str, AUTHOR] = ""
    yes: Annotated[bool, CONSENT] = False
    typed: str = ""
    # Identifies the row of a file that this came from, so that importing it again adds nothing.
    origin: str = ""
    # When it was first written down, if that was elsewhere and earlier: `2026-03-14T19:05:00Z`.
    recorded: str = ""
    # Its time is an importer's estimate.
    estimated: bool = False

    @property
    def is_placed(self) -> bool:
        return self.meanwhile or self.at is not None or self.is_anchored

    @property
    def is_anchored(self) -> bool:
        return self.after is not None or self.before is not None
