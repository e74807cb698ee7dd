"""The `status` and `replay` commands."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.status import status_lines
from projections.queries.status import Status


def perform(question: read_commands.Status | read_commands.Replay, context: Context) -> Answer:
    reading = reading_of(question, context)
    ask = reading.replay if isinstance(question, read_commands.Replay) else reading.status
    status = ask(question.who)
    return Answer(lambda: status_lines(status, context.prefix), lambda: _json(status))


def _json(status: Status) -> object:
    from cli.presentation.status_json import status_json

    return status_json(status)
