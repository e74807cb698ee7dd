"""The `verify` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import known_at_of, names_a_moment, reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.verify import verify_json, verify_lines


def perform(question: read_commands.Verify, context: Context) -> Answer:
    result = context.campaign.verify(known_at_of(question, context))
    if result.ok and names_a_moment(question):
        # The chain runs in the order of recording, so game time narrows nothing; a mistyped one is still an error.
        reading_of(question, context).now()
    return Answer(lambda: verify_lines(result), lambda: verify_json(result), not result.ok)
