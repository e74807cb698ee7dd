"""The `diff` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.evidence import diff_json, diff_lines


def perform(question: read_commands.Diff, context: Context) -> Answer:
    diff = reading_of(question, context).diff(question.since)
    return Answer(lambda: diff_lines(diff), lambda: diff_json(diff))
