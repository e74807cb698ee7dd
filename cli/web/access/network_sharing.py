"""Who else can reach the page. The GM can open it to the network while it runs, and close it again."""

import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event, Lock, Thread
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from waitress import wasyncore

from cli.web.access.local_addresses import adapter_names, network_addresses
from cli.web.access.sockets import FORM_BYTES, Reach, reach_at, server_of
from cli.web.database import Keyring
from ledger.errors import BadInput, Refused

_CLOSES_WITHIN_SECONDS = 0.2


class Network:
    """`started` is how the page was told to listen. `gate_for` makes what answers the network once it is opened."""

    def __init__(
        self, started: Reach, keyring: Keyring, home: str, gate_for: Callable[[Reach], WSGIApplication]
    ) -> None:
        self.started, self._keyring, self._home, self._gate_for = started, keyring, home, gate_for
        self._opened: tuple[Reach, Event, Thread] | None = None
        self._lock = Lock()
        # The addresses that could not be opened, each with the system's reason.
        self.skipped: dict[str, str] = {}

    @property
    def origins(self) -> list[str]:
        """Where other devices find the page, first the one that the GM chose, or else the likeliest."""
        chosen = self._keyring.setting(self._home, "address")
        shared = (self._opened[0] if self._opened else self.started).shared
        return sorted(shared, key=lambda origin: urlsplit(origin).hostname != chosen)

    @property
    def choices(self) -> dict[str, str]:
        """The address of each origin, with the name of its network adapter."""
        names = {str(address): name for version in (4, 6) for address, name in adapter_names(version).items()}
        return {host: names.get(host, "") for origin in self.origins if (host := urlsplit(origin).hostname)}

    def choose(self, address: str) -> None:
        """Puts it in the links and their codes, now and whenever this computer has it."""
        if address not in self.choices:
            raise BadInput("no_such_address", "The page is not open at that address. Choose one from the list.")
        self._keyring.set(self._home, "address", address)

    @property
    def is_fixed(self) -> bool:
        return bool(self.started.shared) or self.started.everywhere

    def open(self) -> None:
        self._open(list(map(str, network_addresses(4))))

    def reopen(self) -> None:
        """Only where this computer has the address that it had: anywhere else, the links would not work anyway."""
        before = self._keyring.setting(self._home, "network").split()
        if before[:1] and before[0] in (now := list(map(str, network_addresses(4)))):
            with suppress(Refused):
                self._open([address for address in now if address in before])

    def close(self) -> None:
        with self._lock:
            self._keyring.set(self._home, "network", "")
            self._stop()

    def _stop(self) -> None:
        if self._opened:
            _reach, closing, thread = self._opened
            closing.set()
            thread.join()
            self._opened = None
        self.skipped = {}

    def _open(self, addresses: list[str]) -> None:
        if self.is_fixed:
            return
        if not addresses:
            raise Refused("no_network", "This computer is on no network. Join the players' Wi-Fi, and try again.")
        with self._lock, ExitStack() as on_failure:
            self._stop()
            listeners, skipped = [], {}
            for each in addresses:
                try:
                    listeners.append(on_failure.enter_context(socket.create_server((each, self.started.port))))
                except OSError as error:
                    skipped[each] = str(error.strerror).partition(" (while")[0]
            if not listeners:
                raise Refused(
                    "network_taken",
                    "The page cannot be opened to the network: {reason}. Close any other copy of it, and try again.",
                    reason=skipped[addresses[0]],
                )
            self.skipped, bound = skipped, [each for each in addresses if each not in skipped]
            reach, closing, channels = reach_at(bound, self.started.port), Event(), dict[int, Any]()
            server = server_of(self._gate_for(reach), listeners, FORM_BYTES, channels)

            def run() -> None:
                while not closing.is_set():
                    wasyncore.loop(_CLOSES_WITHIN_SECONDS, map=channels, count=1)
                server.task_dispatcher.shutdown()
                wasyncore.close_all(channels)

            self._opened = reach, closing, Thread(target=run, daemon=True)
            self._opened[2].start()
            on_failure.pop_all()
            self._keyring.set(self._home, "network", " ".join(addresses))
