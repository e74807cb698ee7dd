"""The `compare` command."""

from cli.commands.answer import Answer
from cli.context import Context
from cli.parsing import questions
from cli.presentation.compare import compare_json, compare_lines
from projections.reading import Reading


def compared(question: questions.Compare, reading: Reading, context: Context) -> Answer:
    comparison = reading.compare(question.rules, question.options)
    return Answer(lambda: compare_lines(comparison), lambda: compare_json(comparison))
