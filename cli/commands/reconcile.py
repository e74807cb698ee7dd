"""The `reconcile` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.reconcile import reconcile_json, reconcile_lines, verdict_lines


def perform(question: read_commands.Reconcile, context: Context) -> Answer:
    report, prefix = reading_of(question, context).reconcile(question.claim), context.prefix
    return Answer(
        lambda: reconcile_lines(report, prefix, everything=question.everything),
        lambda: reconcile_json(report, prefix),
        # The JSON is a bare list, which has no place to say what is unexplained or was not searched.
        asides=list(verdict_lines(report, prefix)) if question.as_json else (),
    )
