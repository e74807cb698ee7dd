"""The `help` command."""

from cli.commands.answer import Answer, said
from cli.context import Context
from cli.parsing.invocation import Help
from cli.presentation.help import help_lines


def perform(asked: Help, context: Context) -> Answer:
    return said(help_lines(asked.topic, context.prefix, everything=asked.everything))
