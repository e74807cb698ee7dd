"""Starting a game session, with a recap of the last."""

from cli.commands.parameters import Words
from cli.commands.recording import Parsed, RecordingCommand
from cli.context import Context
from cli.language import N_
from cli.output import say, say_json
from cli.presentation.outcome import outcome_json
from projections import requests
from projections.outcome import Outcome


class SessionCommand(RecordingCommand):
    def report(self, outcome: Outcome, parsed: Parsed, table: Context) -> None:
        from cli.presentation.stats import recap_lines, stats_json

        # A recap is read out to the players, so it keeps the GM's secrets.
        last = table.campaign.seen(players=True).recap(outcome.entry, outcome.event)
        if parsed.as_json:
            say_json(outcome_json(outcome) | {"recap": last and stats_json(last)})
        else:
            super().report(outcome, parsed, table)
            say(["", *recap_lines(last)] if last else [])


session_command = SessionCommand(
    requests.Session,
    N_("Start the next game session, with a recap of the last."),
    [Words("title", " ", "[TITLE]", required=False)],
)
