"""Everything that one run of the page serves, and which site each key opens."""

from contextlib import suppress
from threading import RLock
from wsgiref.types import WSGIApplication

from cli.web.access.key_gate import KeyGate
from cli.web.access.network_sharing import NetworkSharing
from cli.web.access.sockets import Endpoint
from cli.web.app import gm_app, player_app, shared_view_app, start_app
from cli.web.database import Link, PageDatabase, place_of
from cli.web.home import relocation
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.open_campaign import OpenCampaign
from cli.web.site_context import StartSite
from ledger.errors import LedgerError
from projections.campaign import Campaign


class SiteRegistry:
    """Keeps the open campaigns and their sites, and finds the site for a key."""

    def __init__(self, folders: CampaignFolders, database: PageDatabase, endpoint: Endpoint) -> None:
        self.database, self._folders = database, folders
        self.gate = KeyGate(endpoint, self.site_for)
        self.network = NetworkSharing(endpoint, database, folders.place, self.site_for)
        self._open: dict[str, OpenCampaign] = {}
        start = start_app(StartSite(folders, self.open, self.move))
        self._sites: dict[tuple[str, str], WSGIApplication] = {(folders.place, "start"): start}
        self._lock = RLock()

    @property
    def open_campaigns(self) -> list[OpenCampaign]:
        return list(self._open.values())

    def stop(self) -> None:
        """Closes the players' listeners and stops following folders. All of those settings last."""
        self.network.internet.stop()
        self.network.stop()
        for opened in self.open_campaigns:
            opened.folder_watcher.stop()

    def move(self, campaign: Campaign) -> None:
        """Moves a campaign out of the documents.

        Visitors wait meanwhile, and their links then open it in its new place.
        """
        old = place_of(campaign.path)
        with self._lock:
            for place in [each for each in self._open if each.startswith(f"{old}#")]:
                self._open.pop(place).folder_watcher.stop()
                self._sites = {key: site for key, site in self._sites.items() if key[0] != place}
            moved = relocation.move(campaign, self._folders, self.database)
            if self._folders.named and place_of(self._folders.named.path) == old:
                self._folders.named = moved

    def open(self, campaign: Campaign) -> OpenCampaign:
        """Starts to serve a campaign, unless it is being served already."""
        opened = OpenCampaign(campaign, self.database)
        with self._lock:
            if opened.place not in self._open:
                self._sites[opened.place, "gm"] = gm_app(opened, self.network, self._folders)
                self._sites[opened.place, "shared"] = shared_view_app(opened)
                self._sites[opened.place, "own"] = player_app(opened)
            return self._open.setdefault(opened.place, opened)

    def _find_site(self, key: str) -> tuple[Link, WSGIApplication | None] | None:
        if (link := self.database.link_with_key(key)) is None:
            return None
        if (link.place, link.role) not in self._sites:
            # It was handed out before a restart.
            for campaign in self._folders.campaigns():
                if link.place.startswith(f"{place_of(campaign.path)}#"):
                    with suppress(LedgerError):
                        self.open(campaign)
        site = self._sites.get((link.place, link.role))
        is_replaced = any(place.partition("#")[0] == link.place.partition("#")[0] for place in list(self._open))
        return None if site is None and is_replaced and link.role != "start" else (link, site)

    def site_for(self, key: str) -> tuple[Link, WSGIApplication | None] | None:
        """The link with this key, and its site if its campaign can be opened. None for a key that opens nothing."""
        # A link is not looked up in the middle of a move.
        with self._lock:
            return self._find_site(key)
