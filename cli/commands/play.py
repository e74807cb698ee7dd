"""Opening the prompt."""

import sys

import click

from cli.context import Context
from cli.language import N_


@click.command(
    "play",
    help=N_(
        "Keep a prompt open, with the party in view.\n\n"
        "It takes every command, and terse forms: b 14 is a hit on Bran, b +5 heals him, sr and lr are rests."
    ),
)
@click.pass_obj
def play_command(table: Context) -> None:
    from cli.play.session import PlaySession

    evening = PlaySession(table)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from cli.play.conversation import Conversation

        Conversation(evening).hold()
    else:
        from cli.play.piped import play_piped

        play_piped(evening, sys.stdin.buffer)
