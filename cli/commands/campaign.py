"""Starting a campaign, and its notes."""

from pathlib import Path

from cli.commands.parameters import RULE_OPTIONS, Words, option
from cli.commands.recording import Parsed, RecordingCommand
from cli.context import Context
from cli.language import N_, _
from cli.output import say
from projections import requests
from projections.campaign import SUFFIX, Campaign
from projections.outcome import Outcome


class NewCommand(RecordingCommand):
    def campaign_for(self, request: requests.Request, table: Context) -> Campaign:
        assert isinstance(request, requests.New)
        campaign = table.new_campaign(request.name)
        request.name = Path(request.name.strip().removesuffix(SUFFIX)).name
        return campaign

    def report(self, outcome: Outcome, parsed: Parsed, table: Context) -> None:
        super().report(outcome, parsed, table)
        if not parsed.as_json:
            say(
                [
                    _("Next, add each character: {command}").format(
                        command=f"{table.prefix}join Mira --hd 5d8 --con 14 --hp 38"
                    )
                ]
            )


new_command = NewCommand(
    requests.New,
    N_("Start a campaign in NAME.campaign.\n\nExample: new Cormyr --rules e5e --option quick-short"),
    [
        Words("name", " ", "NAME"),
        option("--rules", "SET|FILE", N_("5e-2014, 5e-2024, e5e, zhmykh, or a TOML file."), required=True),
        RULE_OPTIONS,
        option("--start", "TIME", N_("When it starts. Default: day 1 08:00.")),
        option("--calendar", "NAME|FILE", N_("harptos, gregorian, or a Simple Calendar export.")),
    ],
    placed=False,
)
note_command = RecordingCommand(requests.Note, N_("Write a line in the chronicle."), [Words("text", " ", "TEXT")])
