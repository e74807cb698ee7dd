"""Totals of damage, rests and hunger."""

from cli.commands.parameters import option
from cli.commands.reading import Answer, ReadingCommand
from cli.context import Context
from cli.language import N_
from cli.presentation.stats import stats_json, stats_lines
from ledger.numbers import entry_number
from projections.reading import Reading


def _stats(reading: Reading, _table: Context, session: str | None = None) -> Answer:
    stats = reading.stats(None if session is None else entry_number(session))
    return Answer(lambda: stats_lines(stats), lambda: stats_json(stats))


stats_command = ReadingCommand(
    "stats",
    _stats,
    N_("Show totals: damage, times dropped, rests and nights hungry."),
    [option("--session", "N", N_("Only this game session."))],
)
