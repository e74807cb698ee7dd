"""The `stats` command."""

from cli.commands.answer import Answer
from cli.commands.moment_options import reading_of
from cli.context import Context
from cli.parsing import read_commands
from cli.presentation.stats import stats_json, stats_lines
from ledger.number_parsing import entry_number


def perform(question: read_commands.Stats, context: Context) -> Answer:
    stats = reading_of(question, context).stats(None if question.session is None else entry_number(question.session))
    return Answer(lambda: stats_lines(stats), lambda: stats_json(stats))
