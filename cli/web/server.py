"""Starting the page, and telling the GM where it is."""

import gc
import signal
import sqlite3
import sys
import time
import webbrowser
from collections.abc import Iterator
from contextlib import suppress
from threading import Thread

import segno

from cli.language import _
from cli.output import Line, Styled, say
from cli.web.access.internet_sharing import PublicSettings
from cli.web.access.listener import Listener
from cli.web.access.network_sharing import NetworkSharing
from cli.web.access.sockets import LOOPBACK, UPLOAD_BYTES, endpoint_of, listen
from cli.web.database import PageDatabase, database_file
from cli.web.forms.button_commands import sign_with
from cli.web.home.backups import backing_up
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.home.relocation import finish_moves
from cli.web.rendering import compile_templates
from cli.web.replies.errors import reasons
from cli.web.site_registry import SiteRegistry
from ledger.errors import BadInput, LedgerError
from projections.campaign import Campaign

# A thread gives way at each query. At Python's 5 ms, a hit would wait that long each time for a view being made.
_SWITCH_SECONDS = 0.0005


def serve(
    folders: CampaignFolders,
    campaign: Campaign | None,
    host: str | None,
    port: int | None,
    public: PublicSettings | None,
    *,
    browse: bool,
) -> None:
    """Serves the page. Without a campaign, it begins at the start page. Returns on Ctrl+C or SIGTERM."""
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
    with listen(host, port, last_port) as listening:
        endpoint = endpoint_of(listening, host)
        registry = SiteRegistry(folders, database, endpoint)
        opened = registry.open(campaign) if campaign else None
        remarks += _open_to_others(registry.network, host, public)
        if port or last_port in (0, endpoint.port):
            database.save_setting(folders.place, "port", str(endpoint.port))
        else:
            text = _("Port {port} is in use, perhaps by another window of this program. Earlier links lead there.")
            remarks.append(text.format(port=last_port))
        compile_templates()
        gc.freeze()
        sys.setswitchinterval(_SWITCH_SECONDS)
        if opened and folders.is_in_documents(opened.campaign):
            remarks.append(_("Syncing your documents can damage this campaign. To move it, press Campaigns."))
        gm_key = (opened.link("gm") if opened else database.link(folders.place, "start")).key
        with backing_up(folders, lambda: [each.campaign for each in registry.open_campaigns]):
            listener = Listener(registry.gate, [listening], UPLOAD_BYTES)
            with suppress(KeyboardInterrupt):
                signal.signal(signal.SIGTERM, signal.default_int_handler)
                _announce(gm_key, opened.link("shared").key if opened else None, registry.network, remarks)
                if browse:
                    # Opening some browsers returns only when they close.
                    Thread(target=webbrowser.open, args=[f"{endpoint.own}/{gm_key}/"], daemon=True).start()
                while listener.is_running:
                    time.sleep(1)
            listener.stop()
            registry.stop()


def _open_to_others(network: NetworkSharing, host: str | None, public: PublicSettings | None) -> list[str]:
    """Opens the players' listeners as the command says, or else as the GM left them. Returns what went wrong."""
    if public:
        network.internet.open_for_this_run(public)
    if not host:
        network.reopen()
    if not public:
        try:
            network.internet.reopen()
        except BadInput as error:
            return reasons(error)
    return []


def _open_database() -> tuple[PageDatabase, list[str]]:
    try:
        return PageDatabase(database_file()), []
    except (OSError, sqlite3.Error) as error:
        text = _("These links last only until the page is stopped, since {path} cannot be used: {reason}.")
        return PageDatabase(), [text.format(path=database_file(), reason=getattr(error, "strerror", error))]


def _announce(gm_key: str, shared_key: str | None, network: NetworkSharing, remarks: list[str]) -> None:
    """Prints the GM's address first, and the players' second."""
    say([[_("For the GM only:"), " ", Styled(f"{network.started.own}/{gm_key}/", "bold cyan")]])
    if shared_key:
        _announce_to_players(network.addresses_of(shared_key), network)
    if public := network.internet.settings:
        say([_("Point the proxy or tunnel at {target}.").format(target=f"{LOOPBACK}:{public.port}")])
        if public.lets_gm_in:
            say([[_("For the GM only, from anywhere:"), " ", Styled(f"{public.address.url}/{gm_key}/", "bold cyan")]])
    say([*remarks, _("Press Ctrl+C to stop.")])
    sys.stdout.flush()


def _announce_to_players(links: list[str], network: NetworkSharing) -> None:
    say(_address_lines(links))
    if network.internet.settings:
        return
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
