"""The `audit` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.audit import audit_json, audit_lines


def perform(question: read_commands.Audit, context: Context) -> Answer:
    audit = reading_of(question, context).audit()
    return Answer(lambda: audit_lines(audit, context.prefix), lambda: audit_json(audit), bool(audit.problems))
