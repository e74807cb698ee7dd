"""Opens the page to players on the internet, through a proxy or tunnel that runs on this computer."""

import socket
from threading import Lock
from typing import NamedTuple

from cli.web.access.key_gate import ProxyGate, SiteOf
from cli.web.access.listener import Listener
from cli.web.access.public_address import PublicAddress, public_address
from cli.web.access.sockets import FORM_BYTES, HIGHEST_PORT, LOOPBACK, endpoint_of, reason_of
from cli.web.access.visit_limits import THREADS
from cli.web.database import PageDatabase
from ledger.errors import BadInput
from ledger.number_parsing import whole

USUAL_PUBLIC_PORT = 7421
# A body is taken in before its key is looked at, so anyone can send this much.
PUBLIC_UPLOAD_BYTES = 20 * 2**20


class PublicSettings(NamedTuple):
    """Where the players find the page, the port that the proxy is pointed at, and whether the GM's link works there."""

    address: PublicAddress
    port: int
    lets_gm_in: bool


def public_settings(url: str, port: str | int | None, *, lets_gm_in: bool) -> PublicSettings:
    """Reads the settings as they were typed, in a terminal or on the page."""
    number = USUAL_PUBLIC_PORT if port in (None, "") else whole(port or 0, 0, HIGHEST_PORT)
    return PublicSettings(public_address(url), number, lets_gm_in)


class InternetSharing:
    """Opens and closes the proxy's own listener. `settings` is None while it is closed."""

    def __init__(self, database: PageDatabase, home: str, site_of: SiteOf) -> None:
        self._database, self._home, self._site_of = database, home, site_of
        self._listener: Listener | None = None
        self._lock = Lock()
        self.settings: PublicSettings | None = None
        # Whether the command gave the settings, so that the GM cannot change them on the page.
        self.is_fixed = False

    def open_for_this_run(self, settings: PublicSettings) -> None:
        self._listen(settings)
        self.is_fixed = True

    def open(self, settings: PublicSettings) -> None:
        """Opens the listener, now and at later starts."""
        with self._lock:
            self._check_not_fixed()
            address, port, lets_gm_in = self._listen(settings)
            self._database.save_setting(self._home, "public", f"{address.url} {port} {'gm' * lets_gm_in}")

    def reopen(self) -> None:
        """Opens the listener as the GM last set it on the page, if they did."""
        if saved := self._database.setting(self._home, "public").split():
            self._listen(public_settings(saved[0], saved[1], lets_gm_in="gm" in saved[2:]))

    def close(self) -> None:
        """Closes the listener, now and at later starts."""
        with self._lock:
            self._check_not_fixed()
            self._database.save_setting(self._home, "public", "")
            self.stop()

    def stop(self) -> None:
        if self._listener:
            self._listener.stop()
        self._listener = self.settings = None

    def _check_not_fixed(self) -> None:
        if self.is_fixed:
            raise BadInput("public_fixed", "The public address was given when the page was started. Change it there.")

    def _listen(self, settings: PublicSettings) -> PublicSettings:
        if self.settings and self.settings.port == settings.port:
            self.stop()
        try:
            listening = socket.create_server((LOOPBACK, settings.port))
        except OSError as error:
            raise BadInput(
                "public_port_taken",
                "Port {port} cannot be opened for the proxy or tunnel: {reason}. Close any other copy of the page, or "
                "choose another port.",
                port=settings.port,
                reason=reason_of(error),
            ) from error
        self.stop()
        endpoint = endpoint_of(listening, None)
        gate = ProxyGate(settings.address, endpoint, self._site_of, players_only=not settings.lets_gm_in)
        most_bytes = PUBLIC_UPLOAD_BYTES if settings.lets_gm_in else FORM_BYTES
        self._listener = Listener(gate, [listening], most_bytes, THREADS)
        self.settings = settings._replace(port=endpoint.port)
        return self.settings
