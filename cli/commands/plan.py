"""The `plan` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.plan import plan_json, plan_lines


def perform(question: read_commands.Plan, context: Context) -> Answer:
    plan = reading_of(question, context).plan(question.who, unsafe=question.unsafe, tended=question.tended)
    return Answer(lambda: plan_lines(plan, context.prefix), lambda: plan_json(plan))
