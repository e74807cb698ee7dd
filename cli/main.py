"""The `restledger` command."""

import shlex
from collections.abc import Sequence

from cli.commands.dispatch import DONE, after_program_options, explaining, run
from cli.context import Context
from cli.parsing.invocation import parse
from cli.parsing.shorthand_secrets import with_secret_text
from cli.parsing.terminal_commands import Play, Serve


def execute(words: Sequence[str], context: Context) -> int:
    """Runs one command, prints what it has to say, and returns its exit status."""

    def work() -> int:
        own = after_program_options(words, context)
        if own is None:
            return DONE
        match invocation := parse(with_secret_text(own), shlex.join(own)):
            case Play():
                from cli.play.command import play

                play(context)
            case Serve():
                from cli.web.serve_command import perform

                perform(invocation, context)
            case _:
                return run(invocation, context)
        return DONE

    return explaining(work, context)
