"""Starting the page, and telling the GM where it is."""

import gc
import logging
import sqlite3
import sys
import webbrowser
from collections.abc import Iterator
from threading import Thread

import segno

from cli.language import _
from cli.output import Line, Styled, say
from cli.web.access.network_sharing import Network
from cli.web.access.sockets import UPLOAD_BYTES, listen, reach_of, server_of
from cli.web.database import Keyring, keyring_file
from cli.web.home.backups import backing_up
from cli.web.home.campaign_folder import Shelf
from cli.web.home.relocation import finish_moves
from cli.web.rendering import compile_templates
from cli.web.replies.button_commands import sign_with
from cli.web.replies.errors import reasons
from cli.web.site_registry import House
from ledger.errors import LedgerError
from projections.campaign import Campaign

# A thread gives way at each query. At Python's 5 ms, a hit would wait that long each time for a view being made.
_SWITCH_SECONDS = 0.0005


def serve(shelf: Shelf, campaign: Campaign | None, host: str | None, port: int | None, *, browse: bool) -> None:
    """Without a campaign, it begins at the start page. Returns when the GM presses Ctrl+C."""
    if shelf.is_current_folder and not shelf.named and any(map(shelf.is_in_documents, shelf.campaigns())):
        # The one in this folder is then not the GM's only campaign.
        campaign = None
    if campaign:
        # A campaign that cannot be read is an error now, and not on the first page.
        campaign.status()
    keyring, remarks = _keyring()
    try:
        finish_moves(shelf, keyring)
    except LedgerError as error:
        remarks += [_("A campaign's move out of your documents is not finished."), *reasons(error)]
    sign_with(keyring.signing_key())
    last_port = int(keyring.setting(shelf.place, "port") or 0)
    with listen(host, port, last_port) as listener:
        reach = reach_of(listener, host)
        if port or last_port in (0, reach.port):
            keyring.set(shelf.place, "port", str(reach.port))
        else:
            text = _("Port {port} is in use, perhaps by another window of this program. Earlier links lead there.")
            remarks.append(text.format(port=last_port))
        house = House(shelf, keyring, reach)
        game = house.open(campaign) if campaign else None
        server = server_of(house.gate, [listener], UPLOAD_BYTES, {})
        # Waitress warns whenever a request has to wait for a thread, which is nothing to tell a GM.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        compile_templates()
        gc.freeze()
        sys.setswitchinterval(_SWITCH_SECONDS)
        if not host:
            house.network.reopen()
        gm_link = f"{reach.own}/{(game.link('gm') if game else keyring.link(shelf.place, 'start')).key}/"
        say([[_("For the GM only:"), " ", Styled(gm_link, "bold cyan")]])
        if game:
            _announce(game.link("shared").key, house.network)
        if game and shelf.is_in_documents(game.campaign):
            remarks.append(_("Syncing your documents can damage this campaign. To move it, press Campaigns."))
        say([*remarks, _("Press Ctrl+C to stop.")])
        sys.stdout.flush()
        if browse:
            # Opening some browsers returns only when they close.
            Thread(target=webbrowser.open, args=[gm_link], daemon=True).start()
        with backing_up(shelf, lambda: [each.campaign for each in house.games]):
            server.run()


def _keyring() -> tuple[Keyring, list[str]]:
    try:
        return Keyring(keyring_file()), []
    except (OSError, sqlite3.Error) as error:
        text = _("These links last only until the page is stopped, since {path} cannot be used: {reason}.")
        return Keyring(), [text.format(path=keyring_file(), reason=getattr(error, "strerror", error))]


def _announce(key: str, network: Network) -> None:
    links = [f"{origin}/{key}/" for origin in network.origins or [network.started.own]]
    say(_address_lines(links))
    if network.origins:
        segno.make_qr(links[0]).terminal(compact=True, border=2)
        say([_("The players can scan this code. The link is not encrypted, so use a network that you trust.")])
    elif network.is_fixed:
        say([_("This computer is on no network, so only it can open these.")])
    else:
        say([_("Only this computer can open these. For the players' phones, press Players on the page.")])


def _address_lines(links: list[str]) -> Iterator[Line]:
    yield [_("For the players:"), " ", Styled(links[0], "cyan")]
    yield from (["  ", _("or:"), " ", Styled(link, "cyan")] for link in links[1:])
