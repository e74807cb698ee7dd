"""A few days of play to look at."""

from pathlib import Path

from cli.commands.answer import Answer, plain_answer
from cli.commands.run import run_script
from cli.context import DEMO_FILE, PROGRAM, Context
from cli.language import _, language
from cli.lines import suggested
from cli.output import Styled, aligned, filled
from cli.parsing import read_commands, terminal_commands
from cli.presentation.log import log_lines
from cli.presentation.status import status_lines
from ledger import events
from projections import requests
from projections.campaign import Campaign
from projections.log import Filter

SCRIPTS = Path(__file__).parent.parent / "demo"
# Its last scene, which leaves room on one screen for the party and for what to type next.
_ENTRIES_SHOWN = 10


def make_demo(campaign: Campaign) -> None:
    """Records the demo in a campaign, unless that exists."""
    if not campaign.exists():
        with (SCRIPTS / f"{language.get()}.txt").open("rb") as script:
            run_script(Context(campaign), script, terminal_commands.Run("", by="demo"), together=False)


def perform(_demo: terminal_commands.Demo, _context: Context) -> Answer:
    campaign, context = Campaign(DEMO_FILE), Context()
    make_demo(campaign)
    context.go_on_with(campaign)
    status = campaign.status()
    name = next(iter(status.characters), "party").split()[0]
    log = campaign.seen().log(Filter(everything=True), _ENTRIES_SHOWN)
    scenes = [row.event.title for row in log.rows if isinstance(row.event, events.Scene) and not row.undone]
    tries = [
        (read_commands.Why(name), _("the entries behind a number")),
        *((read_commands.Status(before=title), _("the party at an earlier time")) for title in scenes[:1]),
        (requests.Damage(name, "2d6+3"), _("record a hit")),
        (requests.Undo(), _("take it back")),
        (terminal_commands.Export("demo.html"), _("the chronicle, with charts")),
        (terminal_commands.Play(), _("a prompt for the table")),
        (terminal_commands.Serve(), _("the same as a page")),
    ]
    rows = [[suggested(command, context.prefix), about] for command, about in tries]
    rows.append([suggested(requests.New(_("Marsh"), "zhmykh"), PROGRAM), _("start your own")])
    undos = [row.entry for row in log.rows if isinstance(row.event, events.Undo)][-1:]
    mended = [
        filled(_("#{entry} put a mistake right: {command}"), entry=str(entry), command=Styled(typed, "cyan"))
        for entry in undos
        if (typed := campaign.seen().show(entry).recorded.entry.typed)
    ]
    shown = [*log_lines(log), *mended, "", *status_lines(status, context.prefix), ""]
    return plain_answer([*shown, Styled(_("Try next:"), "bold"), *aligned(rows, indent=2)])
