"""Opening the page."""

from cli.commands.answer import Answer, plain_answer
from cli.context import Context
from cli.parsing.terminal_commands import Serve
from cli.web.access.internet_sharing import PublicSettings, public_settings
from cli.web.access.sockets import HIGHEST_PORT
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.server import serve
from ledger.errors import BadInput
from ledger.number_parsing import whole
from projections.campaign import Campaign


def perform(asked: Serve, context: Context) -> Answer:
    port = None if asked.port is None else whole(asked.port, 0, HIGHEST_PORT)
    public, folders = _public_settings(asked), CampaignFolders(context.chosen)
    serve(folders, _only_campaign(context), asked.host, port, public, browse=not asked.no_browser)
    return plain_answer([])


def _public_settings(asked: Serve) -> PublicSettings | None:
    if asked.public_url is not None:
        return public_settings(asked.public_url, asked.public_port, lets_gm_in=asked.public_gm)
    if asked.public_port is not None or asked.public_gm:
        raise BadInput("no_public_url", "Give the players' address too, as in --public-url https://game.example.org.")
    return None


def _only_campaign(context: Context) -> Campaign | None:
    try:
        return context.campaign_if_any()
    except BadInput as error:
        if error.code != "several_campaigns":
            raise
        return None
