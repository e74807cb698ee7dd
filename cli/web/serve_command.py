"""Opening the page."""

from cli.commands.answer import Answer, plain_answer
from cli.context import Context
from cli.parsing.terminal_commands import Serve
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.server import serve
from ledger.errors import BadInput
from ledger.number_parsing import whole
from projections.campaign import Campaign

HIGHEST_PORT = 65_535


def perform(asked: Serve, context: Context) -> Answer:
    port = None if asked.port is None else whole(asked.port, 0, HIGHEST_PORT)
    serve(CampaignFolders(context.chosen), _only_campaign(context), asked.host, port, browse=not asked.no_browser)
    return plain_answer([])


def _only_campaign(context: Context) -> Campaign | None:
    try:
        return context.campaign_if_any()
    except BadInput as error:
        if error.code != "several_campaigns":
            raise
        return None
