"""The `help` command."""

from cli.commands.answer import Answer, plain_answer
from cli.context import Context
from cli.parsing.invocation import Help
from cli.presentation.help import help_lines


def perform(asked: Help, context: Context) -> Answer:
    return plain_answer(help_lines(asked.topic, context.prefix, everything=asked.everything))
