"""The `restledger` command."""

import shlex
from collections.abc import Sequence

from cli.commands.dispatch import DONE, after_program_options, explaining, run
from cli.context import Context
from cli.parsing.invocation import parse


def execute(words: Sequence[str], context: Context) -> int:
    """Runs one command, prints what it has to say, and returns its exit status."""

    def work() -> int:
        own = after_program_options(words, context)
        return DONE if own is None else run(parse(own, shlex.join(own)), context)

    return explaining(work, context)
