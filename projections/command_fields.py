"""How a command declares itself, once. Options, help, forms, a log's columns and completion are derived from that.

Labels and hints are English, and surfaces translate them.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, Literal, NamedTuple, get_type_hints

from msgspec import Struct

Kind = Literal[
    "characters",
    "character",
    "amount",  # A number, or dice.
    "number",
    "quantity",  # May have a fraction.
    "duration",
    "time",
    "entry",  # A number, or words that name a session, a scene or a fight.
    "choice",
    "flag",
    "switch",  # On, off, or left as it is.
    "name",
    "text",
    "list",  # Replaced as a whole, and may be empty.
    "words",  # Several, each with a meaning of its own.
    "values",  # A number for each of some names.
    "watches",  # A duration for each of some characters.
    "pools",  # A count for each size of die.
    "file",
    "files",
    "request",
]
# Names that depend on the campaign or the release, and that a surface looks up.
NameSource = Literal[
    "",
    "rests",
    "types",
    "abilities",
    "afflictions",
    "effects",  # Those in the catalogue.
    "spells",  # Those of them that are cast.
    "running",  # The effects that someone has.
    "classes",
    "absent",
    "rules",
    "options",
    "calendars",
    "commands",
    "values",
    "days",  # In the real world.
]

# The headings under which help lists the commands: what a GM wants to do, and last what only a script needs.
STARTING = "Set up the campaign and the party"
HARM = "Deal damage and heal"
ABILITIES = "Use spells, abilities and effects"
AFFLICTING = "Track exhaustion and afflictions"
RESTS = "Take a rest"
TIME = "Travel, eat and let time pass"
STORY = "Keep the story"
LOOKING = "Look something up"
CORRECTING = "Put a mistake right"
DISPUTES = "Settle a dispute"
FILES = "Export, import and back up"
SCRIPTS = "For scripts and checks"
TOPICS = (STARTING, HARM, ABILITIES, AFFLICTING, RESTS, TIME, STORY, LOOKING, CORRECTING, DISPUTES, FILES, SCRIPTS)


class Choice(NamedTuple):
    """One value of a field, with the other `words` for it. The first Russian one is the one that is offered."""

    value: str
    label: str
    words: tuple[str, ...] = ()


class Field(NamedTuple):
    """What people give a command. Put it in the field's `Annotated` type; a field without one is for programs.

    `called` and `russian` are its names where it is given by name, and `headings` further ones in a spreadsheet.
    `shape` stands for its value in help. A `choice` must be one of its `choices`; for other kinds they are offers.
    A `shared` field is one that most commands have.
    """

    kind: Kind
    label: str
    hint: str = ""
    russian: str = ""
    called: str = ""
    headings: tuple[str, ...] = ()
    shape: str = ""
    choices: tuple[Choice, ...] = ()
    among: NameSource = ""
    seldom_used: bool = False
    shared: bool = False
    # Filled in by `fields_of`.
    name: str = ""
    default: Any = None
    required: bool = False


# Fields that requests have in common with commands that record nothing.
AUTHOR = Field(
    "name", "Recorded by", "Who records it. Default: your login name.", "автор", headings=("author",), shared=True
)
CONSENT = Field("flag", "Yes", "Go ahead even if this change means that a character died.", "да", shared=True)
RULES = Field(
    "file", "Rules", "5e-2014, 5e-2024, e5e, zhmykh, or a TOML file.", "правила", shape="SET|FILE", among="rules"
)
RULE_OPTIONS = Field(
    "words", "Options", "An option of the rule set. May be repeated.", "опция", "option", shape="NAME", among="options"
)
UNSAFE = Field("flag", "Unsafe place", "The place is not safe.", "опасно")
TENDED = Field("characters", "Tended", "Those tended with a healer's kit.", "уход")


class About(NamedTuple):
    """A command as people meet it.

    `arguments` are the fields that are given in order, without their names. Of the fields that it inherits, it
    `omits` some, and has `hints` of its own for others. `example` holds values for its fields.
    """

    topic: str
    title: str
    russian: str
    summary: str
    details: str = ""
    arguments: tuple[str, ...] = ()
    example: Mapping[str, Any] = {}
    omits: tuple[str, ...] = ()
    hints: Mapping[str, str] = {}


class DeclaredCommand(Struct):
    """A command. A subclass that sets `command` and `about` is offered on every surface."""

    command: ClassVar[str]
    about: ClassVar[About]

    def __init_subclass__(cls) -> None:
        if "command" in vars(cls):
            DECLARED[cls.command] = cls


DECLARED: dict[str, type[DeclaredCommand]] = {}


@cache
def fields_of(command: type[DeclaredCommand]) -> dict[str, Field]:
    """A command's fields by name: its arguments in order, then its own options, then those that it shares."""
    about, hints = command.about, get_type_hints(command, include_extras=True)
    names = command.__struct_fields__
    defaults = dict(zip(reversed(names), reversed(command.__struct_defaults__), strict=False))
    fields = []
    for name in names:
        field = next((each for each in getattr(hints[name], "__metadata__", ()) if isinstance(each, Field)), None)
        if field and name not in about.omits:
            fields.append(
                field._replace(
                    name=name,
                    called=field.called or name.replace("_", "-"),
                    hint=about.hints.get(name, field.hint),
                    default=defaults.get(name),
                    required=name not in defaults,
                    shared=field.shared and name not in about.hints,
                    seldom_used=field.seldom_used and name not in about.hints,
                )
            )
    order = {name: index - len(names) for index, name in enumerate(about.arguments)}
    return {field.name: field for field in sorted(fields, key=lambda field: order.get(field.name, field.shared))}


def spellings(choices: tuple[Choice, ...]) -> dict[str, str]:
    """Every word for a choice, with the value that it means."""
    return {word: choice.value for choice in choices for word in (choice.value, *choice.words)}
