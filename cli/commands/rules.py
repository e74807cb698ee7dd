"""The rules in force, and changing them."""

import click

from cli.commands.parameters import RULE_OPTIONS, argument
from cli.commands.recording import RecordingCommand
from cli.language import N_
from projections import requests

rules_command = click.Group("rules", help=N_("Show the rules as we play them, or change them."))
rules_command.add_command(
    RecordingCommand(
        requests.RulesUse,
        N_("Play by other rules from this time on.\n\nThe past stays as it was played."),
        [argument("rules", "SET|FILE"), RULE_OPTIONS],
    )
)
