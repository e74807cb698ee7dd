"""Who else can reach the page. The GM can open it to the network while it runs, and close it again."""

import socket
from contextlib import ExitStack, suppress
from threading import Lock
from urllib.parse import urlsplit

from cli.web.access.internet_sharing import InternetSharing
from cli.web.access.key_gate import KeyGate, SiteOf
from cli.web.access.listener import Listener
from cli.web.access.local_addresses import adapter_names, network_addresses
from cli.web.access.sockets import FORM_BYTES, Endpoint, endpoint_at, reason_of
from cli.web.database import PageDatabase
from ledger.errors import BadInput, Refused


class NetworkSharing:
    """Opens and closes a second listener, for the players' devices on the local network.

    `started` is how the page was told to listen, and `internet` is the listener for players who are elsewhere.
    """

    def __init__(self, started: Endpoint, database: PageDatabase, home: str, site_of: SiteOf) -> None:
        self.started, self._database, self._home, self._site_of = started, database, home, site_of
        self.internet = InternetSharing(database, home, site_of)
        self._opened: tuple[Endpoint, Listener] | None = None
        self._lock = Lock()
        # The addresses that could not be opened, each with the system's reason.
        self.skipped: dict[str, str] = {}

    @property
    def origins(self) -> list[str]:
        """Where other devices find the page, first the one that the GM chose, or else the likeliest."""
        chosen = self._database.setting(self._home, "address")
        shared = (self._opened[0] if self._opened else self.started).shared
        return sorted(shared, key=lambda origin: urlsplit(origin).hostname != chosen)

    @property
    def choices(self) -> dict[str, str]:
        """The address of each origin, with the name of its network adapter."""
        names = {str(address): name for version in (4, 6) for address, name in adapter_names(version).items()}
        return {host: names.get(host, "") for origin in self.origins if (host := urlsplit(origin).hostname)}

    @property
    def shared_addresses(self) -> list[str]:
        """What the links for other devices begin with. The public address comes first, since it works everywhere."""
        public = self.internet.settings
        return [public.address.url, *self.origins] if public else self.origins

    def addresses_of(self, key: str) -> list[str]:
        """The addresses of the link with this key: for other devices, or else for this computer."""
        return [f"{start}/{key}/" for start in self.shared_addresses or [self.started.own]]

    def choose(self, address: str) -> None:
        """Chooses the address to put in links and QR codes, now and whenever this computer has it."""
        if address not in self.choices:
            raise BadInput("no_such_address", "The page is not open at that address. Choose one from the list.")
        self._database.save_setting(self._home, "address", address)

    @property
    def is_fixed(self) -> bool:
        """Whether the page was started on the network, so that the GM cannot open or close that."""
        return bool(self.started.shared) or self.started.everywhere

    def open(self) -> None:
        self._open(list(map(str, network_addresses(4))))

    def reopen(self) -> None:
        """Opens the page to the network as it was last time, if this computer still has that address."""
        before = self._database.setting(self._home, "network").split()
        if not before:
            return
        now = list(map(str, network_addresses(4)))
        if before[0] in now:
            with suppress(Refused):
                self._open([address for address in now if address in before])

    def close(self) -> None:
        with self._lock:
            self._database.save_setting(self._home, "network", "")
            self.stop()

    def stop(self) -> None:
        if self._opened:
            self._opened[1].stop()
            self._opened = None
        self.skipped = {}

    def _open(self, addresses: list[str]) -> None:
        if self.is_fixed:
            return
        if not addresses:
            raise Refused("no_network", "This computer is on no network. Join the players' Wi-Fi, and try again.")
        with self._lock, ExitStack() as on_failure:
            self.stop()
            listeners, skipped = [], {}
            for each in addresses:
                try:
                    listeners.append(on_failure.enter_context(socket.create_server((each, self.started.port))))
                except OSError as error:
                    skipped[each] = reason_of(error)
            if not listeners:
                raise Refused(
                    "network_taken",
                    "The page cannot be opened to the network: {reason}. Close any other copy of it, and try again.",
                    reason=skipped[addresses[0]],
                )
            self.skipped, bound = skipped, [each for each in addresses if each not in skipped]
            endpoint = endpoint_at(bound, self.started.port)
            gate = KeyGate(endpoint, self._site_of, players_only=True)
            self._opened = endpoint, Listener(gate, listeners, FORM_BYTES)
            on_failure.pop_all()
            self._database.save_setting(self._home, "network", " ".join(addresses))
