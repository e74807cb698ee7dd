"""Opening the prompt."""

import sys

from cli.context import Context
from cli.play.piped import play_piped
from cli.play.session import PlaySession


def play(context: Context) -> None:
    session = PlaySession(context)
    if sys.stdin.isatty() and sys.stdout.isatty():
        # Only a terminal needs prompt_toolkit, which is slow to import.
        from cli.play.conversation import Conversation

        Conversation(session).run()
    else:
        play_piped(session, sys.stdin.buffer)
