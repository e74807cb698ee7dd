"""Opening the prompt."""

import sys

from cli.context import Context
from cli.play.session import PlaySession


def play(context: Context) -> None:
    session = PlaySession(context)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from cli.play.conversation import Conversation

        Conversation(session).hold()
    else:
        from cli.play.piped import play_piped

        play_piped(session, sys.stdin.buffer)
