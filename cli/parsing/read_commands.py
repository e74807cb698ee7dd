"""The declarations of the commands that only read. Each is carried out by its module in `cli.commands`."""

from typing import Annotated

from projections.command_fields import (
    DISPUTES,
    LOOKING,
    RESTS,
    RULE_OPTIONS,
    RULES,
    SCRIPTS,
    STARTING,
    STORY,
    TENDED,
    UNSAFE,
    About,
    DeclaredCommand,
    Field,
)
from projections.engine.name_lookup import PARTY, Who

AsJson = Annotated[bool, Field("flag", "JSON", "Print JSON.", called="json", shared=True)]
Characters = Annotated[Who, Field("characters", "Who")]
EVERYTHING = Field("flag", "All", "Every entry, with undone ones and corrections.", "все", "all")

_Entry = Annotated[str | int, Field("entry", "Entry")]
_Session = Annotated[str | int | None, Field("number", "Session", "Only this game session.", "сессия")]
_During = Annotated[
    str | int | None, Field("entry", "During", "Only this scene, fight, rest, day or session.", "во-время")
]


class MomentOptions(DeclaredCommand, kw_only=True):
    """The options that choose a point in history: by game time, and by what had been recorded."""

    at: Annotated[
        str | None, Field("time", "Happened by", "Show things as they were at this game time.", "в", shared=True)
    ] = None
    before: Annotated[
        str | int | None,
        Field("entry", "Just before", "Just before this entry, scene, fight or rest.", "до", shared=True),
    ] = None
    after: Annotated[
        str | int | None,
        Field("entry", "Just after", "Just after this entry, scene, fight or rest.", "после", shared=True),
    ] = None
    known_at: Annotated[
        str | int | None,
        Field(
            "entry",
            "Recorded by",
            "Show what the ledger said after this entry or scene, without the corrections made since.",
            "известно-на",
            shared=True,
        ),
    ] = None


class FilterOptions(MomentOptions, kw_only=True):
    """The options that choose entries, for the log and the exports."""

    who: Characters = PARTY
    kinds: Annotated[
        tuple[str, ...],
        Field(
            "words",
            "Kind",
            "Only entries of this command, such as damage. May be repeated.",
            "вид",
            "kind",
            shape="KIND",
            among="commands",
        ),
    ] = ()
    since: Annotated[str | None, Field("time", "From", "Only from this time on.", "с", "from")] = None
    to: Annotated[str | None, Field("time", "To", "Only up to this time.", "по")] = None
    session: _Session = None
    during: _During = None
    recorded: Annotated[
        str | None,
        Field(
            "text",
            "Recorded on",
            "Only what was recorded on this real day: a date, a weekday, or yesterday.",
            "записано",
            shape="DAY",
            among="days",
        ),
    ] = None
    grep: Annotated[str, Field("text", "Text", "Only entries that contain this text.", "текст")] = ""
    everything: Annotated[bool, EVERYTHING] = False


class ReadCommand(MomentOptions):
    """A command that only reads, and that any surface may therefore run."""


class JsonReadCommand(ReadCommand, kw_only=True):
    """A command that only reads, and takes `--json`."""

    as_json: AsJson = False


class Status(JsonReadCommand):
    command = "status"
    about = About(
        LOOKING, "Status", "статус", "Show everyone's HP, hit dice, exhaustion and effects.", arguments=("who",)
    )
    who: Characters = PARTY


class Log(FilterOptions, ReadCommand, kw_only=True):
    command = "log"
    about = About(
        LOOKING,
        "Log",
        "журнал",
        "List entries in game order.",
        "For one character, with their running HP, hit dice and exhaustion.",
        arguments=("who",),
    )
    limit: Annotated[
        str | None,
        Field("number", "How many", "Only the latest N. Default: 30 (200 in JSON), or all with a filter.", "не-больше"),
    ] = None
    scenes: Annotated[
        bool, Field("flag", "Scenes", "List the sessions, scenes, fights and rests, with their real dates.", "сцены")
    ] = False
    as_json: AsJson = False


class Show(JsonReadCommand):
    command = "show"
    about = About(
        LOOKING,
        "Entry",
        "показать",
        "Show one entry: what was typed, what it did, and its corrections.",
        "For a scene or a fight, it lists the entries to choose from.",
        arguments=("entry",),
    )
    entry: _Entry


class Why(JsonReadCommand):
    command = "why"
    about = About(
        LOOKING,
        "Why",
        "почему",
        "Explain a number, step by step.",
        "VALUE is hp (the default), max_hp, temp_hp, hd, exhaustion, wounds, sleep or rest.",
        arguments=("who", "value"),
    )
    who: Annotated[Who, Field("character", "Who")]
    value: Annotated[str, Field("text", "Value", shape="VALUE", among="values")] = "hp"
    from_start: Annotated[
        bool, EVERYTHING._replace(hint="From the start, not from when it was last full or clear.")
    ] = False


class Plan(JsonReadCommand):
    command = "plan"
    about = About(
        RESTS,
        "Plan",
        "план",
        "Show what each rest would give, and the shortest way back to health.",
        "Fit means full HP, hit dice, slots and uses, and no exhaustion, drain, wound or injury. Nothing is recorded.",
        arguments=("who",),
    )
    who: Characters = PARTY
    unsafe: Annotated[bool, UNSAFE] = False
    tended: Annotated[Who, TENDED] = ""


class Stats(JsonReadCommand):
    command = "stats"
    about = About(LOOKING, "Totals", "статистика", "Show totals: damage, times dropped, rests and nights hungry.")
    session: _Session = None


class Recap(JsonReadCommand):
    command = "recap"
    about = About(
        STORY,
        "Recap",
        "пересказ",
        "Tell a session or a scene in one chat message, with no secrets.",
        "Alone, it tells the latest session in which anything happened.",
        arguments=("entry",),
    )
    entry: Annotated[str | int | None, Field("entry", "Session or scene")] = None


class Replay(JsonReadCommand):
    command = "replay"
    about = About(
        SCRIPTS,
        "Replay",
        "пересчёт",
        "Work out everyone's numbers again from entry 1, and show them.",
        arguments=("who",),
    )
    who: Characters = PARTY


class Rules(JsonReadCommand):
    command = "rules show"
    about = About(
        STARTING,
        "Rules",
        "правила показать",
        "Show the rules as we play them.",
        "Name a rule set or a file to read that one, and its options. The word show may be left out.",
        arguments=("rules",),
    )
    rules: Annotated[str, RULES] = ""
    options: Annotated[tuple[str, ...], RULE_OPTIONS] = ()
    settings: Annotated[
        bool, Field("flag", "Settings", "Also list the known effects, and how to change each ruling.", "настройки")
    ] = False


class Audit(JsonReadCommand):
    command = "audit"
    about = About(DISPUTES, "Audit", "аудит", "List every problem, each with a command that fixes it.")


class Reconcile(JsonReadCommand):
    command = "reconcile"
    about = About(
        DISPUTES,
        "Find the cause",
        "сверить",
        "Find out why a player's sheet differs from the ledger.",
        "First record what the sheet says, with claim. This then looks for mistakes that would explain "
        "every difference. To look at fewer, name a claim's entry or a character. Nothing is changed: "
        "each suggestion is a command for you to type.",
        arguments=("claim",),
    )
    claim: Annotated[str | int, Field("text", "Claim or character", shape="N|WHO")] = ""
    everything: Annotated[bool, EVERYTHING._replace(hint="List the less likely suggestions too.")] = False


class Diff(JsonReadCommand):
    command = "diff"
    about = About(DISPUTES, "Changes", "разница", "Show what has changed since an entry was recorded.")
    since: Annotated[str | int, Field("entry", "Since", "The entry or scene to compare with.", "с")]


class Compare(JsonReadCommand):
    command = "compare"
    about = About(
        DISPUTES,
        "Compare",
        "сравнить",
        "Show another version of what happened, or other rules, beside what is recorded.",
        "Nothing is written. With only --option: the rules in force, with that option added.",
        arguments=("rules",),
        example={"rules": "5e-2014"},
    )
    rules: Annotated[str, RULES] = ""
    options: Annotated[tuple[str, ...], RULE_OPTIONS] = ()
    accounts: Annotated[
        tuple[str, ...],
        Field(
            "words",
            "Version of events",
            "Commands, with ; between them. May be repeated.",
            "если",
            "if",
            shape="COMMANDS",
        ),
    ] = ()


class Verify(JsonReadCommand):
    command = "verify"
    about = About(
        SCRIPTS,
        "Verify",
        "проверить",
        "Check that no entry was altered, and print the latest hash (the ledger's fingerprint).",
        "With --known-at N: the hash as it was after entry N, to compare with an older export.",
    )
