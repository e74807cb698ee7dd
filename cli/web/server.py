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
from cli.web.access.network_sharing import NetworkSharing
from cli.web.access.sockets import UPLOAD_BYTES, endpoint_of, listen, server_of
from cli.web.database import PageDatabase, database_file
from cli.web.forms.button_commands import sign_with
from cli.web.home.backups import backing_up
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.home.relocation import finish_moves
from cli.web.rendering import compile_templates
from cli.web.replies.errors import reasons
from cli.web.site_registry import SiteRegistry
from ledger.errors import LedgerError
from projections.campaign import Campaign

# A thread gives way at each query. At Python's 5 ms, a hit would wait that long each time for a view being made.
_SWITCH_SECONDS = 0.0005


def serve(
    folders: CampaignFolders, campaign: Campaign | None, host: str | None, port: int | None, *, browse: bool
) -> None:
    """Serves the page. Without a campaign, it begins at the start page. Returns when the GM presses Ctrl+C."""
    if folders.is_current_folder and not folders.named and any(map(folders.is_in_documents, folders.campaigns())):
        # The one in this folder is then not the GM's only campaign.
        campaign = None
    if campaign:
        # A campaign that cannot be read is an error now, and not on the first page.
        campaign.status()
    database, remarks = _open_database()
    try:
        finish_moves(folders, database)
    except LedgerError as error:
        remarks += [_("A campaign's move out of your documents is not finished."), *reasons(error)]
    sign_with(database.signing_key())
    last_port = int(database.setting(folders.place, "port") or 0)
    with listen(host, port, last_port) as listener:
        endpoint = endpoint_of(listener, host)
        if port or last_port in (0, endpoint.port):
            database.save_setting(folders.place, "port", str(endpoint.port))
        else:
            text = _("Port {port} is in use, perhaps by another window of this program. Earlier links lead there.")
            remarks.append(text.format(port=last_port))
        registry = SiteRegistry(folders, database, endpoint)
        opened = registry.open(campaign) if campaign else None
        server = server_of(registry.gate, [listener], UPLOAD_BYTES, {})
        # Waitress warns whenever a request has to wait for a thread, which is nothing to tell a GM.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        compile_templates()
        gc.freeze()
        sys.setswitchinterval(_SWITCH_SECONDS)
        if not host:
            registry.network.reopen()
        gm_link = f"{endpoint.own}/{(opened.link('gm') if opened else database.link(folders.place, 'start')).key}/"
        say([[_("For the GM only:"), " ", Styled(gm_link, "bold cyan")]])
        if opened:
            _announce(opened.link("shared").key, registry.network)
        if opened and folders.is_in_documents(opened.campaign):
            remarks.append(_("Syncing your documents can damage this campaign. To move it, press Campaigns."))
        say([*remarks, _("Press Ctrl+C to stop.")])
        sys.stdout.flush()
        if browse:
            # Opening some browsers returns only when they close.
            Thread(target=webbrowser.open, args=[gm_link], daemon=True).start()
        with backing_up(folders, lambda: [each.campaign for each in registry.open_campaigns]):
            server.run()


def _open_database() -> tuple[PageDatabase, list[str]]:
    try:
        return PageDatabase(database_file()), []
    except (OSError, sqlite3.Error) as error:
        text = _("These links last only until the page is stopped, since {path} cannot be used: {reason}.")
        return PageDatabase(), [text.format(path=database_file(), reason=getattr(error, "strerror", error))]


def _announce(key: str, network: NetworkSharing) -> None:
    links = network.addresses_of(key)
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
