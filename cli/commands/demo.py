"""A few days of play to look at."""

from pathlib import Path

import click

from cli.commands.run import run_script
from cli.context import DEMO_FILE, Context
from cli.language import N_, _, language
from cli.output import Line, Styled, say
from cli.presentation.log import log_lines
from cli.presentation.status import status_lines
from projections.campaign import Campaign
from projections.log import Filter

SCRIPTS = Path(__file__).parent.parent / "demo"


@click.command("demo", help=N_("Make demo.campaign here, unless it exists, and show it."))
def demo_command() -> None:
    campaign = Campaign(DEMO_FILE)
    if not campaign.exists():
        with (SCRIPTS / f"{language.get()}.txt").open("rb") as script:
            run_script(Context(campaign), script, by="demo", together=False)
    table = Context()
    if table.chosen or any(path.name != DEMO_FILE for path in Path().glob("*.campaign")):
        table.choose(DEMO_FILE)
    status = campaign.status()
    say(
        [
            *log_lines(campaign.seen().log(Filter(everything=True), 60)),
            "",
            *status_lines(status, table.prefix),
            "",
        ]
    )
    name = next(iter(status.characters), "party").split()[0]
    tries = {
        _("why {name} hp").format(name=name): _("the entries behind a number"),
        _("damage {name} 2d6+3").format(name=name): _("record a hit"),
        _("undo"): _("take it back"),
        _('status --at "day 1 13:00"'): _("the party at an earlier time"),
        _("export demo.html"): _("the chronicle, with charts"),
        _("play"): _("a prompt for the table"),
        _("serve"): _("the same as a page"),
        _("new NAME --rules zhmykh"): _("start your own"),
    }
    lines: list[Line] = [Styled(_("Try next:"), "bold")]
    columns = max(map(len, tries))
    say(lines + [["  ", Styled(table.prefix + c.ljust(columns), "cyan"), "  ", about] for c, about in tries.items()])
