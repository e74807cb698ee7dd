"""Opening the page."""

from cli.commands.answer import Answer, said
from cli.context import Context
from cli.parsing.tools import Serve
from cli.web.server import serve
from ledger.numbers import whole

HIGHEST_PORT = 65_535


def perform(asked: Serve, context: Context) -> Answer:
    port = None if asked.port is None else whole(asked.port, 0, HIGHEST_PORT)
    serve(context.campaign, asked.host, port, browse=not asked.no_browser)
    return said([])
