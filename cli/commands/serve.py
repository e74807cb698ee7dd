"""The ledger as a page."""

import click

from cli.commands.parameters import flag, option
from cli.context import Context
from cli.language import N_
from ledger.numbers import whole

HIGHEST_PORT = 65_535


@click.command(
    "serve",
    params=[
        option("--host", "ADDRESS", N_("Where to listen. Default: this computer only. For phones: 0.0.0.0.")),
        option("--port", "N", N_("The port; 0 picks a free one. Default: 7420, or a free one if that is taken.")),
        flag("--no-browser", N_("Only print the addresses.")),
    ],
    help=N_("Open the ledger as a page, with a read-only link for the players."),
)
@click.pass_obj
def serve_command(table: Context, host: str | None, port: str | None, no_browser: bool | None) -> None:
    from cli.web.server import serve

    serve(table.campaign, host, None if port is None else whole(port, 0, HIGHEST_PORT), browse=not no_browser)
