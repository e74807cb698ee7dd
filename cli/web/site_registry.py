"""Everything that one run of the page serves, and which site each key opens."""

from contextlib import suppress
from threading import RLock
from wsgiref.types import WSGIApplication

from cli.web.access.key_gate import Gate
from cli.web.access.network_sharing import Network
from cli.web.access.sockets import Reach
from cli.web.app import gm_app, own_app, players_app, start_app
from cli.web.database import Keyring, Link, place_of
from cli.web.home import relocation
from cli.web.home.campaign_folder import Shelf
from cli.web.open_campaign import Game
from ledger.errors import LedgerError
from projections.campaign import Campaign


class House:
    def __init__(self, shelf: Shelf, keyring: Keyring, reach: Reach) -> None:
        self.keyring, self._shelf = keyring, shelf
        self.gate = Gate(reach, self._route)
        self.network = Network(reach, keyring, shelf.place, lambda opened: Gate(opened, self._route, players_only=True))
        self._games: dict[str, Game] = {}
        start = start_app(shelf, self.open, self.move)
        self._sites: dict[tuple[str, str], WSGIApplication] = {(shelf.place, "start"): start}
        self._lock = RLock()

    @property
    def games(self) -> list[Game]:
        return list(self._games.values())

    def move(self, campaign: Campaign) -> None:
        """Out of the documents. Visitors wait meanwhile, and their links then open it in its new place."""
        old = place_of(campaign.path)
        with self._lock:
            for place in [each for each in self._games if each.startswith(f"{old}#")]:
                self._games.pop(place).follower.stop()
                self._sites = {key: site for key, site in self._sites.items() if key[0] != place}
            moved = relocation.move(campaign, self._shelf, self.keyring)
            if self._shelf.named and place_of(self._shelf.named.path) == old:
                self._shelf.named = moved

    def open(self, campaign: Campaign) -> Game:
        game = Game(campaign, self.keyring)
        with self._lock:
            if game.place not in self._games:
                self._sites[game.place, "gm"] = gm_app(game, self.network, self._shelf)
                self._sites[game.place, "shared"] = players_app(game)
                self._sites[game.place, "own"] = own_app(game)
            return self._games.setdefault(game.place, game)

    def _site(self, key: str) -> tuple[Link, WSGIApplication | None] | None:
        if (link := self.keyring.opened_by(key)) is None:
            return None
        if (link.place, link.role) not in self._sites:
            # It was handed out before a restart.
            for campaign in self._shelf.campaigns():
                if link.place.startswith(f"{place_of(campaign.path)}#"):
                    with suppress(LedgerError):
                        self.open(campaign)
        site = self._sites.get((link.place, link.role))
        is_replaced = any(place.partition("#")[0] == link.place.partition("#")[0] for place in list(self._games))
        return None if site is None and is_replaced and link.role != "start" else (link, site)

    def _route(self, key: str) -> tuple[Link, WSGIApplication | None] | None:
        # A link is not looked up in the middle of a move.
        with self._lock:
            return self._site(key)
