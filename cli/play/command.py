"""Opening the prompt."""

import sys

from cli.commands.answer import Answer, said
from cli.context import Context
from cli.parsing.tools import Play
from cli.play.session import PlaySession


def perform(_play: Play, context: Context) -> Answer:
    session = PlaySession(context)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from cli.play.conversation import Conversation

        Conversation(session).hold()
    else:
        from cli.play.piped import play_piped

        play_piped(session, sys.stdin.buffer)
    return said([])
