"""The command that records an account of what happened."""

from typing import Annotated

from cli.parsing.read_commands import AsJson
from cli.parsing.terminal_commands import DryRun, Tool
from projections.command_fields import AUTHOR, CONSENT, SCRIPTS, About, Field


class Adopt(Tool):
    command = "adopt"
    about = About(
        SCRIPTS,
        "Adopt an account",
        "принять",
        "Record an account that compare has shown: all of its commands, or none.",
        "Put them in quotes, with ; between them. One undo takes them all back.",
        arguments=("account",),
        example={"account": "undo 7; heal Mira 5 --before 9"},
    )
    account: Annotated[str, Field("text", "Account", shape="COMMANDS")]
    by: Annotated[str, AUTHOR] = ""
    yes: Annotated[bool, CONSENT] = False
    dry_run: DryRun = False
    as_json: AsJson = False
