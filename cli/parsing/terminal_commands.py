"""The declarations of the commands that open files, record a batch, or stay open themselves."""

from typing import Annotated

from cli.parsing.read_commands import AsJson, FilterOptions
from projections.command_fields import (
    AUTHOR,
    CONSENT,
    CORRECTING,
    FILES,
    SCRIPTS,
    STARTING,
    About,
    DeclaredCommand,
    Field,
)

DryRun = Annotated[bool, Field("flag", "Preview", "Show what would happen, and write nothing.", "проба", shared=True)]

_File = Annotated[str, Field("file", "File")]
_Overwrite = Annotated[bool, Field("flag", "Replace", "Replace the file if it exists.", "заменить")]


class TerminalCommand(DeclaredCommand):
    """A command that neither only reads nor is one request. The page does not run it as the terminal does."""


class Demo(TerminalCommand):
    command = "demo"
    about = About(STARTING, "Demo", "демо", "Make demo.campaign here, unless it exists, and show it.")


class Play(TerminalCommand):
    command = "play"
    about = About(
        STARTING,
        "The prompt",
        "играть",
        "Keep a prompt open, with the party in view.",
        "It takes every command, and terse forms: b 14 is a hit on Bran, b +5 heals him, sr and lr are rests.",
    )


class Serve(TerminalCommand):
    command = "serve"
    about = About(STARTING, "The page", "страница", "Open the ledger as a page, with links for the players.")
    host: Annotated[
        str | None,
        Field("name", "Address", "Where to listen. Default: this computer only. For phones: 0.0.0.0.", shape="ADDRESS"),
    ] = None
    port: Annotated[
        str | int | None,
        Field(
            "number",
            "Port",
            "The port; 0 picks a free one. Default: the last one used, or 7420, or a free one.",
            "порт",
        ),
    ] = None
    no_browser: Annotated[bool, Field("flag", "No browser", "Only print the addresses.", "без-браузера")] = False
    public_url: Annotated[
        str | None,
        Field(
            "name",
            "Public address",
            "For players elsewhere: the https address of your proxy or tunnel.",
            "внешний-адрес",
            shape="URL",
        ),
    ] = None
    public_port: Annotated[
        str | int | None,
        Field("number", "Public port", "The port to point the proxy or tunnel at. Default: 7421.", "внешний-порт"),
    ] = None
    public_gm: Annotated[
        bool, Field("flag", "Public GM", "Let the GM's link work at the public address too.", "мастер-извне")
    ] = False


class BulkCommand(TerminalCommand, kw_only=True):
    """A command that records many entries from a file."""

    encoding: Annotated[
        str, Field("name", "Encoding", "The text's encoding, such as cp1251. Default: worked out from it.", "кодировка")
    ] = ""
    by: Annotated[str, AUTHOR] = ""
    yes: Annotated[bool, CONSENT] = False
    dry_run: DryRun = False
    as_json: AsJson = False


class Run(BulkCommand):
    command = "run"
    about = About(
        FILES,
        "Run",
        "выполнить",
        "Record a file of commands: all of them, or none.",
        "One command a line; # starts a comment.",
        arguments=("file",),
    )
    file: Annotated[str, Field("file", "File", shape="FILE|-")]


class Edit(BulkCommand):
    command = "edit"
    about = About(
        CORRECTING,
        "Edit as text",
        "править",
        "Correct a part of the story in your text editor.",
        "Each entry is a line. Change, move, delete or add lines, and one undo takes it all back."
        " Alone, it opens the latest session.",
        arguments=("part",),
        hints={"yes": "Record the changes without asking, even if they mean that a character died."},
    )
    part: Annotated[
        tuple[str, ...], Field("words", "Part of the story", "A session, a scene, a fight or entries.", shape="REF")
    ] = ()
    prints: Annotated[bool, Field("flag", "Print", "Print the text, and open no editor.", "печать", "print")] = False
    file: Annotated[
        str, Field("file", "From a file", "Take the edited text from this file.", "из", "from", shape="FILE|-")
    ] = ""


class Export(FilterOptions, TerminalCommand):
    command = "export"
    about = About(
        FILES,
        "Export",
        "экспорт",
        "Write the history to a file.",
        "Its ending gives the format: .html or .md to read, .xlsx, .csv or .tsv for a spreadsheet,"
        " .jsonl for the whole ledger, which import reads back. FOLDER/ is an Obsidian vault, and - prints it.",
        arguments=("file", "who"),
    )
    file: Annotated[str, Field("file", "File", shape="FILE|FOLDER/|-")]
    format: Annotated[str, Field("name", "Format", "Such as csv. Default: by the file's name.", "формат")] = ""
    detailed: Annotated[bool, Field("flag", "In detail", "With the set-up and the arithmetic.", "подробно")] = False
    players: Annotated[
        bool,
        Field("flag", "For players", "Leave out the text of secret entries, and the commands as typed.", "игрокам"),
    ] = False
    overwrite: _Overwrite = False


class Import(BulkCommand):
    command = "import"
    about = About(
        FILES,
        "Import",
        "импорт",
        "Import character sheets, a log from a spreadsheet, a game played online, or a copy of the campaign.",
        "Sheets are JSON from Foundry VTT, D&D Beyond or Long Story Short. A log is CSV, TSV or XLSX,"
        " with the columns When, Who, What, Amount and Note. A game is the folder or zip of a Foundry world"
        " or a Fantasy Grounds campaign. A copy is a .campaign or a JSONL export, and is merged."
        " All of it is recorded, or none.",
        arguments=("files",),
        hints={
            "yes": "Go ahead even if this changes entries that were imported earlier, or means that a character died."
        },
    )
    files: Annotated[tuple[str, ...], Field("files", "Files")]
    party: Annotated[
        str,
        Field("text", "Party", "Who in a game is the party. Default: its player characters.", "отряд", shape="NAMES"),
    ] = ""
    follow: Annotated[bool, Field("flag", "Follow", "Keep importing a game's folder while it runs.", "следить")] = False
    keep: Annotated[
        tuple[str, ...],
        Field(
            "words",
            "Keep",
            "Where two copies conflict: ours, theirs or both; or for each conflict, as in 1=ours,2=theirs.",
            "оставить",
            shape="SIDE",
        ),
    ] = ()


class Backup(TerminalCommand):
    command = "backup"
    about = About(
        FILES,
        "Backup",
        "копия",
        "Copy the campaign to a file, even while others write.",
        "The copy is a whole campaign: open it with -c FILE.",
        arguments=("file",),
    )
    file: _File
    overwrite: _Overwrite = False


class Adopt(TerminalCommand):
    command = "adopt"
    about = About(
        SCRIPTS,
        "Adopt a version",
        "принять",
        "Record a version that compare has shown: all of its commands, or none.",
        "Put them in quotes, with ; between them. One undo takes them all back.",
        arguments=("account",),
        example={"account": "undo 7; heal Mira 5 --before 9"},
    )
    account: Annotated[str, Field("text", "Version of events", shape="COMMANDS")]
    by: Annotated[str, AUTHOR] = ""
    yes: Annotated[bool, CONSENT] = False
    dry_run: DryRun = False
    as_json: AsJson = False
