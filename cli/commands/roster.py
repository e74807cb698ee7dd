"""Who is in the party, and what their sheets say."""

import click

from cli.commands.parameters import Words, argument, option
from cli.commands.recording import RecordingCommand
from cli.language import N_
from projections import requests

_SHEET = [
    option("--hd", "DICE", N_("Hit dice, such as 5d8 or 5d10+2d6.")),
    option("--con", "SCORE", N_("The Constitution score.")),
    option("--hp", "MAX", N_("Maximum hit points.")),
    click.Option(["--trance/--no-trance"], default=None, help=N_("Four hours of trance do for a night's sleep.")),
    option("--needs-no", "LIST", N_("Any of food, water and sleep; or none.")),
    option("--die-bonus", "N", N_("Extra HP from each hit die spent.")),
    option("--resist", "TYPES", N_("Damage types that are halved; or none.")),
    option("--immune", "TYPES", N_("Damage types that do nothing; or none.")),
    option("--vulnerable", "TYPES", N_("Damage types that are doubled; or none.")),
]

join_command = RecordingCommand(
    requests.Join,
    N_("Add a character, or bring back one who left.\n\nExample: join Mira --hd 5d8 --con 14 --hp 38"),
    [Words("name", " ", "NAME"), *_SHEET],
)
sheet_command = RecordingCommand(
    requests.Sheet,
    N_("Record a new level, trait or name.\n\nExample: sheet Mira --hd 6d8 --hp 45"),
    [argument("who"), *_SHEET, option("--name", "NEW", N_("A new name. The history stays theirs."))],
)
leave_command = RecordingCommand(
    requests.Leave, N_("Stop a character's clocks until they join again."), [Words("who", ",", "WHO")]
)
set_command = RecordingCommand(
    requests.Set,
    N_(
        "Set values by the GM's word.\n\nAny of hp, temp_hp, hd, exhaustion, and a size of die such as d8."
        " Example: set Mira hp=17 hd=2"
    ),
    [argument("who"), Words("values", None, "VALUE=N...")],
)
claim_command = RecordingCommand(
    requests.Claim,
    N_(
        "Record what a player's sheet says, changing nothing.\n\n"
        "Any of hp, max_hp, temp_hp, hd, exhaustion and wounds. Example: claim Mira hp=23"
    ),
    [argument("who"), Words("values", None, "VALUE=N...")],
)
