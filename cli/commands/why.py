"""The `why` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.why import why_json, why_lines


def perform(question: read_commands.Why, context: Context) -> Answer:
    value = question.value.replace(" ", "_")
    explanation = reading_of(question, context).why(question.who, value, from_start=question.from_start)
    return Answer(lambda: why_lines(explanation), lambda: why_json(explanation))
