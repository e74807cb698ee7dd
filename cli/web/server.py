"""Starting the page, and telling the GM where it is."""

import gc
import logging
import secrets
import sys
import webbrowser
from collections.abc import Iterator
from threading import Thread

import segno
from waitress.server import create_server

from cli.language import _
from cli.output import Line, Styled, say
from cli.web.apps import UPLOAD_BYTES, gm_app, players_app
from cli.web.gate import Gate
from cli.web.listening import Reach, listen, reach_of
from cli.web.pulse import Pulse
from cli.web.rendering import compile_templates
from projections.campaign import Campaign

HEADER_BYTES = 32_000
CONNECTIONS = 200
THREADS = 8
_KEY_BYTES = 16


def serve(campaign: Campaign, host: str | None, port: int | None, *, browse: bool) -> None:
    """Returns when the GM presses Ctrl+C."""
    # A campaign that cannot be read is an error now, and not on the first page.
    campaign.status()
    with listen(host, port) as listener:
        reach, pulse = reach_of(listener, host), Pulse(campaign)
        gm_key, players_key = secrets.token_hex(_KEY_BYTES), secrets.token_hex(_KEY_BYTES)
        gm_link = f"{reach.own}/{gm_key}/"
        players_links = [f"{origin}/{players_key}/" for origin in reach.shared or [reach.own]]
        gm = gm_app(campaign, pulse, players_links, on_network=bool(reach.shared))
        server = create_server(
            Gate(reach, {gm_key: gm, players_key: players_app(campaign, pulse)}),
            sockets=[listener],
            threads=THREADS,
            connection_limit=CONNECTIONS,
            max_request_header_size=HEADER_BYTES,
            max_request_body_size=UPLOAD_BYTES,
            ident="restledger",
        )
        # Waitress warns whenever a request has to wait for a thread, which is nothing to tell a GM.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        compile_templates()
        gc.freeze()
        _announce(gm_link, players_links, reach)
        if browse:
            # Opening some browsers returns only when they close.
            Thread(target=webbrowser.open, args=[gm_link], daemon=True).start()
        server.run()


def _announce(gm_link: str, players_links: list[str], reach: Reach) -> None:
    say(_address_lines(gm_link, players_links))
    if reach.shared:
        segno.make_qr(players_links[0]).terminal(compact=True, border=2)
        say([_("The players can scan this code. The link is not encrypted, so use a network that you trust.")])
    elif reach.everywhere:
        say([_("This computer is on no network, so only it can open these.")])
    else:
        say([_("Only this computer can open these. For the players' phones, add --host 0.0.0.0")])
    say([_("Press Ctrl+C to stop.")])
    sys.stdout.flush()


def _address_lines(gm_link: str, players_links: list[str]) -> Iterator[Line]:
    yield [_("For the GM only:"), " ", Styled(gm_link, "bold cyan")]
    yield [_("For the players:"), " ", Styled(players_links[0], "cyan")]
    yield from (["  ", _("or:"), " ", Styled(link, "cyan")] for link in players_links[1:])
